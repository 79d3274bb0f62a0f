"""Writes the SYCL kernel that calls a user's function, and collects the arguments of its launch."""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

from .. import _core
from .._arrays import Order
from .._sycl_event import SyclEvent
from .._sycl_queue import SyclQueue
from ..compiler import SyclKernel
from ._instances import Instance
from ._layout import Dimension, Layout

_HEAD = """#include <sycl/sycl.hpp>
#include <candor/python_kernels.hpp>
#include <cassert>
{more}using namespace sycl;
using candor::index_t, candor::view, sycl::ext::oneapi::bfloat16;
"""
_COMPLEX = "#include <complex>\nusing std::complex;\n"


class Launch(NamedTuple):
    """A kernel with all that its launch needs, besides the arguments of one call."""

    kernel: SyclKernel
    positions: list[int]  # of the call's arguments that it takes
    extents: list[tuple[int, int, int]]  # for each that is not contiguous: its place in `positions`, and its extent
    numbers: list[int]
    size: list[int]
    group: list[int] | None

    def submit(self, queue: SyclQueue, arguments: Sequence[Any]) -> SyclEvent:
        values = [arguments[position] for position in self.positions]
        for place, lowest, nbytes in self.extents:
            values[place] = _core.StridedArray(values[place], lowest, nbytes)
        return queue.submit_async(self.kernel, values + self.numbers, self.size, self.group)


class Writer:
    """Sizes and strides become parameters, so that one kernel serves all arrays that are laid out alike."""

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.name = f"{instance.function.name}_kernel"
        self.positions: list[int] = []
        self.extents: list[tuple[int, int, int]] = []
        self.numbers: list[int] = []
        self.lines: list[str] = []
        self._parameters: list[str] = []

    def number(self, value: int) -> str:
        self.numbers.append(value)
        return f"n{len(self.numbers)}_"

    def step(self, value: int) -> str:
        """A stride of 0 or 1 is a constant, since it decides which instructions can be used."""
        return str(value) if value in (0, 1) else self.number(value)

    def value(self, position: int, cxx_type: str, name: str) -> str:
        self.positions.append(position)
        self._parameters.append(f"{cxx_type} {name}")
        return name

    def pointer(self, position: int, cxx_type: str, name: str, layout: Layout) -> str:
        """Returns the address of the array's first element."""
        lowest, nbytes = layout.extent
        if layout.order != Order.C:
            self.extents.append((len(self.positions), lowest, nbytes))
        self.value(position, f"{cxx_type}*", name)
        return f"({name} + {self.number(-lowest // layout.itemsize)})" if lowest else name

    def indices(self, flat: str, dimensions: Sequence[Dimension]) -> list[str]:
        """Takes a position in C order apart, into an index for each dimension."""
        if len(dimensions) == 1:
            return [flat]
        inner = self.number(prod(each.size for each in dimensions[1:]))
        return [f"{flat} / {inner}", *self.indices(f"({flat} % {inner})", dimensions[1:])]

    def offset(self, indices: Sequence[str], dimensions: Sequence[Dimension], array: int) -> str:
        steps = [(index, each.steps[array]) for index, each in zip(indices, dimensions, strict=True)]
        return " + ".join(f"({index}) * {self.step(step)}" for index, step in steps if step) or "0"

    def source(self, dimensions: int, has_groups: bool) -> str:
        function = self.instance.function
        kind = "nd_range_kernel" if has_groups else "ext_candor_range_kernel"
        numbers = [f"index_t n{position + 1}_" for position in range(len(self.numbers))]
        kernel = [
            '#line 1 "generated"',
            *(f"struct {name} {{ {members} }};" for members, name in self.instance.records.items()),
            *self.instance.assertions,
            f'extern "C" SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::{kind}<{dimensions}>))',
            f"void {self.name}({', '.join(self._parameters + numbers)}) {{",
            *self.lines,
            "}",
        ]
        text = "\n".join([f'#line 1 "{function.name}"', function.source, "", *kernel])
        return _HEAD.format(more=_COMPLEX if "complex" in text else "") + text


def global_ids(dimensions: int) -> list[str]:
    return [f"candor::python::global_id<{dimensions}, {each}>()" for each in range(dimensions)]
