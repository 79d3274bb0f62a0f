"""Finds the last function of a C++ source, and reads its declaration."""

import re
from typing import Literal, NamedTuple

from .._errors import SyclValueError, failure

_NOT_CODE = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | "(?:\\.|[^"\\\n])*" | (?<!\w)'(?:\\.|[^'\\\n])*' | ^[ \t]*\#(?:\\\r?\n|[^\n])*""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_IGNORED = re.compile(r"\b(?:inline|static|constexpr|__restrict__|__restrict)\b|\[\[.*?\]\]", re.DOTALL)
_DEFINITION = re.compile(
    r"\b(?:struct|class|enum|union)\s+([A-Z])\s*[{:]|\b(?:using|int|size_t)\s+([A-Z])\s*=|\btypedef\b[^;]*\b([A-Z])\s*;"
)
_MACRO = re.compile(r"#\s*define\s+([A-Z])\b")
_EXAMPLE = "end the source with a function such as `T twice(T x) { return 2 * x; }`"


class Parameter(NamedTuple):
    name: str
    type: str  # of the value, or of the array's elements
    kind: Literal["value", "reference", "pointer", "view"]
    is_const: bool
    rank: int = 1


class Function(NamedTuple):
    source: str  # with a template header, if the function has placeholders and had none
    name: str
    result: str
    parameters: list[Parameter]
    placeholders: list[str]


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _opening(code: str, end: int, pair: str) -> int:
    """The position of the bracket that the one at `end` closes, or -1."""
    depth = 0
    for at in range(end, -1, -1):
        depth += (code[at] == pair[1]) - (code[at] == pair[0])
        if depth == 0:
            return at
    return -1


def _split(text: str) -> list[str]:
    """Splits at the commas that are outside brackets."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "<({") - (letter in ">)}")
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [" ".join(part.split()) for part in parts if part.strip()]


def _plain(cxx_type: str) -> str:
    return re.sub(r" ?([<>,]|::) ?", r"\1", " ".join(re.sub(r"\bconst\b", "", cxx_type).split()))


def _parameter(text: str) -> Parameter:
    found = re.fullmatch(r"(?P<type>[\w:<>, ]+?) ?(?:(?P<mark>[*&]) ?(?:const )?|(?<=[ >]))(?P<name>\w+)", text)
    if not found:
        raise failure(
            SyclValueError, f"the parameter `{text}` cannot be read", "write a type and a name, with no default"
        )
    name, cxx_type = found["name"], found["type"]
    if view := re.fullmatch(r"(?:const )?(?:candor::)?view ?<(.*)>(?: const)?", cxx_type):
        element, *rest = _split(view[1]) or [""]
        if not element or len(rest) > 1 or (rest and not re.fullmatch(r"[1-9]\d?", rest[0])):
            raise failure(SyclValueError, f"the parameter `{text}` cannot be read", "write it as in view<float, 2>")
        return Parameter(name, _plain(element), "view", "const" in element.split(), int(rest[0]) if rest else 1)
    is_const = "const" in cxx_type.split()
    if found["mark"] == "*":
        return Parameter(name, _plain(cxx_type), "pointer", is_const)
    is_output = found["mark"] == "&" and not is_const
    return Parameter(name, _plain(cxx_type), "reference" if is_output else "value", not is_output)


def read_function(source: str) -> Function:
    """Each single capital letter among its types is a placeholder, unless the source defines a type of that name."""
    source = source.removeprefix("\ufeff")
    code = _IGNORED.sub(_blank, _NOT_CODE.sub(_blank, source))
    body = _opening(code, len(code.rstrip("; \t\r\n")) - 1, "{}") if code.rstrip("; \t\r\n").endswith("}") else -1
    head = code[: max(body, 0)].rstrip().removesuffix("noexcept").rstrip()
    opening = _opening(head, len(head) - 1, "()") if head.endswith(")") else -1
    start = max(head.rfind(mark, 0, max(opening, 0)) for mark in ";}") + 1
    declared = re.fullmatch(r"\s*(?:template\s*<(.*?)>)?(.*?[\s>])(\w+)\s*", head[start : max(opening, 0)], re.DOTALL)
    if not declared or not declared[2].strip():
        raise failure(SyclValueError, "the source does not end with a whole function", _EXAMPLE, "check its brackets")
    result = _plain(declared[2])
    parameters = [_parameter(text) for text in _split(head[opening + 1 : -1]) if text != "void"]
    if declared[1] is not None:
        return Function(source, declared[3], result, parameters, [text.split()[-1] for text in _split(declared[1])])

    defined = _DEFINITION.findall(code[:start]) + _MACRO.findall(source[:start])
    letters = re.findall(r"\b[A-Z]\b", " ".join([*(each.type for each in parameters), result]))
    placeholders = [each for each in dict.fromkeys(letters) if not any(each in names for names in defined)]
    if placeholders:
        # The header goes before any attribute or specifier, and onto the function's own line.
        at = len(source) - len(_NOT_CODE.sub(_blank, source)[start:].lstrip())
        source = f"{source[:at]}template <{', '.join(f'class {each}' for each in placeholders)}> {source[at:]}"
    return Function(source, declared[3], result, parameters, placeholders)
