"""Reads an array through DLPack or `__sycl_usm_array_interface__`, for the native module."""

from typing import Any, NamedTuple

from . import _core
from ._arrays import CUDA, CUDA_MANAGED, ONEAPI, ROCM, order_of
from .memory._interface import UsmInterface
from .memory._usm import as_usm_memory


class Reading(NamedTuple):
    """What a protocol tells of an array. python/native/arrays.cpp reads the fields by position."""

    address: int
    nbytes: int
    element: str  # such as "f4"; empty for plain bytes
    writable: bool
    order: int  # the value of an Order
    device_type: int  # DLPack's
    device_number: int
    owner: object  # keeps the memory alive


def _read_dlpack(array: Any) -> Reading:
    device_type, device_number = map(int, array.__dlpack_device__())
    # The producer makes the default stream wait for its own work, and the kernel runs on that stream.
    stream = {CUDA: 1, CUDA_MANAGED: 1, ROCM: 0}.get(device_type)
    options = {} if stream is None else {"stream": stream}
    try:
        capsule = array.__dlpack__(**options, max_version=(1, 0))
    except TypeError:  # The protocol prescribes this test for a producer from before version 1.
        capsule = array.__dlpack__(**options)
    address, nbytes, element, writable, shape, strides, owner = _core.read_capsule(capsule)
    return Reading(
        address, nbytes, element, writable, order_of(shape, strides).value, device_type, device_number, owner
    )


def _read_usm_interface(array: Any) -> Reading:
    layout = UsmInterface.of(array)
    memory = as_usm_memory(array)
    element = "" if layout.element == "u1" else layout.element
    return Reading(memory._pointer, memory.nbytes, element, layout.writable, layout.order.value, ONEAPI, 0, memory)


def read_by_protocol(array: Any) -> Reading | None:
    """Returns None for an object that has neither protocol."""
    if hasattr(array, "__sycl_usm_array_interface__"):
        return _read_usm_interface(array)
    return _read_dlpack(array) if hasattr(array, "__dlpack__") else None
