"""Values for the specialization constants of a SPIR-V module."""

import ctypes
from typing import Any

from .._errors import SyclValueError, as_size, failure, wrong_type
from .._kernel_arguments import bytes_of


class _Record(ctypes.Structure):
    _fields_ = (("id", ctypes.c_uint32), ("size", ctypes.c_size_t), ("value", ctypes.c_char_p))  # DPCTLSpecConst


def _as_numbers(value: object, dtype: str | None) -> bytes:
    import numpy

    array = numpy.asarray(value, dtype)
    if array.dtype.kind not in "biuf":
        raise wrong_type("value", value, "a bool, an integer or a real number")
    return array.tobytes()


class SpecializationConstant:
    """The id of a constant, and a copy of its value.

    The value is a buffer, a number, a NumPy dtype such as "i4" and a number, or a size and an address.
    """

    def __init__(self, spec_id: int, *args: Any) -> None:
        if as_size("spec_id", spec_id) >= 1 << 32:
            raise failure(SyclValueError, f"`spec_id` is {spec_id}, and must be less than 2**32")
        match args:
            case [str() as dtype, value]:
                self._value = _as_numbers(value, dtype)
            case [int() | float() | list() | tuple() as value]:
                self._value = _as_numbers(value, None)
            case _:
                self._value = bytes_of(*args)
        self._record = _Record(spec_id, len(self._value), self._value)

    @property
    def id(self) -> int:
        """Its `SpecId` in the module."""
        return int(self._record.id)

    @property
    def size(self) -> int:
        """The bytes of its value."""
        return len(self._value)

    def addressof_ref(self) -> int:
        """The address of its DPCTLSpecConst, which is valid as long as the object lives."""
        return ctypes.addressof(self._record)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SpecializationConstant) and (self.id, self._value) == (other.id, other._value)

    def __hash__(self) -> int:
        return hash((self.id, self._value))

    def __repr__(self) -> str:
        return f"SpecializationConstant({self.id}, {self._value!r})"
