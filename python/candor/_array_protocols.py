"""Reads an array through DLPack or one of the array interfaces, for the native module."""

import ctypes
from math import prod
from typing import Any, NamedTuple

from . import _core
from ._arrays import CUDA, CUDA_MANAGED, HOST, ONEAPI, ROCM, c_strides, element_of, order_of
from ._errors import SyclValueError, failure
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
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes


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
    layout = tuple(shape), tuple(stride * int(element[1:]) for stride in strides)
    order = order_of(shape, strides).value
    return Reading(address, nbytes, element, writable, order, device_type, device_number, owner, *layout)


def _read_usm_interface(array: Any) -> Reading:
    layout = UsmInterface.of(array)
    memory = as_usm_memory(array)
    element = "" if layout.element == "u1" else layout.element
    place = layout.order.value, ONEAPI, 0, memory
    return Reading(memory._pointer, memory.nbytes, element, layout.writable, *place, layout.shape, layout.strides)


def _read_interface(fields: dict[str, Any], dtype: Any, device_type: int, device_number: int, owner: object) -> Reading:
    """Reads the fields that NumPy's interface and CUDA's share."""
    if fields.get("mask") is not None or not dtype.isnative:
        raise failure(SyclValueError, "it has a mask, or big-endian numbers")
    (address, is_read_only), shape = fields["data"], tuple(fields["shape"])
    strides = tuple(fields.get("strides") or c_strides(shape, dtype.itemsize))
    place = order_of(shape, strides, dtype.itemsize).value, device_type, device_number, owner
    return Reading(address, prod(shape) * dtype.itemsize, element_of(dtype), not is_read_only, *place, shape, strides)


def _read_cuda_interface(array: Any) -> Reading:
    import numpy

    fields, driver = array.__cuda_array_interface__, ctypes.CDLL("libcuda.so.1")
    address, ordinal, attribute_of_ordinal = fields["data"][0], ctypes.c_int(), 9
    if address and driver.cuPointerGetAttribute(ctypes.byref(ordinal), attribute_of_ordinal, ctypes.c_uint64(address)):
        raise failure(SyclValueError, f"CUDA does not know its address {address:#x}")
    # The kernel runs on the default stream, whose number is 1. The producer's work on any other has to end first.
    if fields.get("stream") not in (None, 1) and driver.cuStreamSynchronize(ctypes.c_void_p(fields["stream"])):
        raise failure(SyclValueError, f"CUDA cannot wait for its stream {fields['stream']:#x}")
    return _read_interface(fields, numpy.dtype(fields["typestr"]), CUDA, ordinal.value, array)


def _read_numpy_interface(array: Any) -> Reading:
    import numpy

    view = numpy.asarray(array)
    return _read_interface(view.__array_interface__, view.dtype, HOST, 0, view)


def read_by_protocol(array: Any) -> Reading | None:
    """Returns None for an object that has no protocol."""
    if isinstance(reading := getattr(array, "_reading", None), Reading):
        return reading
    if hasattr(array, "__sycl_usm_array_interface__"):
        return _read_usm_interface(array)
    # NumPy's own DLPack lacks the bfloat16 of ml_dtypes.
    is_bfloat16 = hasattr(array, "__array_interface__") and str(getattr(array, "dtype", "")) == "bfloat16"
    if hasattr(array, "__dlpack__") and not is_bfloat16:
        return _read_dlpack(array)
    if hasattr(array, "__cuda_array_interface__"):
        return _read_cuda_interface(array)
    return _read_numpy_interface(array) if hasattr(array, "__array_interface__") else None
