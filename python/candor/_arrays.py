"""Classifies the arrays of other libraries, without importing any of those libraries."""

from collections.abc import Sequence
from enum import IntEnum
from math import prod
from typing import Any

# DLPack's device types.
HOST, CUDA, ROCM, CUDA_MANAGED, ONEAPI = 1, 2, 10, 13, 14

_ELEMENTS_BY_NAME = {"torch.bool": "b1", "torch.bfloat16": "E2", "bfloat16": "E2"} | {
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
    PROTOCOL = 4


class Order(IntEnum):
    """How an array's elements lie in memory."""

    C = 0
    FORTRAN = 1
    SCATTERED = 2


def family_of(kind: type) -> int:
    """The Family of a class of arrays, as a plain number for the native module."""
    known = {"numpy.ndarray": Family.NUMPY, "cupy.ndarray": Family.CUPY, "torch.Tensor": Family.TORCH}
    for base in kind.__mro__:
        if (name := f"{base.__module__.partition('.')[0]}.{base.__name__}") in known:
            return known[name].value
    return (Family.PROTOCOL if hasattr(kind, "__dlpack__") else Family.BUFFER).value


def element_of(dtype: Any) -> str:
    """The element, such as "f4", of a dtype of NumPy, CuPy or PyTorch."""
    return _ELEMENTS_BY_NAME.get(str(dtype), f"{getattr(dtype, 'kind', 'V')}{dtype.itemsize}")


def c_strides(shape: Sequence[int], itemsize: int) -> tuple[int, ...]:
    return tuple(itemsize * prod(shape[axis + 1 :]) for axis in range(len(shape)))


def order_of(shape: Sequence[int], strides: Sequence[int] | None, itemsize: int = 1) -> Order:
    """The order of an array in which neighbouring elements have a stride of `itemsize`."""
    if strides is None or prod(shape) == 0:
        return Order.C
    axes = [(size, stride) for size, stride in zip(shape, strides, strict=True) if size != 1]
    for order, fastest_first in (Order.C, axes[::-1]), (Order.FORTRAN, axes):
        if all(
            stride == itemsize * prod(size for size, _ in fastest_first[:at])
            for at, (_, stride) in enumerate(fastest_first)
        ):
            return order
    return Order.SCATTERED
