"""Platforms."""

import warnings
from typing import TYPE_CHECKING

from . import _core, enum_types
from ._errors import SyclValueError, raised_as, wrong_type
from ._info import BACKENDS, Info, from_capsule
from ._sycl_device import SyclDevice
from ._sycl_device_factory import of_type

if TYPE_CHECKING:
    from ._sycl_context import SyclContext


def _level(verbosity: object) -> int:
    if isinstance(verbosity, int) and 0 <= verbosity <= 2:
        return verbosity
    warnings.warn(f"the verbosity {verbosity!r} is not 0, 1 or 2, so 0 is used", stacklevel=3)
    return 0


class SyclPlatform(_core.Platform):
    """The devices of one driver: that of the default device, or of the one that a filter string selects.

    Raises ValueError if no device fits.
    """

    __name__ = "SyclPlatform"

    def __init__(self, arg: object = None) -> None:
        if arg is None or isinstance(arg, str):
            with raised_as(SyclValueError):
                arg = SyclDevice(arg).sycl_platform
        native = arg if isinstance(arg, _core.Platform) else from_capsule(_core.Platform, arg)
        if native is None:
            raise wrong_type("arg", arg, "a filter string, a SyclPlatform or None")
        super().__init__(native)

    name = Info(str, "The platform's name.")
    vendor = Info(str, "The name of its maker.")
    version = Info(str, "The version of its driver.")

    @property
    def backend(self) -> enum_types.backend_type:
        """The backend that serves it."""
        return BACKENDS[self._backend]

    @property
    def default_context(self) -> "SyclContext":
        """The context of all its devices, which queues have unless they are given another."""
        from ._sycl_context import SyclContext

        return SyclContext(self._default_context())

    def get_devices(
        self, device_type: enum_types.device_type | str = enum_types.device_type.all
    ) -> tuple[SyclDevice, ...]:
        """Its devices, of one type if that is given."""
        return of_type(map(SyclDevice, self._devices()), device_type)

    def get_composite_devices(self) -> tuple[SyclDevice, ...]:
        """Those of its devices that are made of others."""
        return tuple(device for device in self.get_devices() if device.has_aspect_is_composite)

    def print_platform_info(self, verbosity: int = 0) -> None:
        """Prints its name and version; with 1 its details too, and with 2 its devices."""
        print(self._describe(_level(verbosity)), end="")

    def __repr__(self) -> str:
        return f"<candor.SyclPlatform [{self.name}, {self.vendor}, {self.version}] at {id(self):#x}>"


def get_platforms() -> tuple[SyclPlatform, ...]:
    """All platforms that have a device."""
    return tuple(map(SyclPlatform, _core.platforms()))


def lsplatform(verbosity: int = 0) -> None:
    """Prints all platforms, as `SyclPlatform.print_platform_info` does. `doctor` tells why one is missing."""
    level = _level(verbosity)
    for number, platform in enumerate(get_platforms()):
        if level > 0:
            print(f"Platform  {number} ::")
        platform.print_platform_info(level)
