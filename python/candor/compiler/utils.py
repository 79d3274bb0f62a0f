"""Finding the specialization constants of a SPIR-V module."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from .._errors import SyclValueError, failure

__all__ = ["SpecializationConstantInfo", "parse_spirv_specializations"]

_NAME, _BOOL, _INT, _FLOAT, _TRUE, _FALSE, _CONSTANT, _DECORATE = 5, 20, 21, 22, 48, 49, 50, 71
_SPEC_ID = 1
_HEADER_BYTES = 20
_FLOAT_FORMATS = {2: "<e", 4: "<f", 8: "<d"}


class SpecializationConstantInfo(NamedTuple):
    """One constant. SPIR-V for OpenCL keeps no signs, so integers show as unsigned."""

    spec_id: int
    dtype: str
    name: str
    itemsize: int
    default_value: int | float | bool | None


def _instructions(module: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
    if len(module) < _HEADER_BYTES or len(module) % 4 or not module.startswith(b"\x03\x02\x23\x07"):
        fix = "pass the whole of a .spv file, read in binary mode"
        raise failure(SyclValueError, f"the {len(module)} bytes are not a SPIR-V module", fix, code="bad-source")
    at = _HEADER_BYTES
    while at < len(module):
        operation, words = struct.unpack_from("<HH", module, at)
        if words == 0 or at + 4 * words > len(module):
            raise failure(SyclValueError, f"the SPIR-V module is damaged at byte {at}", code="bad-source")
        yield operation, struct.unpack_from(f"<{words - 1}I", module, at + 4)
        at += 4 * words


def _as_bytes(words: list[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def _number(dtype: str, words: list[int]) -> int | float | None:
    size = int(dtype[1:])
    value = _as_bytes(words)[:size]
    if dtype[0] != "f":
        return int.from_bytes(value, "little", signed=dtype[0] == "i")
    return (
        float(struct.unpack(_FLOAT_FORMATS[size], value)[0]) if len(value) == size and size in _FLOAT_FORMATS else None
    )


def parse_spirv_specializations(spv_bytes: bytes | bytearray | memoryview) -> tuple[SpecializationConstantInfo, ...]:
    """The constants that a SpecializationConstant can set, one for each id. Raises ValueError if it is not SPIR-V."""
    names: dict[int, str] = {}
    dtypes: dict[int, str] = {}
    ids: dict[int, int] = {}
    found: dict[int, SpecializationConstantInfo] = {}
    for operation, operands in _instructions(bytes(spv_bytes)):
        match operands:
            case [target, *text] if operation == _NAME:
                names[target] = _as_bytes(text).partition(b"\0")[0].decode(errors="replace")
            case [target, decoration, number] if operation == _DECORATE and decoration == _SPEC_ID:
                ids[target] = number
            case [result] if operation == _BOOL:
                dtypes[result] = "b1"
            case [result, bits, is_signed] if operation == _INT:
                dtypes[result] = f"{'i' if is_signed else 'u'}{bits // 8}"
            case [result, bits, *_] if operation == _FLOAT:
                dtypes[result] = f"f{bits // 8}"
            case [kind, result, *words] if operation in (_TRUE, _FALSE, _CONSTANT) and result in ids and kind in dtypes:
                number, dtype = ids[result], dtypes[kind]
                value = _number(dtype, words) if operation == _CONSTANT else operation == _TRUE
                name = names.get(result, f"unnamed_spec_const_{number}")
                found.setdefault(number, SpecializationConstantInfo(number, dtype, name, int(dtype[1:]), value))
    return tuple(found[number] for number in sorted(found))
