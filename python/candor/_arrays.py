"""Reads other libraries' arrays for the native module. It imports none of those libraries."""

from collections.abc import Sequence
from enum import IntEnum
from math import prod
from typing import Any

from . import _core

# DLPack's devices.
HOST, CUDA, ROCM, CUDA_MANAGED, ONEAPI = 1, 2, 10, 13, 14

# Address, bytes, element, contiguous, DLPack's device and its number, owner.
Reading = tuple[int, int, str, bool, int, int, object]

_TORCH_ELEMENTS = {"torch.bool": "b1"} | {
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


def family_of(kind: type) -> int:
    known = {"numpy.ndarray": Family.NUMPY, "cupy.ndarray": Family.CUPY, "torch.Tensor": Family.TORCH}
    for base in kind.__mro__:
        if (name := f"{base.__module__.partition('.')[0]}.{base.__name__}") in known:
            return known[name].value
    return (Family.INTERFACES if hasattr(kind, "__dlpack__") else Family.BUFFER).value


def element_of(dtype: Any) -> str:
    """For a dtype of NumPy, which CuPy uses, or of PyTorch."""
    return _TORCH_ELEMENTS.get(str(dtype), f"{getattr(dtype, 'kind', 'V')}{dtype.itemsize}")


def is_dense(shape: Sequence[int], strides: Sequence[int] | None, step: int) -> bool:
    """Whether the elements follow one another, in C's order or in Fortran's."""
    if strides is None or prod(shape) == 0:
        return True
    axes = [(size, stride) for size, stride in zip(shape, strides, strict=True) if size != 1]
    return any(
        all(stride == step * prod(size for size, _ in order[:at]) for at, (_, stride) in enumerate(order))
        for order in (axes, axes[::-1])
    )


def _read_dlpack(array: Any) -> Reading:
    place, device = map(int, array.__dlpack_device__())
    # The producer orders the default stream after its own work, and the kernel runs there.
    stream = {CUDA: 1, CUDA_MANAGED: 1, ROCM: 0}.get(place)
    capsule = array.__dlpack__() if stream is None else array.__dlpack__(stream=stream)
    address, size, element, shape, strides, owner = _core.read_capsule(capsule)
    return address, size, element, is_dense(shape, strides, 1), place, device, owner


def read_by_interfaces(array: Any) -> Reading | None:
    if hasattr(array, "__sycl_usm_array_interface__"):
        from .memory._interface import UsmInterface
        from .memory._usm import as_usm_memory

        layout, memory = UsmInterface.of(array), as_usm_memory(array)
        element = "" if layout.element == "u1" else layout.element
        return memory._pointer, memory.nbytes, element, layout.is_dense, ONEAPI, 0, memory
    return _read_dlpack(array) if hasattr(array, "__dlpack__") else None
