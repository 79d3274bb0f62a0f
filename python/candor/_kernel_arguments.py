"""Arguments of a kernel that are neither arrays nor numbers."""

import ctypes
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from . import _core
from ._errors import SyclTypeError, SyclValueError, as_size, failure, require, wrong_choice, wrong_type

_DTYPES = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8")


class kernel_arg_type(IntEnum):
    """The values of the C interface's DPCTLKernelArgType."""

    dpctl_int8 = 0
    dpctl_uint8 = 1
    dpctl_int16 = 2
    dpctl_uint16 = 3
    dpctl_int32 = 4
    dpctl_uint32 = 5
    dpctl_int64 = 6
    dpctl_uint64 = 7
    dpctl_float32 = 8
    dpctl_float64 = 9
    dpctl_void_ptr = 10
    dpctl_local_accessor = 11
    dpctl_work_group_memory = 12
    dpctl_raw_kernel_arg = 13


def item_size(dtype: str) -> int:
    require("dtype", dtype, str)
    if dtype not in _DTYPES:
        raise wrong_choice("dtype", dtype, _DTYPES)
    return int(dtype[1])


def bytes_of(*args: Any) -> bytes:
    """A copy of a buffer, or of so many bytes at an address."""
    if len(args) == 2:
        count, address = as_size("count", args[0], 1), as_size("address", args[1], 1)
        return ctypes.string_at(address, count)
    if len(args) != 1:
        raise failure(SyclTypeError, f"{len(args)} arguments are given", "pass a buffer, or a size and an address")
    try:
        return bytes(memoryview(args[0]))
    except TypeError:
        raise wrong_type("value", args[0], "a buffer, such as bytes or a ctypes.Structure") from None


class LocalAccessor(_core.Argument):
    """Local memory for a `sycl::local_accessor`: a dtype such as "f4", and a shape of one to three sizes."""

    def __init__(self, dtype: str, shape: Sequence[int]) -> None:
        item_size(dtype)
        require("shape", shape, Sequence)
        if not 1 <= len(shape) <= 3:
            raise failure(SyclValueError, f"`shape` has {len(shape)} dimensions, and 1 to 3 are allowed")
        self._arguments = dtype, tuple(as_size("shape", size) for size in shape)
        super().__init__(*self._arguments)

    def __reduce__(self) -> tuple[object, ...]:
        return LocalAccessor, self._arguments

    def __repr__(self) -> str:
        return f"LocalAccessor{self._arguments}"


class WorkGroupMemory(_core.Argument):
    """Local memory for a `work_group_memory`, or a `local` pointer: a size in bytes, or a dtype and a count."""

    def __init__(self, *args: Any) -> None:
        if len(args) not in (1, 2):
            raise failure(SyclTypeError, f"{len(args)} arguments are given", "pass a size, or a dtype and a count")
        size = item_size(args[0]) if len(args) == 2 else 1
        self._nbytes = as_size("size", size * as_size("count", args[-1]))
        super().__init__(self._nbytes)

    def __reduce__(self) -> tuple[object, ...]:
        return WorkGroupMemory, (self._nbytes,)

    @staticmethod
    def is_available() -> bool:
        """True: every backend has it."""
        return True


class RawKernelArg(_core.Argument):
    """The bytes of an argument of any type, copied from a buffer, or from a size and an address."""

    def __init__(self, *args: Any) -> None:
        self._value = bytes_of(*args)
        super().__init__(self._value)

    def __reduce__(self) -> tuple[object, ...]:
        return RawKernelArg, (self._value,)

    @staticmethod
    def is_available() -> bool:
        """True: every backend has it."""
        return True
