"""SYCL from Python.

`kernel`, `elementwise` and `reduction` make a callable of one C++ function. The rest is dpctl's interface.

Each exception is a CandorError, which tells what failed, on which device, at which of your lines, and what to do.
`doctor()` tells why a device is missing.
"""

from typing import TYPE_CHECKING, Any

from . import _c_functions, _callbacks, _core, _lifetime, _programs, compiler, memory, program, utils
from ._checks import checked, is_checking, set_checking
from ._doctor import DoctorReport, doctor
from ._dpctl_alias import install_as_dpctl
from ._errors import (
    CandorError,
    NativeError,
    SyclBufferError,
    SyclContextCreationError,
    SyclDeviceCreationError,
    SyclKernelArgumentError,
    SyclKernelInvalidRangeError,
    SyclKernelSubmitError,
    SyclQueueCreationError,
    SyclRuntimeError,
    SyclSubDeviceCreationError,
    SyclTypeError,
    SyclValueError,
)
from ._kernel_arguments import LocalAccessor, RawKernelArg, WorkGroupMemory
from ._sycl_device import SyclContext, SyclDevice, SyclPlatform
from ._sycl_device_factory import (
    get_composite_devices,
    get_devices,
    get_num_devices,
    get_platforms,
    has_accelerator_devices,
    has_cpu_devices,
    has_gpu_devices,
    lsplatform,
    select_accelerator_device,
    select_cpu_device,
    select_default_device,
    select_device_with_aspects,
    select_gpu_device,
)
from ._sycl_event import SyclEvent
from ._sycl_queue import SyclQueue
from ._sycl_queue_manager import get_device_cached_queue
from ._sycl_timer import SyclTimer
from .enum_types import (
    backend_type,
    device_type,
    event_status_type,
    fp_config,
    global_mem_cache_type,
    local_mem_type,
    memory_order,
    memory_scope,
    partition_property,
)

if TYPE_CHECKING:
    from .jit import Array, asarray, elementwise, empty, kernel, reduction, zeros

__all__ = [
    "Array",
    "CandorError",
    "DoctorReport",
    "LocalAccessor",
    "NativeError",
    "RawKernelArg",
    "SyclBufferError",
    "SyclContext",
    "SyclContextCreationError",
    "SyclDevice",
    "SyclDeviceCreationError",
    "SyclEvent",
    "SyclKernelArgumentError",
    "SyclKernelInvalidRangeError",
    "SyclKernelSubmitError",
    "SyclPlatform",
    "SyclQueue",
    "SyclQueueCreationError",
    "SyclRuntimeError",
    "SyclSubDeviceCreationError",
    "SyclTimer",
    "SyclTypeError",
    "SyclValueError",
    "WorkGroupMemory",
    "asarray",
    "backend_type",
    "checked",
    "compiler",
    "device_type",
    "doctor",
    "elementwise",
    "empty",
    "event_status_type",
    "fp_config",
    "get_composite_devices",
    "get_device_cached_queue",
    "get_devices",
    "get_include",
    "get_num_devices",
    "get_platforms",
    "global_mem_cache_type",
    "has_accelerator_devices",
    "has_cpu_devices",
    "has_gpu_devices",
    "install_as_dpctl",
    "is_checking",
    "kernel",
    "local_mem_type",
    "lsplatform",
    "memory",
    "memory_order",
    "memory_scope",
    "partition_property",
    "program",
    "reduction",
    "select_accelerator_device",
    "select_cpu_device",
    "select_default_device",
    "select_device_with_aspects",
    "select_gpu_device",
    "set_checking",
    "utils",
    "zeros",
]

__version__ = _core.version


def get_include() -> str:
    """The folder of the C and C++ headers."""
    return str(_programs.PREFIX / "include")


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Imports the short API at its first use, since NumPy takes longer to import than all the rest."""
        if name not in __all__:
            raise AttributeError(f"module 'candor' has no attribute {name!r}")
        from . import jit

        return globals().setdefault(name, getattr(jit, name))


_callbacks.register()
_c_functions.export_all()
_lifetime.register()
