"""What the short API needs of each library's arrays. It imports neither CuPy nor PyTorch."""

import ctypes
import sys
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from .. import _core
from .._arrays import CUDA, HOST, ROCM, Family, family_of
from .._errors import SyclTypeError, SyclValueError, class_of, failure
from .._sycl_queue import SyclQueue
from ._array import Array, adopt, allocate, queue_at, queue_of
from ._elements import Element, dtype_of, element_of, name_of
from ._layout import Layout


class Library:
    """NumPy, and the base of the others."""

    def key(self, array: Any) -> Hashable:
        """All that a launch depends on, besides the array's address. This runs at each call, so it must be quick."""
        return array.dtype, array.shape, array.strides

    def layout(self, array: Any) -> Layout:
        return Layout(element_of(array.dtype), array.itemsize, array.shape, array.strides)

    def address(self, array: Any) -> int:
        return int(array.__array_interface__["data"][0])

    def queue(self, array: Any) -> SyclQueue | None:
        """None means host memory, which the program may use as soon as a call returns."""
        return None

    def empty(self, shape: Sequence[int], element: Element, like: Any) -> Any:
        return np.empty(shape, dtype_of(element))


class _CuPy(Library):
    def key(self, array: Any) -> Hashable:
        return array.dtype, array.shape, array.strides, array.data.device_id

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def queue(self, array: Any) -> SyclQueue:
        return queue_at(ROCM if sys.modules["cupy"].cuda.runtime.is_hip else CUDA, array.data.device_id)

    def empty(self, shape: Sequence[int], element: Element, like: Any) -> Any:
        cupy = sys.modules["cupy"]
        if cupy.cuda.runtime.getDevice() == like.data.device_id:
            return cupy.ndarray(shape, element)
        with like.device:
            return cupy.ndarray(shape, element)


class _Torch(Library):
    def key(self, array: Any) -> Hashable:
        return array.dtype, array.shape, array.stride(), array.device

    def layout(self, array: Any) -> Layout:
        size = array.element_size()
        return Layout(element_of(array.dtype), size, tuple(array.shape), tuple(size * step for step in array.stride()))

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def queue(self, array: Any) -> SyclQueue | None:
        return (
            queue_at(ROCM if sys.modules["torch"].version.hip else CUDA, array.get_device()) if array.is_cuda else None
        )

    def empty(self, shape: Sequence[int], element: Element, like: Any) -> Any:
        return like.new_empty(shape, dtype=getattr(sys.modules["torch"], name_of(element)))


class _Candor(Library):
    def key(self, array: Array) -> Hashable:
        return array._layout, array.queue, array._base.device_type

    def layout(self, array: Array) -> Layout:
        return array._layout

    def address(self, array: Array) -> int:
        return array._first

    def queue(self, array: Array) -> SyclQueue | None:
        return None if array._base.device_type == HOST else array.queue

    def empty(self, shape: Sequence[int], element: Element, like: Array) -> Array:
        return allocate(shape, element, like.queue)


NUMPY = Library()
_BY_FAMILY: dict[int, Library] = {Family.NUMPY: NUMPY, Family.CUPY: _CuPy(), Family.TORCH: _Torch()}
_VALUES = (
    int,
    float,
    complex,
    tuple,
    list,
    type(None),
    np.generic,
    ctypes._SimpleCData,
    ctypes.Structure,
    _core.Argument,
)

# The library of each class that has been seen. It is None for values, which are no arrays.
LIBRARIES: dict[type, Library | None] = {Array: _Candor()}


def as_known(argument: Any) -> Any:
    """Returns the argument, or a view of its memory, so that LIBRARIES has its class."""
    kind = type(argument)
    if isinstance(argument, _VALUES) or family_of(kind) in _BY_FAMILY:
        LIBRARIES[kind] = _BY_FAMILY.get(family_of(kind))
        return argument
    view = adopt(argument)
    if isinstance(view, np.ndarray) and view.dtype.kind in "OU":
        raise failure(SyclTypeError, f"an argument is {class_of(argument)}", "pass arrays and numbers")
    return view if isinstance(view, Array) else as_known(view)


def read_arguments(given: Sequence[Any]) -> tuple[list[Any], tuple[Hashable, ...]]:
    """Returns the arguments as objects of known classes, and all that their launch depends on."""
    arguments, keys = list(given), list[Any]()
    for position, argument in enumerate(given):
        if (kind := type(argument)) not in LIBRARIES:
            argument = arguments[position] = as_known(argument)
            kind = type(argument)
        library = LIBRARIES[kind]
        keys.append((kind, library.key(argument)) if library else argument.dtype if kind is np.void else kind)
    return arguments, tuple(keys)


def library_of(array: Any) -> Library:
    return LIBRARIES[type(array)] or NUMPY


def is_array(argument: Any) -> bool:
    return LIBRARIES[type(argument)] is not None


def common_queue(arrays: Sequence[Any]) -> tuple[SyclQueue, bool]:
    """The queue of the device that holds the arrays, and whether a call has to wait since some are in host memory."""
    queues = [library_of(array).queue(array) for array in arrays]
    chosen = next(filter(None, queues), None) or queue_of("cpu" if arrays else None)
    for array, queue in zip(arrays, queues, strict=True):
        if queue != chosen and (queue or not chosen.sycl_device.is_cpu):
            place = (
                f"on {'another queue of ' * (queue.sycl_device == chosen.sycl_device)}{queue.sycl_device._id}"
                if queue
                else "in host memory"
            )
            message = f"{class_of(array)} is {place}, and another argument is on {chosen.sycl_device._id}"
            raise failure(SyclValueError, message, "bring them together with candor.asarray(array, other.queue)")
    return chosen, None in queues or not arrays
