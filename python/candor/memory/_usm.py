"""Unified shared memory."""

from typing import Any, ClassVar

from .. import _core
from .._arrays import CUDA, HOST, ONEAPI, ROCM
from .._errors import (
    NotABufferError,
    SyclBufferError,
    SyclValueError,
    USMAllocationError,
    as_size,
    class_of,
    failure,
    raised_as,
    require,
    wrong_choice,
    wrong_type,
)
from .._sycl_device import SyclContext, SyclDevice
from .._sycl_queue import SyclQueue
from .._sycl_queue_manager import get_device_cached_queue
from ..enum_types import backend_type
from ._interface import KINDS, UsmInterface

_GPU_PLACES = {backend_type.cuda: CUDA, backend_type.hip: ROCM}


class _Memory(_core.Memory):
    """Bytes of USM, which are freed once neither Python nor a command uses them."""

    _kind: ClassVar[str]

    def __init__(self, other: Any, queue: SyclQueue | None = None, *, alignment: int = 0, copy: bool = False) -> None:
        self._reference: object = None
        if not hasattr(other, "__sycl_usm_array_interface__"):
            if not hasattr(other, "__index__"):
                raise wrong_type("other", other, "a size in bytes, or have __sycl_usm_array_interface__")
            self._allocate(other, alignment, queue or get_device_cached_queue(SyclDevice()))
            return
        source = UsmInterface.of(other)
        kind = KINDS[_core.pointer_kind(source.address, source.queue.sycl_context)]
        if kind == self._kind:
            self._view(source.address, source.nbytes, source.queue, other)
        elif copy:
            self._allocate(source.nbytes, alignment, queue or source.queue)
            self.copy_from_device(other)
        else:
            raise failure(SyclValueError, f"{kind} memory cannot be viewed as {self._kind} memory", "pass copy=True")

    def _allocate(self, nbytes: int, alignment: int, queue: SyclQueue) -> None:
        require("queue", queue, SyclQueue)
        sizes = as_size("size", nbytes, 1), as_size("alignment", alignment)
        with raised_as(USMAllocationError):
            super().__init__(queue, KINDS.index(self._kind), *sizes)
        self._queue = queue

    def _view(self, address: int, nbytes: int, queue: SyclQueue, owner: object) -> None:
        super().__init__(queue, address, nbytes)
        if nbytes and KINDS[_core.pointer_kind(address + nbytes - 1, queue.sycl_context)] != self._kind:
            raise failure(
                SyclValueError, f"{nbytes} bytes from {address:#x} leave their allocation", code="outside-allocation"
            )
        self._queue, self._reference = queue, owner

    @property
    def size(self) -> int:
        """The same as `nbytes`."""
        return self.nbytes

    @property
    def sycl_queue(self) -> SyclQueue:
        """The queue that it was made with, which runs its copies."""
        return self._queue

    @property
    def sycl_context(self) -> SyclContext:
        """The context of its queue."""
        return self._queue.sycl_context

    _context = sycl_context

    @property
    def sycl_device(self) -> SyclDevice:
        """The device of its queue."""
        return self._queue.sycl_device

    @property
    def reference_obj(self) -> object:
        """The foreign object that owns the memory, if this is a view of one."""
        return self._reference.reference_obj if isinstance(self._reference, _Memory) else self._reference

    def get_usm_type(self, syclobj: SyclQueue | SyclContext | None = None) -> str:
        """Its kind, "device", "shared" or "host"; or "unknown" for a queue or a context that it is foreign to."""
        context = syclobj.sycl_context if isinstance(syclobj, SyclQueue) else syclobj
        if context is not None and not isinstance(context, SyclContext):
            raise wrong_type("syclobj", syclobj, "a SyclQueue, a SyclContext or None")
        return KINDS[_core.pointer_kind(self._pointer, context or self.sycl_context)]

    def get_usm_type_enum(self, syclobj: SyclQueue | SyclContext | None = None) -> int:
        """The same as a DPCTLSyclUSMType."""
        return ("unknown", "device", "shared", "host").index(self.get_usm_type(syclobj))

    def copy_to_host(self, obj: Any = None) -> Any:
        """Copies it into a buffer, or else into a new NumPy array of bytes, and returns that."""
        if obj is None:
            import numpy

            obj = numpy.empty(self.nbytes, "u1")
        self._prepare_access(by_gpu_library=False)
        self._queue.memcpy(obj, self, self.nbytes)
        return obj

    def copy_from_host(self, obj: Any) -> None:
        """Copies all of a buffer to its start."""
        try:
            nbytes = memoryview(obj).nbytes
        except TypeError:
            raise wrong_type("obj", obj, "a buffer, such as bytes or a NumPy array") from None
        self._prepare_access(by_gpu_library=False)
        self._queue.memcpy(self, obj, nbytes)

    def copy_from_device(self, sycl_usm_ary: Any) -> None:
        """Copies all of an object that has `__sycl_usm_array_interface__` to its start."""
        source = as_usm_memory(sycl_usm_ary)
        if source.sycl_device.sycl_platform != self.sycl_device.sycl_platform:
            return self.copy_from_host(source.tobytes())
        source._prepare_access(by_gpu_library=False)
        self._prepare_access(by_gpu_library=False)
        self._queue.memcpy(self, source, source.nbytes)

    def memset(self, val: int = 0) -> None:
        """Sets each byte."""
        self._prepare_access(by_gpu_library=False)
        self._queue.memset(self, val)

    def tobytes(self) -> bytes:
        """A copy of its contents."""
        return bytes(self.copy_to_host(bytearray(self.nbytes)))

    __bytes__ = tobytes

    @property
    def __sycl_usm_array_interface__(self) -> dict[str, Any]:
        layout = {"shape": (self.nbytes,), "strides": None, "typestr": "|u1"}
        return {"data": (self._pointer, False), **layout, "version": 1, "syclobj": self._queue}

    def _is_on_host(self) -> bool:
        host_can_read_device_memory = (
            self._queue.backend == backend_type.cpu and self.sycl_device.has_aspect_usm_system_allocations
        )
        return self._kind != "device" or host_can_read_device_memory

    def _before_host_access(self) -> None:
        """The buffer protocol calls this. It refuses device memory, and waits for the commands that use any other."""
        if self._kind == "device":
            fix = "use copy_to_host, DLPack, or MemoryUSMShared"
            raise failure(NotABufferError, "device memory is no buffer that the host may read", fix)
        self._prepare_access(by_gpu_library=False)

    def __dlpack_device__(self) -> tuple[int, int]:
        device = SyclDevice(self._device)
        if device.backend in _GPU_PLACES and self._kind != "host":
            return _GPU_PLACES[device.backend], int(device._id.partition(":")[2])
        return (HOST, 0) if self._is_on_host() else (ONEAPI, device.get_device_id())

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Lends its bytes to another library, once the commands that use them have finished."""
        own = self.__dlpack_device__()
        place = own if dl_device is None else (int(dl_device[0]), dl_device[1])
        must_move = place == (HOST, 0) and not self._is_on_host()
        if place not in (own, (HOST, 0)) or (must_move and copy is False):
            raise failure(SyclBufferError, f"the memory is on DLPack's device {own}, and is asked for on {place}")
        if place[0] == ONEAPI:
            # DLPack defines that device by DPC++'s numbering and default context, and neither is Candor's.
            message = f"device memory of {self.sycl_device._id} is in Candor's context, which no other library has"
            raise failure(SyclBufferError, message, 'use MemoryUSMShared, or ask for a copy with device="cpu"')
        exported = self
        if copy or must_move:
            exported = (MemoryUSMHost if must_move else type(self))(self.nbytes, self._queue)
            exported.copy_from_device(self)
        with raised_as(SyclBufferError):
            exported._prepare_access(by_gpu_library=place[0] in (CUDA, ROCM))
        capsule = _core.tensor_at(exported._pointer, "u1", [self.nbytes], [1], exported, *place).__dlpack__(
            max_version=max_version
        )
        if exported is not self:
            _core.mark_as_copy(capsule)
        return capsule

    def __len__(self) -> int:
        return self.nbytes

    def __sizeof__(self) -> int:
        return self.nbytes

    def __reduce__(self) -> tuple[object, ...]:
        return _from_bytes, (self.tobytes(), self._kind)

    def __repr__(self) -> str:
        return f"<candor USM-{self._kind} allocation of {self.nbytes} bytes at {self._pointer:#x}>"


class MemoryUSMShared(_Memory):
    """Memory that moves between the host and the device by itself.

    `other` is a size in bytes, or an object with `__sycl_usm_array_interface__` to view. With `copy`, one of another
    kind is copied. `queue` is the default device's unless it is given.

    NumPy takes it as a buffer, and PyTorch and CuPy through DLPack. Handing it out waits for the commands that use it.
    """

    _kind = "shared"


class MemoryUSMHost(_Memory):
    """Host memory that the device can reach. The arguments are those of MemoryUSMShared."""

    _kind = "host"


class MemoryUSMDevice(_Memory):
    """Memory of the device, which the host reaches only by copies. The arguments are those of MemoryUSMShared."""

    _kind = "device"


_CLASSES = {kind._kind: kind for kind in (MemoryUSMShared, MemoryUSMHost, MemoryUSMDevice)}


def _from_bytes(contents: bytes, kind: str) -> _Memory:
    """Restores pickled memory. Stored pickles refer to this function by its module and name, so both must stay."""
    if kind not in _CLASSES:
        raise wrong_choice("kind", kind, _CLASSES)
    memory = _CLASSES[kind](len(contents))
    memory.copy_from_host(contents)
    return memory


def view_at(address: int, nbytes: int, queue: SyclQueue, owner: object) -> _Memory:
    kind = _CLASSES.get(KINDS[_core.pointer_kind(address, queue.sycl_context)], MemoryUSMDevice)
    view = kind.__new__(kind)
    view._view(address, nbytes, queue, owner)
    return view


def as_usm_memory(obj: Any) -> _Memory:
    """A view of an object that has `__sycl_usm_array_interface__`, in the class for its kind of memory."""
    if not hasattr(obj, "__sycl_usm_array_interface__"):
        raise failure(SyclValueError, f"{class_of(obj)} has no __sycl_usm_array_interface__")
    source = UsmInterface.of(obj)
    return view_at(source.address, source.nbytes, source.queue, obj)
