"""Matches arrays and tuples with a kernel's classes, by the scalars that both are made of."""

import ctypes
import struct
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple


class Scalar(NamedTuple):
    """A member of a record. Its element is written as in `KernelParameter`, and `V` stands for bytes of any type."""

    offset: int
    element: str

    @property
    def span(self) -> range:
        return range(self.offset, self.offset + int(self.element[1:]))


# The elements that an array may have for these members, besides the member's own.
_ALTERNATIVES = {"S1": ("i1", "u1"), "P8": ("i8", "u8"), "i1": ("S1",), "u1": ("S1",)}

_STRUCT_CODES = dict(
    zip(
        ["b1", "S1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "P8", "f2", "f4", "f8"],
        "?bbBhHiIqQQefd",
        strict=True,
    )
)

_CTYPES_KINDS = {"f": "fdg", "i": "bhilq", "u": "BHILQ", "b": "?", "S": "c", "P": "PzZ"}


def _scalars(element: str, offset: int) -> Iterator[Scalar]:
    """The scalars of one element: two for a complex number, one for each character of a string, and else one."""
    kind, size = element[0], int(element[1:])
    part = {"c": f"f{size // 2}", "S": "S1"}.get(kind, element)
    return (Scalar(offset + at, part) for at in range(0, size, int(part[1:]) or 1))


def _numpy_scalars(dtype: Any, offset: int = 0) -> Iterator[Scalar]:
    if dtype.fields:
        for member, at, *_ in dtype.fields.values():
            yield from _numpy_scalars(member, offset + at)
    elif dtype.subdtype:
        for at in range(0, dtype.itemsize, dtype.base.itemsize or 1):
            yield from _numpy_scalars(dtype.base, offset + at)
    elif dtype.isnative:
        yield from _scalars(f"{dtype.kind}{dtype.itemsize}", offset)


def _ctypes_scalars(kind: Any, offset: int = 0) -> Iterator[Scalar]:
    if issubclass(kind, ctypes.Structure | ctypes.Union):
        for base in kind.__mro__:
            for name, member, *_ in vars(base).get("_fields_", ()):
                yield from _ctypes_scalars(member, offset + getattr(base, name).offset)
    elif issubclass(kind, ctypes.Array):
        for index in range(kind._length_):
            yield from _ctypes_scalars(kind._type_, offset + index * ctypes.sizeof(kind._type_))
    else:
        code = getattr(kind, "_type_", None)
        letter = next((key for key, codes in _CTYPES_KINDS.items() if code in list(codes)), "V")
        yield Scalar(offset, f"{letter}{ctypes.sizeof(kind)}")


def _parse(layout: str) -> list[Scalar]:
    return [Scalar(int(offset), element) for element, offset in (word.split("@") for word in layout.split())]


def _first_unmatched(wanted: list[Scalar], given: set[Scalar]) -> Scalar | None:
    """The first wanted scalar with a byte that no given scalar matches.

    It works on bytes since the members of a union overlap, and a match of any one of them is enough.
    """
    covered = {byte for scalar in given if scalar.element[0] == "V" for byte in scalar.span}
    for scalar in wanted:
        elements = (scalar.element, *_ALTERNATIVES.get(scalar.element, ()))
        if any(Scalar(scalar.offset, element) in given for element in elements):
            covered.update(scalar.span)
    return next((scalar for scalar in wanted if not covered.issuperset(scalar.span)), None)


@lru_cache(maxsize=256)
def _compare_records(record: Any, size: int, layout: str) -> str | None:
    """Compares a structured dtype, or a structure of ctypes, with the class. Returns what `find_mismatch` does."""
    is_ctypes = isinstance(record, type)
    if (ctypes.sizeof(record) if is_ctypes else record.itemsize) != size:
        return ""
    missing = _first_unmatched(_parse(layout), set((_ctypes_scalars if is_ctypes else _numpy_scalars)(record)))
    return missing and f" without the member `{missing.element}` at byte {missing.offset}"


@lru_cache(maxsize=256)
def _is_made_of(element: str, size: int, layout: str) -> bool:
    """Whether `size` bytes of consecutive plain elements have the scalars of the class."""
    if not element[1:].isdigit():
        return False
    wanted, step = _parse(layout), int(element[1:])
    if element[0] == "V":
        return step == size
    # A library without structured types can hold a class of mixed members only as bytes.
    if element == "u1" and len({scalar.element for scalar in wanted}) > 1:
        return True
    given = {scalar for at in range(0, size, step) for scalar in _scalars(element, at)}
    return size % step == 0 and not _first_unmatched(wanted, given)


def find_mismatch(array: Any, element: str, nbytes: int, size: int, layout: str) -> str | None:
    """Returns None if the array suits a class of that size and layout, or else text to append to the error message."""
    record: Any = type(array)
    while issubclass(record, ctypes.Array):
        record = record._type_
    if issubclass(record, ctypes.Structure | ctypes.Union):
        return _compare_records(record, size, layout)
    if getattr(getattr(array, "dtype", None), "fields", None):
        return _compare_records(array.dtype, size, layout)
    if not _is_made_of(element, size, layout):
        return ""
    # Either a row holds whole records, or the last few dimensions together make one record. So an array with rows of
    # three floats does not suit a `float3`, which has the size of four.
    shape = tuple(getattr(array, "shape", ()))
    _, *rows = accumulate(reversed(shape), mul, initial=int(element[1:]))
    if nbytes % size != 0 or (rows and rows[0] % size != 0 and size not in rows):
        return f", whose shape {shape or (nbytes // int(element[1:]),)} does not divide into such records"
    return None


def _numbers_in(value: Any) -> Iterator[Any]:
    for each in value.tolist() if hasattr(value, "tolist") else value:
        if isinstance(each, tuple | list) or getattr(each, "ndim", 0) > 0:
            yield from _numbers_in(each)
        else:
            yield from (each.real, each.imag) if isinstance(each, complex) else [each]


def _packed(element: str, number: Any) -> bytes:
    if element != "E2":
        return struct.pack(f"<{_STRUCT_CODES[element]}", number)
    (bits,) = struct.unpack("<I", struct.pack("<f", number))
    return struct.pack("<H", (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)


def pack_record(value: Any, cxx_type: str, size: int, layout: str) -> bytes | str | None:
    """The bytes of a class with these members, or what is wrong with them, or None if the value holds no members."""
    if getattr(getattr(value, "dtype", None), "fields", None) and value.ndim == 0:
        mismatch = _compare_records(value.dtype, size, layout)
        return value.tobytes() if mismatch is None else mismatch.strip() or f"of {value.dtype.itemsize} bytes"
    if not isinstance(value, tuple | list) and not (
        hasattr(value, "__array_interface__") and getattr(value, "ndim", 0) > 0
    ):
        return None
    scalars, numbers, record = _parse(layout), list(_numbers_in(value)), bytearray(size)
    if cxx_type.startswith("sycl::vec<") and cxx_type.endswith(", 3>"):
        scalars = scalars[:3]
    # A layout lists no more than 256 scalars, and the members of a union overlap.
    if len(scalars) == 256 or len({scalar.offset for scalar in scalars}) < len(scalars):
        return "for a class whose members cannot be listed"
    if len(numbers) != len(scalars):
        return f"of {len(numbers)} numbers for {len(scalars)} members"
    for scalar, number in zip(scalars, numbers, strict=True):
        try:
            record[scalar.span.start : scalar.span.stop] = _packed(scalar.element, number)
        except (struct.error, OverflowError, KeyError):
            return f"whose {number!r} does not fit the member `{scalar.element}` at byte {scalar.offset}"
    return bytes(record)
