"""Where the elements of an array lie, and the dimensions that a loop over several arrays needs."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple, Self

from .._arrays import Order, c_strides, order_of
from ._elements import Element


class Layout(NamedTuple):
    element: Element
    itemsize: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes

    @classmethod
    def contiguous(cls, element: Element, itemsize: int, shape: Sequence[int]) -> Self:
        return cls(element, itemsize, tuple(shape), c_strides(shape, itemsize))

    @property
    def order(self) -> Order:
        return order_of(self.shape, self.strides, self.itemsize)

    @property
    def extent(self) -> tuple[int, int]:
        """The distance from the first element to the lowest one, and the bytes from there to the end of the highest."""
        if prod(self.shape) == 0:
            return 0, 0
        reaches = [stride * (size - 1) for size, stride in zip(self.shape, self.strides, strict=True)]
        return sum(min(reach, 0) for reach in reaches), sum(map(abs, reaches)) + self.itemsize

    def steps(self, shape: Sequence[int]) -> list[int]:
        """The strides in elements, after broadcasting to `shape`."""
        own = [
            0 if size == 1 else stride // self.itemsize for size, stride in zip(self.shape, self.strides, strict=True)
        ]
        return [0] * (len(shape) - len(own)) + own


class Dimension(NamedTuple):
    size: int
    steps: tuple[int, ...]  # one for each array


def dimensions_of(shape: Sequence[int], layouts: Iterable[Layout]) -> list[Dimension]:
    steps = [layout.steps(shape) for layout in layouts]
    return [Dimension(size, tuple(each[axis] for each in steps)) for axis, size in enumerate(shape)]


def merged(dimensions: Iterable[Dimension], arrays: int) -> list[Dimension]:
    """Joins neighbouring dimensions that all arrays pass through evenly. At least one dimension remains."""
    result: list[Dimension] = []
    for inner in dimensions:
        if inner.size == 1:
            continue
        if result and result[-1].steps == tuple(step * inner.size for step in inner.steps):
            result[-1] = Dimension(result[-1].size * inner.size, inner.steps)
        else:
            result.append(inner)
    return result or [Dimension(1, (0,) * arrays)]
