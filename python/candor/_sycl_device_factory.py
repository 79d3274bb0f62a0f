"""Listing and choosing devices and platforms."""

from collections.abc import Iterable

from . import _core, enum_types
from ._device_info import DeviceInfo
from ._errors import require, wrong_choice, wrong_type
from ._info import as_member
from ._sycl_device import SyclDevice, SyclPlatform, all_devices, as_verbosity, of_type

_ALL_BACKENDS = enum_types.backend_type.all
_ALL_TYPES = enum_types.device_type.all


def get_devices(
    backend: enum_types.backend_type | str = _ALL_BACKENDS, device_type: enum_types.device_type | str = _ALL_TYPES
) -> tuple[SyclDevice, ...]:
    """The devices that `sycl::device::get_devices` lists, of one backend or type if that is given."""
    wanted = as_member("backend", backend, enum_types.backend_type)
    return of_type((device for device in all_devices() if wanted in (_ALL_BACKENDS, device.backend)), device_type)


def _runs_kernels(device_type: str) -> bool:
    return any(device.default_selector_score >= 0 for device in get_devices(device_type=device_type))


def get_num_devices(
    backend: enum_types.backend_type | str = _ALL_BACKENDS, device_type: enum_types.device_type | str = _ALL_TYPES
) -> int:
    """How many devices `get_devices` gives."""
    return len(get_devices(backend, device_type))


def get_composite_devices() -> tuple[SyclDevice, ...]:
    """The devices that are made of others."""
    return tuple(device for device in get_devices() if device.has_aspect_is_composite)


def has_cpu_devices() -> bool:
    """Whether there is a CPU that runs kernels."""
    return _runs_kernels("cpu")


def select_cpu_device() -> SyclDevice:
    """The best CPU. Raises SyclDeviceCreationError, with the reasons, if there is none."""
    return SyclDevice(_core.select_cpu())


def has_gpu_devices() -> bool:
    """Whether there is a GPU that runs kernels."""
    return _runs_kernels("gpu")


def select_gpu_device() -> SyclDevice:
    """The best GPU. Raises SyclDeviceCreationError, with the reasons, if there is none."""
    return SyclDevice(_core.select_gpu())


def has_accelerator_devices() -> bool:
    """Whether there is an accelerator that runs kernels."""
    return _runs_kernels("accelerator")


def select_accelerator_device() -> SyclDevice:
    """The best accelerator. Raises SyclDeviceCreationError, with the reasons, if there is none."""
    return SyclDevice(_core.select_accelerator())


def select_default_device() -> SyclDevice:
    """The best device that ONEAPI_DEVICE_SELECTOR admits."""
    return SyclDevice()


def _aspect_names(name: str, given: str | Iterable[str] | None) -> list[str]:
    if given is not None and not isinstance(given, Iterable):
        raise wrong_type(name, given, "a str or a list of them")
    known = [each.removeprefix("has_aspect_") for each in vars(DeviceInfo) if each.startswith("has_aspect_")]
    names = [given] if isinstance(given, str) else list(given or ())
    for aspect in names:
        require(name, aspect, str)
        if aspect not in known:
            raise wrong_choice(name, aspect, known)
    return sorted(set(names))


def select_device_with_aspects(
    required_aspects: str | Iterable[str], excluded_aspects: str | Iterable[str] | None = None
) -> SyclDevice:
    """The best device that has some aspects, such as "fp64", and lacks others.

    Raises SyclDeviceCreationError, with what each device lacks, if there is none.
    """
    required = _aspect_names("required_aspects", required_aspects)
    return SyclDevice(_core.select_by_aspects(required, _aspect_names("excluded_aspects", excluded_aspects)))


def get_platforms() -> tuple[SyclPlatform, ...]:
    """All platforms that have a device."""
    return tuple(map(SyclPlatform, _core.platforms()))


def lsplatform(verbosity: int = 0) -> None:
    """Prints all platforms, as `SyclPlatform.print_platform_info` does. `doctor` tells why one is missing."""
    level = as_verbosity(verbosity)
    for number, platform in enumerate(get_platforms()):
        if level > 0:
            print(f"Platform  {number} ::")
        platform.print_platform_info(level)
