"""Functions that are applied to each element of arrays, with broadcasting."""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._errors import SyclValueError, failure
from .._sycl_queue import SyclQueue
from ._callable import Callable, wait
from ._declarations import Function, Parameter
from ._elements import Element, size_of
from ._instances import Instance, refuse
from ._layout import Layout, dimensions_of, merged
from ._libraries import NUMPY, Library, common_queue, is_array, library_of, read_arguments
from ._writer import Launch, Writer, global_ids


class Result(NamedTuple):
    """How to make the array for a result: with the library, and on the device, of the argument at `like`."""

    library: Library
    like: int
    shape: tuple[int, ...]
    element: Element

    def make(self, arguments: Sequence[Any]) -> Any:
        return self.library.empty(self.shape, self.element, arguments[self.like] if arguments else None)


class Operands:
    """The arguments of a function of single elements: the arrays among them, and their common shape."""

    def __init__(self, function: Function, parameters: Sequence[Parameter], arguments: Sequence[Any]) -> None:
        self.instance = Instance(function, parameters, arguments)
        self.parameters, self._arguments = parameters, arguments
        self.layouts = {
            position: self.instance.layout(parameter, given)
            for position, (parameter, given) in enumerate(zip(parameters, arguments, strict=True))
            if is_array(given) or parameter.kind == "reference"
        }
        shapes = {parameters[position].name: layout.shape for position, layout in self.layouts.items()}
        listing = ", ".join(f"`{name}` has {shape}" for name, shape in shapes.items())
        try:
            self.shape = np.broadcast_shapes(*shapes.values())
        except ValueError:
            raise refuse(f"the shapes do not broadcast: {listing}", "make each last size equal, or 1") from None
        for position, layout in self.layouts.items():
            is_repeated = any(
                size > 1 and step == 0 for size, step in zip(self.shape, layout.steps(self.shape), strict=True)
            )
            if (
                parameters[position].kind == "reference"
                and (layout.shape != self.shape or is_repeated)
                and prod(self.shape)
            ):
                message = f"`{parameters[position].name}` is written to, so it cannot be broadcast: {listing}"
                raise refuse(message, f"pass an array of the shape {self.shape} that has no stride of 0")
        self.queue, self.waits = common_queue([arguments[position] for position in self.layouts])

    def result(self, shape: tuple[int, ...]) -> Result:
        function = self.instance.function
        if (element := self.instance.element(function.result)) is None:
            message = f"no array can be made for the {function.result} that `{function.name}` returns"
            raise refuse(message, "return a number or a placeholder such as T, or pass out=")
        arrays = [(position, self._arguments[position]) for position in self.layouts]
        like = next((at for at, array in arrays if library_of(array) is not NUMPY), 0)
        return Result(library_of(self._arguments[like]) if arrays else NUMPY, like, shape, element)

    def declare(self, writer: Writer) -> list[str]:
        """Adds the kernel's parameters, and returns each value, or the address of each array."""
        return [
            writer.pointer(at, self.instance.stored_type(each, self.layouts[at]), each.name, self.layouts[at])
            if at in self.layouts
            else writer.value(at, self.instance.spelled(each.type), each.name)
            for at, each in enumerate(self.parameters)
        ]

    def elements(self, declared: Sequence[str], offsets: Sequence[str]) -> list[str]:
        """Returns what the function gets for each argument, given an offset into each array."""
        values = list(declared)
        for position, offset in zip(self.layouts, offsets, strict=False):
            parameter = self.parameters[position]
            values[position] += f"[{offset}]"
            if parameter.kind == "value":
                values[position] = f"static_cast<{self.instance.spelled(parameter.type)}>({values[position]})"
        return values


def require_elements(function: Function, *kinds: str) -> None:
    for parameter in function.parameters:
        if parameter.kind not in kinds:
            message = f"`{parameter.name}` is a {parameter.kind}, and `{function.name}` is given single elements"
            raise failure(SyclValueError, message, "take it by value, or use candor.kernel")


class _Plan(NamedTuple):
    queue: SyclQueue
    waits: bool
    launch: Launch
    result: Result | None
    rivals: list[tuple[int, Layout, int, Layout]]  # an input and an output, which may share memory


