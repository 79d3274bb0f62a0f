"""The types of elements, as NumPy and C++ name them."""

import re
from collections.abc import Iterable
from typing import Any, TypeAlias, cast

import numpy as np

from .. import _arrays
from .._errors import SyclTypeError, failure

# A number's type is written as in `KernelParameter`, such as "f4". A record's is its structured dtype.
Element: TypeAlias = str | np.dtype[Any]

BFLOAT16 = "E2"

_PADDING = "char : 8;"

_CXX_NAMES = {
    "b1": "bool",
    **{f"{name[0]}{size}": f"{name}{8 * size}_t" for name in ("int", "uint") for size in (1, 2, 4, 8)},
    "f2": "half",
    BFLOAT16: "bfloat16",
    "f4": "float",
    "f8": "double",
    "c8": "complex<float>",
    "c16": "complex<double>",
}
_INTEGERS = {"char": 1, "short": 2, "int": 4, "long": 8, "long long": 8}
_BY_CXX_NAME = {
    **{name: element for element, name in _CXX_NAMES.items()},
    **{f"{sign}{name}": f"i{size}" for name, size in _INTEGERS.items() for sign in ("", "signed ")},
    **{f"unsigned {name}": f"u{size}" for name, size in _INTEGERS.items()},
    **{"unsigned": "u4", "size_t": "u8", "ptrdiff_t": "i8", "index_t": "i8"},
}


def element_of(dtype: Any) -> Element:
    """The element of a dtype of NumPy, CuPy or PyTorch."""
    if getattr(dtype, "fields", None):
        return cast(np.dtype[Any], dtype)
    if (element := _arrays.element_of(dtype)) not in _CXX_NAMES or not getattr(dtype, "isnative", True):
        raise failure(SyclTypeError, f"kernels have no type for elements of {dtype}", "convert the array with astype")
    return element


def element_named(cxx_type: str) -> str | None:
    """The element of a C++ type, or None for a class such as `float4`."""
    return _BY_CXX_NAME.get(re.sub(r"\w+::", "", cxx_type))


def size_of(element: Element) -> int:
    return int(element[1:]) if isinstance(element, str) else element.itemsize


def dtype_of(element: Element) -> np.dtype[Any]:
    if not isinstance(element, str):
        return element
    if element != BFLOAT16:
        return np.dtype(element)
    try:
        import ml_dtypes
    except ImportError:
        raise failure(SyclTypeError, "NumPy has no bfloat16 by itself", "pip install ml_dtypes") from None
    return cast(np.dtype[Any], np.dtype(ml_dtypes.bfloat16))


def name_of(element: Element) -> str:
    return "bfloat16" if isinstance(element, str) and element == BFLOAT16 else str(dtype_of(element))


def _widened(element: Element) -> np.dtype[Any]:
    return np.dtype("f4" if isinstance(element, str) and element == BFLOAT16 else element)


def converts_safely(source: Element, target: Element) -> bool:
    return source == target or (target != BFLOAT16 and bool(np.can_cast(_widened(source), _widened(target))))


def common_element(typed: Iterable[Element], numbers: Iterable[type]) -> Element:
    """Promotes as NumPy does: the type of a Python number counts only if no typed operand is of its kind."""
    distinct = list(dict.fromkeys(typed))
    result = np.result_type(*map(_widened, distinct), *(kind() for kind in numbers))
    return distinct[0] if len(distinct) == 1 and result == _widened(distinct[0]) else element_of(result)


def cxx_name(element: Element, records: dict[str, str]) -> str:
    """The C++ type of an element. `records` gets the definitions of the structs for a dtype, by their text."""
    if isinstance(element, str):
        return _CXX_NAMES[element]
    members, end = [], 0
    for name, (member, offset, *_) in sorted((element.fields or {}).items(), key=lambda field: field[1][1]):
        if offset < end or offset % member.base.alignment or not name.isidentifier():
            message = f"the field {name!r} of {element} cannot be a member of a struct"
            raise failure(SyclTypeError, message, "make the dtype with align=True, and with fields that C++ can name")
        extents = "".join(f"[{size}]" for size in member.shape)
        members += [_PADDING] * (offset - end)
        members.append(f"{cxx_name(element_of(member.base), records)} {name}{extents};")
        end = offset + member.itemsize
    members += [_PADDING] * (element.itemsize - end)
    return records.setdefault(" ".join(members), f"record{len(records)}_")
