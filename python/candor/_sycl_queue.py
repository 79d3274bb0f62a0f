"""Queues."""

from collections.abc import Sequence
from functools import cached_property, partial

from . import _core
from ._errors import (
    SyclKernelSubmitError,
    SyclQueueCreationError,
    SyclTypeError,
    as_size,
    failure,
    raised_as,
    require,
    wrong_choice,
)
from ._info import from_capsule
from ._kernel_arguments import item_size, kernel_arg_type
from ._sycl_device import SyclContext, SyclDevice
from ._sycl_event import SyclEvent
from .enum_types import backend_type

__all__ = ["SyclKernelSubmitError", "SyclQueue", "kernel_arg_type"]

Events = Sequence[SyclEvent] | None

_PROPERTIES = {"default": 0, "enable_profiling": 1, "in_order": 2}


def _property_bits(given: object) -> int:
    bits = 0
    for each in given if isinstance(given, list | tuple) else [given]:
        value = _PROPERTIES.get(each.strip().lower()) if isinstance(each, str) else each
        if not isinstance(value, int) or not 0 <= value <= 3:
            raise wrong_choice("property", each, _PROPERTIES)
        bits |= value
    return bits


def _native_queue(args: tuple[object, ...], bits: int) -> _core.Queue:
    match args:
        case [_core.Queue() as queue]:
            return queue
        case [SyclContext() as context, SyclDevice() as device]:
            pass
        case [] | [str() | SyclDevice() | None]:
            device = SyclDevice(*args)
            context = SyclContext(device)
        case _:
            if len(args) == 1 and (held := from_capsule(_core.Queue, args[0])):
                return held
            given = ", ".join(type(arg).__name__ for arg in args)
            fix = "pass nothing, a filter string, a SyclDevice, a SyclQueue, or a SyclContext and a SyclDevice"
            raise failure(SyclTypeError, f"a SyclQueue cannot be made from ({given})", fix)
    return _core.Queue._create(
        context, device, bits & _PROPERTIES["in_order"] != 0, bits & _PROPERTIES["enable_profiling"] != 0
    )


class SyclQueue(_core.Queue):
    """Where commands for one device go. Each command starts after those that the queue was given before it.

    It is made from nothing, a filter string, a SyclDevice, or a SyclContext and a SyclDevice; or it is a copy of a
    SyclQueue. `property` is "in_order", "enable_profiling", or a list of them.

    The copies and fills take USM, buffers, and the arrays of NumPy, PyTorch and CuPy.

    Raises SyclQueueCreationError, with the reason, if there is no such device.
    """

    __name__ = "SyclQueue"

    def __init__(self, *args: object, property: str | int | Sequence[str | int] = 0) -> None:
        bits = _property_bits(property)
        with raised_as(SyclQueueCreationError):
            super().__init__(_native_queue(args, bits))

    @cached_property
    def sycl_device(self) -> SyclDevice:
        """Its device."""
        return SyclDevice(self._device())

    @cached_property
    def sycl_context(self) -> SyclContext:
        """Its context."""
        return SyclContext(self._context())

    def get_sycl_device(self) -> SyclDevice:
        """The same as `sycl_device`."""
        return self.sycl_device

    def get_sycl_context(self) -> SyclContext:
        """The same as `sycl_context`."""
        return self.sycl_context

    @property
    def backend(self) -> backend_type:
        """The backend of its device."""
        return self.sycl_device.backend

    @property
    def name(self) -> str:
        """The name of its device."""
        return self.sycl_device.name

    @property
    def driver_version(self) -> str:
        """The version of its device's driver."""
        return self.sycl_device.driver_version

    def print_device_info(self) -> None:
        """Prints its device's name, driver, vendor and filter string."""
        self.sycl_device.print_device_info()

    def memcpy_async(self, dest: object, src: object, count: int, dEvents: Events = None) -> SyclEvent:
        """Copies `count` bytes, after `dEvents`. Both ends stay alive until it is done."""
        return self._copy(dest, src, as_size("count", count), dEvents)

    def memcpy(self, dest: object, src: object, count: int) -> None:
        """Copies `count` bytes, and waits."""
        self.memcpy_async(dest, src, count).wait()

    def copy_async(self, dest: object, src: object, count: int, dEvents: Events = None, dtype: str = "u1") -> SyclEvent:
        """Copies `count` elements of a dtype such as "f4", after `dEvents`."""
        return self.memcpy_async(dest, src, as_size("count", count) * item_size(dtype), dEvents)

    def copy(self, dest: object, src: object, count: int, dtype: str = "u1") -> None:
        """Copies `count` elements of a dtype such as "f4", and waits."""
        self.copy_async(dest, src, count, dtype=dtype).wait()

    def memset_async(self, mem: object, val: int, count: int = 0, dEvents: Events = None) -> SyclEvent:
        """Sets the first `count` bytes, or all if that is 0, to the low byte of `val`."""
        return self._fill(mem, as_size("val", val, -(1 << 63)) & 0xFF, as_size("count", count), dEvents)

    def memset(self, mem: object, val: int, count: int = 0) -> None:
        """The same as `memset_async`, and waits."""
        self.memset_async(mem, val, count).wait()

    def prefetch(self, mem: object, count: int = 0) -> None:
        """Moves the first `count` bytes of shared memory, or all if that is 0, to the device."""
        self._prefetch(mem, as_size("count", count)).wait()

    def mem_advise(self, mem: object, count: int, advice: int) -> None:
        """Passes on advice about memory. No device defines any."""
        require("advice", advice, int)
        self._advise(mem, as_size("count", count), advice).wait()

    def submit_barrier(self, dependent_events: Events = None) -> SyclEvent:
        """A command that ends once the earlier ones and `dependent_events` have."""
        return self._barrier(dependent_events, None)

    def _submit_keep_args_alive(self, args: object, dEvents: Events) -> SyclEvent:
        """Holds `args` until `dEvents` are complete."""
        return self._barrier(dEvents, args)

    def _properties(self) -> list[str]:
        return ["in_order"] * self.is_in_order + ["enable_profiling"] * self.has_enable_profiling

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle gives a new queue with the same properties, in the device's default context."""
        return partial(SyclQueue, property=self._properties()), (self.sycl_device,)

    def __deepcopy__(self, memo: object) -> "SyclQueue":
        return self

    def __repr__(self) -> str:
        properties = f", property={self._properties()}" if self._properties() else ""
        return f"<candor.SyclQueue of {self.sycl_device._id} at {id(self):#x}{properties}>"
