"""A typed array in a device's memory."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import prod
from typing import Any, ClassVar, NoReturn, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import DTypeLike, NDArray

from .. import _core
from .._array_protocols import Reading, read_by_protocol
from .._arrays import CUDA, CUDA_MANAGED, HOST, ONEAPI, ROCM, Order
from .._errors import SyclBufferError, SyclTypeError, SyclValueError, as_size, class_of, failure
from .._sycl_device import SyclDevice
from .._sycl_queue import SyclQueue
from .._sycl_queue_manager import get_device_cached_queue
from ..memory._usm import MemoryUSMDevice, _Memory
from ._elements import BFLOAT16, Element, dtype_of, element_of, name_of, size_of
from ._layout import Layout

Device: TypeAlias = str | SyclDevice | SyclQueue | None

_BACKENDS = {CUDA: "cuda", CUDA_MANAGED: "cuda", ROCM: "hip"}
_queues: dict[object, SyclQueue] = {}


def queue_of(device: Device) -> SyclQueue:
    """The queue that the short API uses for a device."""
    if isinstance(device, SyclQueue):
        return device
    if device not in _queues:
        _queues[device] = get_device_cached_queue(SyclDevice(device))
    return _queues[device]


def queue_at(device_type: int, number: int) -> SyclQueue:
    """The queue for a device of DLPack."""
    return queue_of(f"{_BACKENDS[device_type]}:gpu:{number}" if device_type in _BACKENDS else "cpu")


class Array:
    """An array in a device's memory, from `asarray`, `empty` or `zeros`. It has no arithmetic: kernels do that.

    `numpy.asarray(a)` waits for the kernels that use it, and returns a copy. `torch.from_dlpack(a)` and
    `cupy.from_dlpack(a)` share its memory. Slices, `T` and `reshape` are views.
    """

    # This is an elementwise function. The package sets it, since those functions depend on this class.
    _copy_elements: ClassVar[Callable[..., object]]

    def __init__(self, base: Reading, first: int, layout: Layout, queue: SyclQueue) -> None:
        self._base, self._first, self._layout = base, first, layout
        self.queue = queue
        self.shape = layout.shape
        self.strides = layout.strides

    @property
    def dtype(self) -> np.dtype[Any]:
        """NumPy's type for its elements."""
        return dtype_of(self._layout.element)

    @property
    def device(self) -> SyclDevice:
        """The device that holds it."""
        return self.queue.sycl_device

    @property
    def ndim(self) -> int:
        """The number of its dimensions."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of its elements."""
        return prod(self.shape)

    @property
    def nbytes(self) -> int:
        """The bytes that its elements take."""
        return self.size * self._layout.itemsize

    @property
    def T(self) -> "Array":
        """A view with the dimensions reversed."""
        return self._view(0, self.shape[::-1], self.strides[::-1])

    def reshape(self, *shape: Any) -> "Array":
        """A view of a contiguous array in another shape."""
        if self._layout.order != Order.C:
            raise failure(SyclValueError, "only a contiguous array can be reshaped", "reshape a.copy()")
        model = self._model().reshape(*shape)
        return self._view(0, model.shape, model.strides)

    def copy(self) -> "Array":
        """A contiguous copy on the same device."""
        result = allocate(self.shape, self._layout.element, self.queue)
        result[...] = self
        return result

    def item(self) -> Any:
        """Its only element, as a Python number."""
        return np.asarray(self).item()

    def __getitem__(self, index: Any) -> "Array":
        parts = index if isinstance(index, tuple) else (index,)
        for part in parts:
            if isinstance(part, bool) or not (
                part is None or part is ... or isinstance(part, int | np.integer | slice)
            ):
                raise failure(SyclTypeError, f"an index is {class_of(part)}", "use integers and slices, or a kernel")
        whole = self._model()
        part = whole[parts if any(each is ... for each in parts) else (*parts, ...)]
        return self._view(part.ctypes.data - whole.ctypes.data, part.shape, part.strides)

    def __setitem__(self, index: Any, value: Any) -> None:
        Array._copy_elements(_converted(value, self._layout.element, self.queue), out=self[index])

    def __len__(self) -> int:
        return len(self._model())

    def __float__(self) -> float:
        return float(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __bool__(self) -> bool:
        return bool(np.asarray(self))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise failure(SyclValueError, "NumPy can only have a copy of a candor.Array", "leave out copy=False")
        lowest, nbytes = self._layout.extent
        contents = np.empty(nbytes, "u1")
        if isinstance(self._base.owner, _Memory):
            self._base.owner._prepare_access(by_gpu_library=False)
        self.queue.memcpy(contents, self._bytes(), nbytes)
        array = np.ndarray(self.shape, self.dtype, contents.data, -lowest, self.strides)
        return np.asarray(array, dtype, order="C")

    def __dlpack_device__(self) -> tuple[int, int]:
        owner = self._base.owner
        return owner.__dlpack_device__() if isinstance(owner, _Memory) else self._base[5:7]

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Lends its memory to another library, once the kernels that use it have finished."""
        place, element = self.__dlpack_device__(), self._layout.element
        if dl_device is not None and tuple(dl_device) == (HOST, 0) != place and copy is not False:
            return np.asarray(self).__dlpack__(max_version=max_version)
        if place[0] == ONEAPI or dl_device not in (None, place):
            self._refuse_export(f"it is on {self.device._id}")
        if not isinstance(element, str) or not self._base.writable:
            self._refuse_export("it has records" if self._base.writable else "it is read-only")
        # PyTorch ends the process at a negative stride.
        if not copy and any(stride < 0 for stride in self.strides):
            self._refuse_export("it has a negative stride")
        array = self.copy() if copy else self
        array._prepare_export()
        steps = [stride // array._layout.itemsize for stride in array.strides]
        return _core.tensor_at(array._first, element, array.shape, steps, array, *place).__dlpack__(
            max_version=max_version
        )

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self.__dlpack_device__()[0] != CUDA:
            raise AttributeError("__cuda_array_interface__")
        self._prepare_export()
        layout = {"shape": self.shape, "strides": self.strides, "typestr": self.dtype.str, "descr": self.dtype.descr}
        return {**layout, "data": (self._first if self.size else 0, not self._base.writable), "version": 3}

    def __reduce__(self) -> tuple[object, ...]:
        return asarray, (np.asarray(self), self.device)

    def __repr__(self) -> str:
        return f"<candor.Array of {name_of(self._layout.element)} with shape {self.shape} on {self.device._id}>"

    @cached_property
    def _reading(self) -> Reading:
        """The native module reads an array by this."""
        element, itemsize, shape, strides = self._layout
        return self._base._replace(
            address=self._first,
            nbytes=self.nbytes,
            element=element if isinstance(element, str) else f"V{itemsize}",
            order=self._layout.order.value,
            shape=shape,
            strides=strides,
        )

    def _view(self, offset: int, shape: tuple[int, ...], strides: tuple[int, ...]) -> "Array":
        return Array(self._base, self._first + offset, self._layout._replace(shape=shape, strides=strides), self.queue)

    def _bytes(self) -> "Array":
        lowest, nbytes = self._layout.extent
        return Array(self._base, self._first + lowest, Layout.contiguous("u1", 1, (nbytes,)), self.queue)

    def _model(self) -> NDArray[Any]:
        """A NumPy array of the same layout, for NumPy to compute views with. Its elements must not be read."""
        return as_strided(np.empty(1, f"V{self._layout.itemsize}"), self.shape, self.strides)

    def _prepare_export(self) -> None:
        if isinstance(owner := self._base.owner, _Memory):
            owner._prepare_access(by_gpu_library=self.__dlpack_device__()[0] in (CUDA, ROCM))
        else:
            self.queue.wait()

    def _refuse_export(self, reason: str) -> NoReturn:
        raise failure(SyclBufferError, f"DLPack cannot share the array: {reason}", "use a.copy() or numpy.asarray(a)")


def allocate(shape: Sequence[int], element: Element, queue: SyclQueue) -> Array:
    layout = Layout.contiguous(element, size_of(element), shape)
    memory = MemoryUSMDevice(max(layout.extent[1], 1), queue)
    base = Reading(memory._pointer, memory.nbytes, "", True, Order.C.value, ONEAPI, 0, memory, (), ())
    return Array(base, memory._pointer, layout, queue)


def adopt(source: Any) -> Array | NDArray[Any]:
    """Views the memory of another library's array. Host memory becomes a NumPy array, unless it holds bfloat16."""
    is_numpys = isinstance(source, np.ndarray | np.generic)
    base = None if is_numpys else read_by_protocol(source)
    if base is None:
        return np.asarray(memoryview(source) if isinstance(source, bytes) else source)
    if base.device_type == HOST and base.element != BFLOAT16:
        return np.from_dlpack(source) if hasattr(source, "__dlpack__") else np.asarray(source)
    dtype = getattr(source, "dtype", None)
    plain = base.element or "u1"
    element = plain if plain == BFLOAT16 else element_of(dtype if getattr(dtype, "fields", None) else np.dtype(plain))
    layout = Layout(element, size_of(element), base.shape, base.strides)
    if isinstance(base.owner, _Memory):
        return Array(base, base.address - layout.extent[0], layout, base.owner.sycl_queue)
    return Array(base, base.address, layout, queue_at(base.device_type, base.device_number))


def _upload(source: NDArray[Any], queue: SyclQueue) -> Array:
    result = allocate(source.shape, element_of(source.dtype), queue)
    queue.memcpy(result._bytes(), np.ascontiguousarray(source).reshape(-1).view("u1"), source.nbytes)
    return result


def _converted(source: Any, element: Element | None, queue: SyclQueue | None) -> Array:
    if not isinstance(source, Array | list | tuple | int | float | complex):
        source = adopt(source)
    if isinstance(source, Array) and (element is None or element == source._layout.element):
        is_in_place = source._base.device_type != HOST and (queue is None or queue.sycl_device == source.device)
        if is_in_place and queue in (None, source.queue):
            return source
        if is_in_place and queue:
            source.queue.wait()
            return Array(source._base, source._first, source._layout, queue)
        queue = queue or queue_of(None)
    queue = queue or (source.queue if isinstance(source, Array) else queue_of(None))
    return _upload(np.asarray(source, None if element is None else dtype_of(element)), queue)


def _element(dtype: DTypeLike) -> Element:
    return BFLOAT16 if str(dtype) == "bfloat16" else element_of(np.dtype(dtype))


def asarray(source: Any, device: Device = None, dtype: DTypeLike | None = None) -> Array:
    """An Array with the contents of a list, or of an array of NumPy, PyTorch, CuPy or any library with DLPack.

    Host memory is copied. An array that is on the device already, with that dtype, is shared. `device` is a filter
    string such as "cuda", a SyclDevice or a SyclQueue; by default it is the array's own GPU, or the default device.
    """
    return _converted(source, None if dtype is None else _element(dtype), None if device is None else queue_of(device))


def empty(shape: int | Sequence[int], dtype: DTypeLike = float, device: Device = None) -> Array:
    """An Array whose elements have no values yet."""
    sizes = [as_size("shape", size) for size in (shape if isinstance(shape, Sequence) else [shape])]
    return allocate(sizes, _element(dtype), queue_of(device))


def zeros(shape: int | Sequence[int], dtype: DTypeLike = float, device: Device = None) -> Array:
    """An Array of zeros."""
    result = empty(shape, dtype, device)
    result.queue.memset_async(result._base.owner, 0)
    return result
