"""Contexts."""

from . import _core
from ._errors import SyclContextCreationError, raised_as, wrong_type
from ._info import AtomicCapabilities, Info, from_capsule
from ._sycl_device import SyclDevice
from ._sycl_platform import SyclPlatform


class SyclContext(_core.Context, AtomicCapabilities):
    """Devices of one platform that share USM.

    None, a filter string or a SyclDevice gives the default context of that device's platform. A list of devices gives
    a new context. Raises SyclContextCreationError if there is no such device, or if the platforms differ.
    """

    __name__ = "SyclContext"

    def __init__(self, arg: object = None) -> None:
        with raised_as(SyclContextCreationError):
            if arg is None or isinstance(arg, str | SyclDevice):
                device = SyclDevice(arg)
                is_whole = device.parent_device is None
                arg = device.sycl_platform._default_context() if is_whole else _core.Context._of_devices([device])
            elif isinstance(arg, list | tuple) and all(isinstance(device, SyclDevice) for device in arg):
                arg = _core.Context._of_devices(arg)
        native = arg if isinstance(arg, _core.Context) else from_capsule(_core.Context, arg)
        if native is None:
            raise wrong_type("arg", arg, "a filter string, a SyclDevice, a list of them, a SyclContext or None")
        super().__init__(native)

    sycl_platform = Info(SyclPlatform, "The platform of its devices.", "platform")
    device_count = Info(len, "How many devices it has.", "devices")

    def get_devices(self) -> tuple[SyclDevice, ...]:
        """Its devices."""
        return tuple(map(SyclDevice, self._info("devices")))

    def __repr__(self) -> str:
        return f"<candor.SyclContext of {', '.join(device._id for device in self.get_devices())} at {id(self):#x}>"
