"""Reductions of a function's results over some or all dimensions."""

import threading
from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

from numpy.exceptions import AxisError
from numpy.lib.array_utils import normalize_axis_tuple

from .. import _core
from .._errors import SyclValueError, failure, require
from .._sycl_queue import SyclQueue
from ..memory._usm import MemoryUSMDevice
from ._callable import Callable, wait
from ._elements import BFLOAT16, size_of
from ._elementwise import Operands, Result, require_elements
from ._instances import refuse
from ._layout import Dimension, dimensions_of, merged
from ._libraries import NUMPY, read_arguments
from ._writer import Launch, Writer, global_ids

# Each has the expression and the identity, in which `Sum_` is the type. A NaN wins, as in NumPy.
_COMBINERS = {
    "sum": ("a + b", "0"),
    "prod": ("a * b", "1"),
    "min": ("a < b || a != a ? a : b", "candor::python::highest<Sum_>()"),
    "max": ("a > b || a != a ? a : b", "candor::python::lowest<Sum_>()"),
}

# All reductions keep their partial results in one piece of memory for each queue, whose commands run in order. The lock
# keeps the two launches of a call together.
_scratch: dict[SyclQueue, MemoryUSMDevice] = {}
_scratch_lock = threading.RLock()


class _Split(NamedTuple):
    """How the elements of each result are divided into parts, which a work-group or else one work-item reduces."""

    lanes: int
    parts: int
    length: int


