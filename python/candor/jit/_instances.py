"""Chooses a function's placeholders from the types of its arguments."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._errors import SyclKernelArgumentError, class_of, failure
from ._declarations import Function, Parameter
from ._elements import Element, common_element, converts_safely, cxx_name, element_named, element_of, name_of
from ._layout import Layout
from ._libraries import is_array, library_of


def refuse(message: str, *fixes: str) -> SyclKernelArgumentError:
    return failure(SyclKernelArgumentError, message, *fixes, code="bad-argument")


class Instance:
    """A function with its placeholders chosen. `records` has the structs that stand for structured dtypes."""

    def __init__(self, function: Function, parameters: Sequence[Parameter], arguments: Sequence[Any]) -> None:
        if len(parameters) != len(arguments):
            names = ", ".join(each.name for each in parameters)
            message = f"`{function.name}` takes {len(parameters)} arguments ({names}), and is given {len(arguments)}"
            raise refuse(message, "pass one argument for each parameter")
        self.function = function
        self.records: dict[str, str] = {}
        self.assertions: list[str] = []
        pairs = list(zip(parameters, arguments, strict=True))
        self._types = {name: self._choose(name, pairs) for name in function.placeholders}

    def _choose(self, placeholder: str, pairs: list[tuple[Parameter, Any]]) -> Element:
        """An array that the function points into fixes the type. Values are promoted, as in NumPy."""
        pattern = rf"{placeholder}|(?:sycl::)?(?:vec|marray)<{placeholder},\d+>"
        users = [(parameter, given) for parameter, given in pairs if re.fullmatch(pattern, parameter.type)]
        for parameter, given in users:
            if parameter.kind != "value" and is_array(given):
                return library_of(given).layout(given).element
        typed = [element_of(given.dtype) for _, given in users if is_array(given) or isinstance(given, np.generic)]
        kinds = [type(given) for _, given in users if type(given) in (bool, int, float, complex)]
        if not typed and not kinds:
            message = f"no argument of `{self.function.name}` tells which type {placeholder} is"
            raise refuse(message, "give it to the parameter of an array, or write a type in its place")
        if any(not isinstance(each, str) for each in typed):
            return typed[0]
        return common_element(typed, kinds)

    def element(self, cxx_type: str) -> Element | None:
        """The element of one of the function's types, or None for a class that the source names."""
        return self._types[cxx_type] if cxx_type in self._types else element_named(cxx_type)

    def spelled(self, cxx_type: str) -> str:
        """The type with its placeholders replaced."""
        return re.sub(
            r"\w+", lambda word: self.name_of(self._types[word[0]]) if word[0] in self._types else word[0], cxx_type
        )

    def name_of(self, element: Element) -> str:
        return cxx_name(element, self.records)

    def call(self, arguments: Sequence[str]) -> str:
        chosen = ", ".join(map(self.name_of, self._types.values()))
        return f"::{self.function.name}{f'<{chosen}>' if chosen else ''}({', '.join(arguments)})"

    def layout(self, parameter: Parameter, array: Any) -> Layout:
        """The array's layout in the parameter's elements. A class takes the last dimension of an array of numbers."""
        if not is_array(array):
            raise refuse(f"`{parameter.name}` is given {class_of(array)}, and takes an array", "pass an array")
        layout = library_of(array).layout(array)
        if self.element(parameter.type) is None and isinstance(layout.element, str) and parameter.kind != "pointer":
            if not layout.shape or (layout.shape[-1] > 1 and layout.strides[-1] != layout.itemsize):
                message = f"`{parameter.name}` has elements of {parameter.type}, and its array has no contiguous rows"
                raise refuse(message, "let the array's last dimension hold the members of one element")
            layout = Layout(layout.element, layout.itemsize * layout.shape[-1], layout.shape[:-1], layout.strides[:-1])
            problem = f"a row of `{parameter.name}` has {layout.itemsize} bytes, and must be one {parameter.type}"
            size = f"sizeof({self.spelled(parameter.type)})"
            self.assertions.append(f'static_assert({size} == {layout.itemsize}, "{problem}");')
        if any(
            size > 1 and stride % layout.itemsize for size, stride in zip(layout.shape, layout.strides, strict=True)
        ):
            raise refuse(f"the strides of `{parameter.name}` are no multiples of its element's size", "pass a copy")
        return layout

    def stored_type(self, parameter: Parameter, layout: Layout) -> str:
        """The type of an array's elements in the kernel. Those for a value are converted, if that is safe."""
        wanted = self.element(parameter.type)
        if parameter.kind != "value" or not isinstance(wanted, str) or not isinstance(layout.element, str):
            return "const " * parameter.is_const + self.spelled(parameter.type)
        if not converts_safely(layout.element, wanted):
            message = (
                f"`{parameter.name}` is {name_of(wanted)}, which cannot hold its array's {name_of(layout.element)}"
            )
            raise refuse(message, "convert the array, or give the parameter a placeholder such as T")
        return f"const {self.name_of(layout.element)}"
