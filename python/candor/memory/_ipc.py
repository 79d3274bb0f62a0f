"""dpctl's names for memory that processes share. No backend has it, so each says that."""

from typing import NoReturn

from .._errors import SyclRuntimeError, failure
from ._usm import MemoryUSMDevice


def _refuse(*args: object) -> NoReturn:
    """Raises: Candor cannot share memory between processes."""
    fix = "ask IPCMemoryHandle.is_available() first"
    raise failure(SyclRuntimeError, "Candor cannot share memory between processes", fix, code="not-supported")


class IPCMemoryHandle:
    """A handle for another process. None can be made."""

    def __init__(self, usm_memory: MemoryUSMDevice) -> None:
        _refuse()

    @staticmethod
    def is_available() -> bool:
        """False."""
        return False


class MemoryIPCDevice(MemoryUSMDevice):
    """Another process's memory. None can be opened."""

    def __init__(self, *args: object) -> None:
        _refuse()


SyclIPCGetMemHandle = SyclIPCOpenMemHandle = SyclIPCCloseMemHandle = _refuse