def _ceil(count: int, divisor: int) -> int:
    return -(-count // divisor)


def _split(queue: SyclQueue, results: int, count: int, is_along_rows: bool) -> _Split:
    device = queue.sycl_device
    lanes, wanted = (16, 8) if device.is_cpu else (min(256, 1 << device.max_work_group_size.bit_length() - 1), 16)
    if not is_along_rows or count < 128:
        lanes, wanted = 1, wanted * lanes
    # Short parts keep the rounding error of a sum small, and keep a part in a CPU's cache.
    longest = 1 << 14 if device.is_cpu or lanes == 1 else 1 << 20
    parts = max(min(_ceil(wanted * device.max_compute_units, max(results, 1)), count // (16 * lanes + 48)), 1)
    length = max(_ceil(min(_ceil(count, parts), longest), 4 * lanes), 1) * 4 * lanes
    return _Split(lanes, max(_ceil(count, length), 1), length)


class _Plan(NamedTuple):
    queue: SyclQueue
    waits: bool
    launches: list[Launch]
    result: Result
    scratch_bytes: int


class Reduction(Callable[_Plan]):
    """What `candor.reduction` returns."""

    def __init__(self, source: str, combine: str = "sum", identity: object = None, options: Sequence[str] = ()) -> None:
        super().__init__(source, options)
        require_elements(self._function, "value")
        require("combine", combine, str)
        self._given = combine, identity
        self._named = combine.strip().lower()
        if identity is None and self._named not in _COMBINERS:
            message = f"`combine` is {combine!r}, which is none of {', '.join(_COMBINERS)}, and has no identity"
            raise failure(SyclValueError, message, 'give an expression of a and b its identity, as in "a | b", 0')
        self._combine, self._identity = _COMBINERS.get(self._named, (combine, ""))
        if identity is not None:
            self._identity = {"True": "true", "False": "false", "inf": "INFINITY", "-inf": "-INFINITY"}.get(
                str(identity), str(identity)
            )

    def _arguments(self) -> tuple[Any, ...]:
        return self._source, *self._given, self._options

    def __call__(self, *given: Any, axis: int | Sequence[int] | None = None, keepdims: bool = False) -> Any:
        """Reduces over `axis`, or over all dimensions. The result is an array of the arguments' library."""
        arguments, keys = read_arguments(given)
        key = keys, tuple(axis) if isinstance(axis, list) else axis, keepdims
        plan = self._plans.get(key) or self._remember(key, self._plan(arguments, axis, keepdims))
        queue, result = plan.queue, plan.result.make(arguments)
        with _scratch_lock:
            if queue not in _scratch or _scratch[queue].nbytes < plan.scratch_bytes:
                _scratch[queue] = MemoryUSMDevice(max(plan.scratch_bytes, 1 << 16), queue)
            arguments += result, _scratch[queue]
            for launch in plan.launches:
                done = launch.submit(queue, arguments)
        if plan.waits or _core.is_checking():
            wait(queue, done)
        return result[()] if plan.result.library is NUMPY else result

    def _plan(self, arguments: list[Any], axis: int | Sequence[int] | None, keepdims: bool) -> _Plan:
        operands = Operands(self._function, self._function.parameters, arguments)
        shape, queue, arrays = operands.shape, operands.queue, len(operands.layouts)
        try:
            axes = range(len(shape)) if axis is None else normalize_axis_tuple(axis, len(shape))
        except (AxisError, TypeError, ValueError):
            raise refuse(f"axis={axis!r} does not fit the shape {shape}", "name each dimension once") from None
        result = operands.result(
            tuple(1 if at in axes else size for at, size in enumerate(shape) if keepdims or at not in axes)
        )
        dimensions = dimensions_of(shape, operands.layouts.values())
        kept = merged((each for at, each in enumerate(dimensions) if at not in axes), arrays)
        reduced = merged(sorted((dimensions[at] for at in axes), key=_stride, reverse=True), arrays)
        results, count = prod(result.shape), prod(each.size for each in reduced)
        if count == 0 and self._given[1] is None and self._named in ("min", "max"):
            raise refuse(f"an empty array has no {self._named}", "give the reduction an identity")

        instance = operands.instance
        sums = "f4" if isinstance(result.element, str) and result.element in ("f2", BFLOAT16) else result.element
        types = instance.name_of(sums), instance.name_of(result.element)
        output, scratch = len(arguments), len(arguments) + 1

        writer = Writer(instance)
        declared = operands.declare(writer)
        outer, inner = writer.indices("result_", kept), writer.indices("at_", reduced)
        offsets = [f"{writer.offset(outer, kept, at)} + {writer.offset(inner, reduced, at)}" for at in range(arrays)]
        split = _split(queue, results, count, results < 16 or _stride(reduced[-1]) <= _stride(kept[-1]))
        target = writer.value(*((scratch, f"{types[0]}*") if split.parts > 1 else (output, f"{types[1]}*")), "sums_")
        value = instance.call(operands.elements(declared, offsets))
        launches = [self._stage(writer, queue, types[0], value, target, results, count, split)]
        if split.parts > 1:
            writer = Writer(instance)
            value = (
                f"{writer.value(scratch, f'const {types[0]}*', 'parts_')}[result_ * {writer.number(split.parts)} + at_]"
            )
            target = writer.value(output, f"{types[1]}*", "sums_")
            last = _Split(_split(queue, results, split.parts, True).lanes, 1, split.parts)
            launches.append(self._stage(writer, queue, types[0], value, target, results, split.parts, last))
        return _Plan(queue, operands.waits, launches, result, results * split.parts * size_of(sums))

    def _stage(
        self,
        writer: Writer,
        queue: SyclQueue,
        sums: str,
        value: str,
        target: str,
        results: int,
        count: int,
        split: _Split,
    ) -> Launch:
        """Reduces each part of each result to one value, where `value` is that of `result_` at the position `at_`."""
        parts, length = writer.number(split.parts), writer.number(split.length)
        in_groups = split.lanes > 1
        if in_groups:
            writer.lines.append("const auto group_ = sycl::khr::this_group<1>();")
            part, result = (f"index_t(group_.get_group_id(0)) {operator} {parts}" for operator in "%/")
        else:
            part, result = global_ids(2)
        span = f"begin_, sycl::min(begin_ + {length}, {writer.number(count)})"
        call = f"reduce_span_in_group(group_, {span}" if in_groups else f"reduce_span({span}, 0, 1"
        writer.lines += [
            f"using Sum_ = {sums};",
            f"const index_t part_ = {part}, result_ = {result}, begin_ = part_ * {length};",
            f"const Sum_ sum_ = candor::python::{call},",
            f"  Sum_({self._identity}), [](Sum_ a, Sum_ b) -> Sum_ {{ return {self._combine}; }},",
            f"  [=](index_t at_) {{ return static_cast<Sum_>({value}); }});",
            f"{'if (group_.leader()) ' * in_groups}{target}[result_ * {parts} + part_] = sum_;",
        ]
        if in_groups:
            return self._launch(writer, queue, [results * split.parts * split.lanes], [split.lanes])
        return self._launch(writer, queue, [split.parts, results])


def _stride(dimension: Dimension) -> int:
    return max(map(abs, dimension.steps), default=0)


def reduction(source: str, combine: str = "sum", identity: object = None, options: Sequence[str] = ()) -> Reduction:
    """Makes a reduction of the results of the last function in a C++ source, which takes one element of each array.

        sum_of_squares = candor.reduction("T square(T x) { return x * x; }")
        total = sum_of_squares(x)

    `combine` is "sum", "prod", "min" or "max", or a C++ expression of `a` and `b` with its `identity`. It must be
    associative and commutative. The result has the function's return type. `options` are flags of candor++.
    """
    return Reduction(source, combine, identity, options)
