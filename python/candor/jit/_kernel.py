"""Kernels whose work-items index arrays themselves."""

import re
from collections.abc import Sequence
from itertools import takewhile
from math import prod
from typing import Any, NamedTuple, TypeAlias

from .. import _core
from .._errors import SyclKernelInvalidRangeError, SyclValueError, as_size, failure
from .._sycl_queue import SyclQueue
from ._callable import Callable, wait
from ._declarations import Parameter
from ._instances import Instance, refuse
from ._libraries import common_queue, is_array, library_of, read_arguments
from ._writer import Launch, Writer, global_ids

Size: TypeAlias = int | Sequence[int] | None


class _Plan(NamedTuple):
    queue: SyclQueue
    waits: bool
    launch: Launch


def _sizes(name: str, given: Size) -> tuple[int, ...] | None:
    if given is None:
        return None
    return tuple(as_size(name, size) for size in (given if isinstance(given, Sequence) else [given]))


class Kernel(Callable[_Plan]):
    """What `candor.kernel` returns."""

    def __init__(self, source: str, options: Sequence[str] = ()) -> None:
        super().__init__(source, options)
        parameters = self._function.parameters
        indices = list(takewhile(lambda each: (each.type, each.kind) == ("index_t", "value"), parameters))
        first = re.fullmatch(r"(?:sycl::)?(id|nd_item)<([123])>", parameters[0].type) if parameters else None
        self._has_groups = bool(first and first[1] == "nd_item")
        self._dimensions = int(first[2]) if first else len(indices)
        self._parameters = parameters[1 if first else len(indices) :]
        self._indices = global_ids(self._dimensions)
        if self._has_groups:
            self._indices = [f"sycl::khr::this_nd_item<{self._dimensions}>()"]
        elif first:
            self._indices = [f"sycl::id<{self._dimensions}>({', '.join(self._indices)})"]
        if (
            self._dimensions > 3
            or self._function.result != "void"
            or any(each.kind == "reference" for each in parameters)
        ):
            message = f"`{self.__name__}` is no kernel: one returns void, and has no reference and at most 3 indices"
            raise failure(SyclValueError, message, "take arrays as views, or use candor.elementwise")

    def __call__(self, *given: Any, range: Size = None, group: Size = None) -> None:
        """Runs the function for each index of `range`, in work-groups of the size `group` if it takes an nd_item."""
        arguments, keys = read_arguments(given)
        key = keys, _sizes("range", range), _sizes("group", group)
        queue, waits, launch = self._plans.get(key) or self._remember(key, self._plan(arguments, *key[1:]))
        done = launch.submit(queue, arguments)
        if waits or _core.is_checking():
            wait(queue, done)

    def _plan(self, arguments: list[Any], size: tuple[int, ...] | None, group: tuple[int, ...] | None) -> _Plan:
        instance = Instance(self._function, self._parameters, arguments)
        writer = Writer(instance)
        passed = [self._pass(writer, *each) for each in enumerate(zip(self._parameters, arguments, strict=True))]
        writer.lines.append(instance.call([*self._indices, *passed]) + ";")
        size = self._default_size(instance, arguments) if size is None else size
        if len(size) != max(self._dimensions, 1) or (group and not self._has_groups):
            takes = f"an nd_item<{self._dimensions}>" if self._has_groups else f"{self._dimensions} indices"
            message = f"`{self.__name__}` takes {takes}, and is given range={size} and group={group}"
            fix = "give `range` one size for each index, and pass `group` only to a function that takes an nd_item"
            raise failure(SyclKernelInvalidRangeError, message, fix, code="bad-range")
        queue, waits = common_queue([each for each in arguments if is_array(each)])
        return _Plan(queue, waits, self._launch(writer, queue, size, group, self._has_groups))

    @staticmethod
    def _pass(writer: Writer, position: int, pair: tuple[Parameter, Any]) -> str:
        """Returns the expression for one argument of the function."""
        (parameter, given), instance = pair, writer.instance
        cxx_type = instance.spelled(parameter.type)
        if parameter.kind == "value":
            return writer.value(position, cxx_type, parameter.name)
        cxx_type = "const " * parameter.is_const + cxx_type
        if parameter.kind == "pointer":
            return writer.value(position, f"{cxx_type}*", parameter.name)
        layout = instance.layout(parameter, given)
        if len(layout.shape) != parameter.rank:
            message = f"`{parameter.name}` has {parameter.rank} dimensions, and is given the shape {layout.shape}"
            raise refuse(message, f"reshape the array, or declare it as view<{parameter.type}, {len(layout.shape)}>")
        first = writer.pointer(position, cxx_type, parameter.name, layout)
        shape = ", ".join(map(writer.number, layout.shape))
        # The stride of a dimension with one index is of no account, so it takes the usual one.
        steps = [1 if size == 1 else step for size, step in zip(layout.shape, layout.steps(layout.shape), strict=True)]
        strides = ", ".join([*map(writer.number, steps[:-1]), writer.step(steps[-1])])
        return f"candor::view<{cxx_type}, {parameter.rank}>{{{first}, {{{shape}}}, {{{strides}}}}}"

    def _default_size(self, instance: Instance, arguments: list[Any]) -> tuple[int, ...]:
        """The first sizes of the first array that the function may write to."""
        if self._dimensions == 0:
            return (1,)
        for parameter, given in zip(self._parameters, arguments, strict=True):
            if not parameter.is_const and is_array(given):
                is_flat = parameter.kind == "pointer" and self._dimensions == 1
                if (
                    parameter.kind == "pointer"
                    and instance.element(parameter.type) is None
                    and isinstance(library_of(given).layout(given).element, str)
                ):
                    break
                shape = instance.layout(parameter, given).shape
                if is_flat or len(shape) >= self._dimensions:
                    return (prod(shape),) if is_flat else shape[: self._dimensions]
                break
        message = f"the first array that `{self.__name__}` writes to does not tell the range of its indices"
        raise failure(SyclKernelInvalidRangeError, message, "pass range=", code="bad-range")


def kernel(source: str, options: Sequence[str] = ()) -> Kernel:
    """Makes a kernel of the last function in a C++ source. It is compiled at its first call with each set of types.

        scale = candor.kernel("void scale(index_t i, view<T> a, T factor) { a[i] *= factor; }")
        scale(array, 2)

    The function starts with one to three `index_t`, an `id<N>` or an `nd_item<N>`. These run over the shape of the
    first array that is not const, unless the call gives `range`. A single capital letter stands for the type of the
    arguments. `options` are flags of candor++.
    """
    return Kernel(source, options)
