"""Unified shared memory, which kernels take as pointers."""

from .._errors import USMAllocationError
from ._ipc import IPCMemoryHandle, MemoryIPCDevice, SyclIPCCloseMemHandle, SyclIPCGetMemHandle, SyclIPCOpenMemHandle
from ._usm import MemoryUSMDevice, MemoryUSMHost, MemoryUSMShared, as_usm_memory
from ._usm import _Memory as _Memory  # Cython extensions import it from here.

__all__ = [
    "IPCMemoryHandle",
    "MemoryIPCDevice",
    "MemoryUSMDevice",
    "MemoryUSMHost",
    "MemoryUSMShared",
    "SyclIPCCloseMemHandle",
    "SyclIPCGetMemHandle",
    "SyclIPCOpenMemHandle",
    "USMAllocationError",
    "as_usm_memory",
]
