"""Reads other libraries' arrays for the native module. It imports none of those libraries."""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from math import prod
from typing import Any

from . import _core
from ._errors import SyclTypeError, failure

# DLPack's devices.
HOST, CUDA, ROCM, CUDA_MANAGED, ONEAPI = 1, 2, 10, 13, 14

# A native stream, and the object that keeps it from being destroyed.
Streams = tuple[tuple[int, object], ...]

# Address, bytes, element, writable, contiguous, DLPack's device and its number, owner, streams. A plain tuple, since
# one is made for each array of each launch.
Reading = tuple[int, int, str, bool, bool, int, int, object, Streams]
Reader = Callable[[Any], Reading | None]

_DEFAULT_STREAM: Streams = ((0, None),)
_TORCH_ELEMENTS = {"bool": "b1", "bfloat16": "V2"} | {
    f"{name}{8 * size}": f"{name[0]}{size}" for name in ("int", "uint", "float", "complex") for size in (1, 2, 4, 8, 16)
}


def reader_for(kind: type) -> Reader | bool:
    """Called once for each type. A bool stands for the buffer protocol, and tells whether it is NumPy's array."""
    ancestors = {f"{base.__module__.partition('.')[0]}.{base.__name__}" for base in kind.__mro__}
    if "cupy.ndarray" in ancestors:
        return _cupy_reader(sys.modules["cupy"])
    if "torch.Tensor" in ancestors:
        return _torch_reader(sys.modules["torch"])
    if "numpy.ndarray" in ancestors:
        return True
    return read_by_interfaces if hasattr(kind, "__dlpack__") else False


def current_streams(device: int) -> Streams:
    """Where the GPU libraries of this process put their work."""
    streams: list[tuple[int, object]] = []
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        streams.append((torch.cuda.current_stream(device).cuda_stream, None))
    if cupy := sys.modules.get("cupy"):
        stream = cupy.cuda.get_current_stream(device)
        streams.append((stream.ptr, stream))
    return tuple(streams) or _DEFAULT_STREAM


@cache
def _numpy_element(dtype: Any) -> str:
    return f"{dtype.kind}{dtype.itemsize}"


@cache
def _torch_element(dtype: Any) -> str:
    return _TORCH_ELEMENTS.get(str(dtype).removeprefix("torch."), f"V{dtype.itemsize}")


# These two ask the array itself. DLPack would cost several times the launch, and order the streams in one direction.


def _cupy_reader(cupy: Any) -> Reader:
    place = ROCM if cupy.cuda.runtime.is_hip else CUDA
    current_stream = cupy.cuda.get_current_stream

    def read(array: Any) -> Reading:
        data = array.data
        device = data.device_id
        stream = current_stream(device)
        element, dense = _numpy_element(array.dtype), array._c_contiguous or array._f_contiguous
        return data.ptr, array.nbytes, element, True, dense, place, device, array, ((stream.ptr, stream),)

    return read


def _torch_reader(torch: Any) -> Reader:
    place = ROCM if torch.version.hip else CUDA

    def read(tensor: Any) -> Reading | None:
        if tensor.layout is not torch.strided or tensor.is_conj() or tensor.is_neg():
            problem = "the tensor needs to_dense(), resolve_conj() or resolve_neg() first"
            raise failure(SyclTypeError, problem, code="bad-argument")
        if not tensor.is_cuda:
            return read_by_interfaces(tensor.detach())
        device = tensor.get_device()
        element, dense = _torch_element(tensor.dtype), tensor.is_contiguous()
        streams = ((torch._C._cuda_getCurrentRawStream(device), None),)
        return tensor.data_ptr(), tensor.nbytes, element, True, dense, place, device, tensor, streams

    return read


def is_dense(shape: Sequence[int], strides: Sequence[int] | None, step: int) -> bool:
    """Whether the elements follow one another, in C's order or in Fortran's."""
    if strides is None or prod(shape) == 0:
        return True
    axes = [(size, stride) for size, stride in zip(shape, strides, strict=True) if size != 1]
    return any(
        all(stride == step * prod(size for size, _ in order[:at]) for at, (_, stride) in enumerate(order))
        for order in (axes, axes[::-1])
    )


def _read_dlpack(array: Any) -> Reading:
    place, device = map(int, array.__dlpack_device__())
    # The producer orders the default stream after its own work, and the kernel runs there.
    stream = {CUDA: 1, CUDA_MANAGED: 1, ROCM: 0}.get(place)
    capsule = array.__dlpack__() if stream is None else array.__dlpack__(stream=stream)
    address, size, element, shape, strides, owner = _core.read_capsule(capsule)
    streams = () if stream is None else _DEFAULT_STREAM
    return address, size, element, True, is_dense(shape, strides, 1), place, device, owner, streams


def read_by_interfaces(array: Any) -> Reading | None:
    if hasattr(array, "__sycl_usm_array_interface__"):
        from .memory._interface import UsmInterface
        from .memory._usm import as_usm_memory

        layout, memory = UsmInterface.of(array), as_usm_memory(array)
        element = "" if layout.element == "u1" else layout.element
        return memory._pointer, memory.nbytes, element, True, layout.is_dense, ONEAPI, 0, memory, ()
    return _read_dlpack(array) if hasattr(array, "__dlpack__") else None
