"""The C functions that dpctl's modules export in `__pyx_capi__`, between objects and the C interface's handles."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_char_p, c_size_t, c_void_p, py_object
from functools import partial
from typing import Any, cast

from . import _core
from ._sycl_device import SyclContext, SyclDevice, SyclPlatform
from ._sycl_event import SyclEvent
from ._sycl_queue import SyclQueue
from .compiler import SyclKernel, SyclKernelBundle
from .memory._usm import _Memory, as_usm_memory, view_at

__all__ = ["as_usm_memory", "make_kernel", "make_memory", "make_object"]  # The extension headers call these.

_new_capsule = ctypes.PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(("PyCapsule_New", ctypes.pythonapi))
_kept_alive: list[object] = []  # A capsule owns neither its function nor its name.


def _c_type(spelling: str) -> Any:
    return py_object if "Py" in spelling else {"size_t": c_size_t, "char const *": c_char_p}.get(spelling, c_void_p)


def _export(owner: type, name: str, result: str, parameters: list[str], function: Callable[..., object]) -> None:
    signature = f"{result}{'' if result.endswith('*') else ' '}({', '.join(parameters)})".encode()
    pointer = ctypes.PYFUNCTYPE(_c_type(result), *map(_c_type, parameters))(function)
    _kept_alive.append((signature, pointer))
    table = vars(sys.modules[owner.__module__]).setdefault("__pyx_capi__", {})
    table[name] = _new_capsule(ctypes.cast(pointer, c_void_p), signature, None)


def _export_object(kind: type[Any], make: Callable[..., object], *more: str) -> None:
    name = kind.__name__
    instance, handle = f"struct Py{name}Object *", f"DPCTL{name}Ref"
    _export(kind, f"{name}_Get{name.removeprefix('Sycl')}Ref", handle, [instance], kind.addressof_ref)
    _export(kind, f"{name}_Make", instance, [handle, *more], make)


def make_kernel(handle: int, name: bytes | None) -> SyclKernel:
    return SyclKernel(_core.Kernel._from_ref(handle), (name or b"default_name").decode())


def make_object(kind: type[Any], handle: int) -> object:
    return make_kernel(handle, None) if kind is SyclKernel else kind(kind._from_ref(handle))


def make_memory(address: int, nbytes: int, queue: int, owner: object) -> _Memory:
    return view_at(address, nbytes, SyclQueue(_core.Queue._from_ref(queue)), owner)


def export_all() -> None:
    # Cython asks each class that it imports for a table of methods. It reads none, since ours are inline.
    for owner in SyclContext, SyclDevice, SyclEvent, SyclPlatform, SyclQueue, _Memory:
        cast(Any, owner).__pyx_vtable__ = _new_capsule(id(_kept_alive), None, None)
    for kind in SyclContext, SyclDevice, SyclEvent, SyclQueue, SyclKernelBundle:
        _export_object(kind, partial(make_object, kind))
    _export_object(SyclKernel, make_kernel, "char const *")
    getters: list[tuple[str, str, Callable[[_Memory], int]]] = [
        ("UsmPointer", "DPCTLSyclUSMRef", lambda memory: memory._pointer),
        ("NumBytes", "size_t", len),
        ("ContextRef", "DPCTLSyclContextRef", lambda memory: memory.sycl_context.addressof_ref()),
        ("QueueRef", "DPCTLSyclQueueRef", lambda memory: memory.sycl_queue.addressof_ref()),
    ]
    for name, result, getter in getters:
        _export(_Memory, f"Memory_Get{name}", result, ["struct Py_MemoryObject *"], getter)
    _export(
        _Memory,
        "Memory_Make",
        "PyObject *",
        ["DPCTLSyclUSMRef", "size_t", "DPCTLSyclQueueRef", "PyObject *"],
        make_memory,
    )
