"""Reads other libraries' arrays for the native module. It imports none of those libraries."""

from collections.abc import Sequence
from enum import IntEnum
from math import prod
from typing import Any

from . import _core

# DLPack's devices.
HOST, CUDA, ROCM, CUDA_MANAGED, ONEAPI = 1, 2, 10, 13, 14

# Address, bytes, element, writable, order, DLPack's device and its number, owner.
Reading = tuple[int, int, str, bool, int, int, int, object]

_TORCH_ELEMENTS = {"torch.bool": "b1", "torch.bfloat16": "E2"} | {
    f"torch.{name}{8 * size}": f"{name[0]}{size}"
    for name in ("int", "uint", "float", "complex")
    for size in (1, 2, 4, 8, 16)
}


class Family(IntEnum):
    """How the objects of a type are read."""

    BUFFER = 0
    NUMPY = 1
    CUPY = 2
    TORCH = 3
    INTERFACES = 4


class Order(IntEnum):
    """How an array's elements lie in memory."""

    C = 0
    FORTRAN = 1
    SCATTERED = 2


def family_of(kind: type) -> int:
    known = {"numpy.ndarray": Family.NUMPY, "cupy.ndarray": Family.CUPY, "torch.Tensor": Family.TORCH}
    for base in kind.__mro__:
        if (name := f"{base.__module__.partition('.')[0]}.{base.__name__}") in known:
            return known[name].value
    return (Family.INTERFACES if hasattr(kind, "__dlpack__") else Family.BUFFER).value


def element_of(dtype: Any) -> str:
    """For a dtype of NumPy, which CuPy uses, or of PyTorch."""
    return _TORCH_ELEMENTS.get(str(dtype), f"{getattr(dtype, 'kind', 'V')}{dtype.itemsize}")


def order_of(shape: Sequence[int], strides: Sequence[int] | None) -> Order:
    """`strides` counts elements."""
    if strides is None or prod(shape) == 0:
        return Order.C
    axes = [(size, stride) for size, stride in zip(shape, strides, strict=True) if size != 1]
    for order, fastest_first in (Order.C, axes[::-1]), (Order.FORTRAN, axes):
        if all(stride == prod(size for size, _ in fastest_first[:at]) for at, (_, stride) in enumerate(fastest_first)):
            return order
    return Order.SCATTERED


def _read_dlpack(array: Any) -> Reading:
    place, device = map(int, array.__dlpack_device__())
    # The producer orders the default stream after its own work, and the kernel runs there.
    stream = {CUDA: 1, CUDA_MANAGED: 1, ROCM: 0}.get(place)
    options = {} if stream is None else {"stream": stream}
    try:
        capsule = array.__dlpack__(**options, max_version=(1, 0))
    except TypeError:  # This is how the protocol tells a producer from before version 1.
        capsule = array.__dlpack__(**options)
    address, size, element, writable, shape, strides, owner = _core.read_capsule(capsule)
    return address, size, element, writable, order_of(shape, strides).value, place, device, owner


def read_by_interfaces(array: Any) -> Reading | None:
    if hasattr(array, "__sycl_usm_array_interface__"):
        from .memory._interface import UsmInterface
        from .memory._usm import as_usm_memory

        layout, memory = UsmInterface.of(array), as_usm_memory(array)
        element = "" if layout.element == "u1" else layout.element
        return memory._pointer, memory.nbytes, element, layout.writable, layout.order.value, ONEAPI, 0, memory
    return _read_dlpack(array) if hasattr(array, "__dlpack__") else None
