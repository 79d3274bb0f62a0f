"""SYCL from Python, with dpctl's interface: `import candor as dpctl`.

Each exception is a CandorError, which tells what failed, on which device, at which of your lines, and what to do.
`doctor()` tells why a device is missing.
"""

import atexit
import sys

from . import _c_functions, _callbacks, _core, _programs, compiler, memory, program, utils
from ._doctor import DoctorReport, doctor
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

__all__ = [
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
    "backend_type",
    "compiler",
    "device_type",
    "doctor",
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
    "local_mem_type",
    "lsplatform",
    "memory",
    "memory_order",
    "memory_scope",
    "partition_property",
    "program",
    "select_accelerator_device",
    "select_cpu_device",
    "select_default_device",
    "select_device_with_aspects",
    "select_gpu_device",
    "utils",
]

__version__ = _core.version


def get_include() -> str:
    """The folder of the C and C++ headers."""
    return str(_programs.PREFIX / "include")


@atexit.register
def _finish_commands() -> None:
    """Waits for running commands, which use Python's objects and may still fail. It does not wait after Ctrl-C."""
    if not isinstance(getattr(sys, "last_value", None), KeyboardInterrupt):
        _core.wait_for_all()


_callbacks.register()
_c_functions.export_all()
