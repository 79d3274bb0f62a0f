"""Devices, platforms and contexts. They share a module, since each of the three hands out the others."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from . import _core, enum_types
from ._device_info import AFFINITY_DOMAINS, DeviceInfo
from ._errors import (
    SyclContextCreationError,
    SyclDeviceCreationError,
    SyclSubDeviceCreationError,
    SyclTypeError,
    SyclValueError,
    as_size,
    failure,
    raised_as,
    require,
    wrong_choice,
    wrong_type,
)
from ._info import BACKENDS, AtomicCapabilities, Info, as_member, from_capsule

_LANGUAGES = {"opencl": 0, "ocl": 0, "spirv": 1, "spv": 1, "sycl": 2}  # the values of C++'s source_language


def all_devices() -> list["SyclDevice"]:
    """All devices, including those that cannot run kernels. The numbers in filter strings count these."""
    return [SyclDevice(device) for platform in _core.platforms() for device in platform._devices()]


class SyclDevice(_core.Device, DeviceInfo):
    """A device: the default one, a copy of another, or the best that a filter string admits.

    A filter is `backend:type:number`, such as "cuda:gpu:0". Each part may be left out, and commas separate several
    filters. "cpu" alone is the type, so the built-in device is "native_cpu" or "cpu:cpu".

    Raises SyclDeviceCreationError, with the reason for each device and backend, if none fits.
    """

    __name__ = "SyclDevice"

    def __init__(self, arg: object = None) -> None:
        with raised_as(SyclDeviceCreationError):
            if arg is None or isinstance(arg, str):
                arg = _core.select_default() if arg is None else _core.select_by_filter(arg)
        native = arg if isinstance(arg, _core.Device) else from_capsule(_core.Device, arg)
        if native is None:
            raise wrong_type("arg", arg, "a filter string, a SyclDevice or None")
        super().__init__(native)

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle holds its filter string, so it means the same device wherever the same devices are visible."""
        if self.parent_device is not None:
            raise failure(SyclTypeError, "a sub-device cannot be pickled", "pickle its parent, and split that again")
        return SyclDevice, (self.filter_string,)

    def __deepcopy__(self, memo: object) -> "SyclDevice":
        return self

    @property
    def max_work_item_sizes(self) -> tuple[int, ...]:
        """Deprecated: use `max_work_item_sizes3d`."""
        warnings.warn("max_work_item_sizes is deprecated: use max_work_item_sizes3d", DeprecationWarning, stacklevel=2)
        return self.max_work_item_sizes3d

    @property
    def backend(self) -> enum_types.backend_type:
        """The backend that serves it."""
        return BACKENDS[self._backend]

    @property
    def sycl_platform(self) -> "SyclPlatform":
        """Its platform."""
        return SyclPlatform(self._info("platform"))

    @property
    def default_selector_score(self) -> int:
        """The default device has the highest. It is negative for one that cannot run kernels."""
        return self._score

    @property
    def filter_string(self) -> str:
        """The filter that selects just this device, such as "cuda:gpu:0"."""
        return self.get_filter_string()

    def get_filter_string(self, include_backend: bool = True, include_device_type: bool = True) -> str:
        """The same as `filter_string`, with only some of its parts."""
        peers = all_devices()
        parts = []
        if include_backend:
            peers = [peer for peer in peers if peer.backend == self.backend]
            alone_is_a_type = self.backend.name == "cpu" and not include_device_type
            parts.append("native_cpu" if alone_is_a_type else self.backend.name)
        if include_device_type:
            peers = [peer for peer in peers if peer.device_type == self.device_type]
            parts.append(self.device_type.name)
        return ":".join([*parts, str(peers.index(self.get_unpartitioned_parent_device()))])

    def get_device_id(self) -> int:
        """Its number among all devices, which as a filter string selects it."""
        return all_devices().index(self)

    def can_compile(self, language: str) -> bool:
        """Whether it builds "sycl", "opencl" or "spirv" while the program runs."""
        require("language", language, str)
        if (number := _LANGUAGES.get(language.strip().lower())) is None:
            raise wrong_choice("language", language, _LANGUAGES)
        return self._can_build(number)

    def print_device_info(self) -> None:
        """Prints its name, driver, vendor and filter string."""
        print(self._describe())

    def create_sub_devices(self, *, partition: int | str | Sequence[int]) -> tuple["SyclDevice", ...]:
        """Splits it into equal parts of so many compute units, by a list of such counts, or by an affinity domain.

        Raises SyclSubDeviceCreationError if the device cannot be split in that way.
        """
        split: Callable[[Any], tuple[_core.Device, ...]]
        how: Any
        if isinstance(partition, str):
            if partition not in AFFINITY_DOMAINS:
                raise wrong_choice("partition", partition, AFFINITY_DOMAINS)
            split, how = self._split_by_domain, AFFINITY_DOMAINS.index(partition)
        elif isinstance(partition, Sequence):
            split, how = self._split_by_counts, [as_size("partition", int(count)) for count in partition]
        else:
            split, how = self._split_equally, as_size("partition", partition)
        with raised_as(SyclSubDeviceCreationError):
            return tuple(map(SyclDevice, split(how)))

    @property
    def parent_device(self) -> "SyclDevice | None":
        """The device that it was split off, or None."""
        is_root = self.partition_type_property == enum_types.partition_property.no_partition
        return None if is_root else SyclDevice(self._parent())

    def get_unpartitioned_parent_device(self) -> "SyclDevice":
        """The whole device that it is a part of, or else itself."""
        parent = self.parent_device
        return self if parent is None else parent.get_unpartitioned_parent_device()

    @property
    def composite_device(self) -> "SyclDevice | None":
        """None, since no device is a component."""
        return None

    def component_devices(self) -> list["SyclDevice"]:
        """Empty, since no device is composite."""
        return []

    def can_access_peer(self, peer: "SyclDevice", value: str = "access_supported") -> bool:
        """Whether, once that is enabled, its kernels can use the peer's device memory, or atomics in it."""
        require("peer", peer, SyclDevice)
        require("value", value, str)
        if value not in (choices := ("access_supported", "atomics_supported")):
            raise wrong_choice("value", value, choices)
        return self._can_access_peer(peer, choices.index(value))

    def enable_peer_access(self, peer: "SyclDevice") -> None:
        """Lets its kernels use the peer's device memory. Raises ValueError unless `can_access_peer` is true."""
        require("peer", peer, SyclDevice)
        with raised_as(SyclValueError):
            self._enable_peer(peer)

    def disable_peer_access(self, peer: "SyclDevice") -> None:
        """Undoes `enable_peer_access`."""
        require("peer", peer, SyclDevice)
        with raised_as(SyclValueError):
            self._disable_peer(peer)

    def __repr__(self) -> str:
        return f"<candor.SyclDevice [{self.backend}, {self.device_type}, {self.name}] at {id(self):#x}>"


def of_type(devices: Iterable[SyclDevice], device_type: enum_types.device_type | str) -> tuple[SyclDevice, ...]:
    wanted = as_member("device_type", device_type, enum_types.device_type)
    return tuple(device for device in devices if wanted in (enum_types.device_type.all, device.device_type))


def as_verbosity(verbosity: object) -> int:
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
        print(self._describe(as_verbosity(verbosity)), end="")

    def __repr__(self) -> str:
        return f"<candor.SyclPlatform [{self.name}, {self.vendor}, {self.version}] at {id(self):#x}>"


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