def _overlap(source: Any, read: Layout, target: Any, written: Layout) -> bool:
    """Whether a work-item may read an element that another writes."""
    distance = library_of(target).address(target) - library_of(source).address(source)
    if distance == 0 and read[1:] == written[1:]:
        return False
    (read_from, read_bytes), (written_from, written_bytes) = read.extent, written.extent
    return -written_bytes < distance + written_from - read_from < read_bytes


class Elementwise(Callable[_Plan]):
    """What `candor.elementwise` returns."""

    def __init__(self, source: str, options: Sequence[str] = ()) -> None:
        super().__init__(source, options)
        require_elements(self._function, "value", "reference")

    def __call__(self, *given: Any, out: Any = None) -> Any:
        """Returns the results in `out`, or else in a new array of the arguments' library."""
        arguments, keys = read_arguments(given if out is None else (*given, out))
        key = keys, out is None
        plan = self._plans.get(key) or self._remember(key, self._plan(arguments, out is not None))
        for source, read, target, written in plan.rivals:
            if _overlap(arguments[source], read, arguments[target], written):
                arguments[source] = copy(arguments[source])
                return self(*arguments[: len(given)], out=out)
        if plan.result:
            arguments.append(out := plan.result.make(arguments))
        done = plan.launch.submit(plan.queue, arguments)
        if plan.waits or _core.is_checking():
            wait(plan.queue, done)
        return out

    def _plan(self, arguments: list[Any], has_out: bool) -> _Plan:
        function = self._function
        name = "out_" if any(each.name == "out" for each in function.parameters) else "out"
        if has_out and function.result == "void":
            raise refuse(f"`{function.name}` returns nothing for `out`", "pass an array for each of its references")
        output = Parameter(name, function.result, "reference", False)
        operands = Operands(function, [*function.parameters, *[output] * has_out], arguments)
        instance, layouts = operands.instance, dict(operands.layouts)
        writer = Writer(instance)
        declared = operands.declare(writer)
        outputs = [position for position in layouts if operands.parameters[position].kind == "reference"]
        rivals = [(at, layouts[at], to, layouts[to]) for to in outputs for at in layouts if at not in outputs]
        result = None if has_out or function.result == "void" else operands.result(operands.shape)
        if result:
            outputs.append(last := len(arguments))
            layouts[last] = Layout.contiguous(result.element, size_of(result.element), result.shape)
            declared.append(writer.pointer(last, instance.name_of(result.element), name, layouts[last]))

        # Neighbouring work-items write to neighbouring elements, whatever the order of the output.
        dimensions = dimensions_of(operands.shape, layouts.values())
        if outputs:
            dimensions.sort(key=lambda each: -abs(each.steps[list(layouts).index(outputs[-1])]))
        dimensions = merged(dimensions, len(layouts))
        outer = max(len(dimensions) - 2, 1)
        size = [prod(each.size for each in dimensions[:outer]), *(each.size for each in dimensions[outer:])]
        first, *others = global_ids(len(size))
        indices = [*writer.indices(first, dimensions[:outer]), *others]
        offsets = [writer.offset(indices, dimensions, array) for array in range(len(layouts))]
        values = operands.elements(declared, offsets)
        call = instance.call(values[: len(function.parameters)])
        target = f"{declared[-1]}[{offsets[-1]}] = " if function.result != "void" else ""
        writer.lines.append(f"{target}{call};")
        return _Plan(operands.queue, operands.waits, self._launch(writer, operands.queue, size), result, rivals)


def elementwise(source: str, options: Sequence[str] = ()) -> Elementwise:
    """Makes a function of arrays from the last function in a C++ source, which takes one element of each.

        softplus = candor.elementwise("T softplus(T x, T beta) { return log1p(exp(beta * x)) / beta; }")
        y = softplus(x, 2)

    Arrays and numbers are broadcast and promoted as in NumPy. A parameter that is a reference is a further output, for
    which the call passes an array. `options` are flags of candor++.
    """
    return Elementwise(source, options)


copy = elementwise("T copy(T source) { return source; }")
