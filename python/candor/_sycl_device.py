"""Devices."""

import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from . import _core, enum_types
from ._errors import (
    SyclDeviceCreationError,
    SyclSubDeviceCreationError,
    SyclValueError,
    as_size,
    raised_as,
    require,
    wrong_choice,
    wrong_type,
)
from ._info import BACKENDS, DEVICE_TYPES, AtomicCapabilities, Info, each, from_capsule, member

if TYPE_CHECKING:
    from ._sycl_platform import SyclPlatform

_DOMAINS = ("not_applicable", "numa", "L4_cache", "L3_cache", "L2_cache", "L1_cache", "next_partitionable")
_LANGUAGES = {"opencl": 0, "ocl": 0, "spirv": 1, "spv": 1, "sycl": 2}
_fp_configs = each(member(enum_types.fp_config))
_sizes = each(int)


class _Aspect(Info[bool]):
    def __init__(self, meaning: str, name: str = "") -> None:
        super().__init__(bool, f"Whether the device {meaning}.", name)

    def _ask(self, instance: Any) -> object:
        return instance._has(self._descriptor.removeprefix("has_aspect_"))


class _ImageLimit(Info[int]):
    def __init__(self) -> None:
        super().__init__(int, "A limit for images. It is 0, since no device has the aspect `image`.")

    def _ask(self, instance: Any) -> object:
        return 0


def all_devices() -> list["SyclDevice"]:
    """As filter strings count them: with those that cannot run kernels."""
    return [SyclDevice(device) for platform in _core.platforms() for device in platform._devices()]


class SyclDevice(_core.Device, AtomicCapabilities):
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

    name = Info(str, "The device's name.")
    vendor = Info(str, "The name of its maker.")
    vendor_id = Info(int, "The PCI number of its maker.")
    version = Info(str, "Its version, in the backend's terms.")
    backend_version = Info(str, "The version of the backend that it follows.")
    driver_version = Info(str, "The version of its driver.")
    device_type = Info(DEVICE_TYPES.__getitem__, "Its type.")
    is_available = Info(bool, "Whether it can be used.")
    is_cpu = _Aspect("is a CPU", "cpu")
    is_gpu = _Aspect("is a GPU", "gpu")
    is_accelerator = _Aspect("is an accelerator", "accelerator")

    has_aspect_cpu = _Aspect("is a CPU")
    has_aspect_gpu = _Aspect("is a GPU")
    has_aspect_accelerator = _Aspect("is an accelerator")
    has_aspect_custom = _Aspect("has only fixed functions")
    has_aspect_emulated = _Aspect("is emulated")
    has_aspect_host_debuggable = _Aspect("works with the host's debuggers")
    has_aspect_fp16 = _Aspect("has `half`")
    has_aspect_fp64 = _Aspect("has `double`")
    has_aspect_atomic64 = _Aspect("has 64-bit atomics")
    has_aspect_image = _Aspect("has images")
    has_aspect_online_compiler = _Aspect("compiles while the program runs")
    has_aspect_online_linker = _Aspect("links while the program runs")
    has_aspect_queue_profiling = _Aspect("can time commands")
    has_aspect_usm_device_allocations = _Aspect("has device USM")
    has_aspect_usm_host_allocations = _Aspect("has host USM")
    has_aspect_usm_shared_allocations = _Aspect("has shared USM")
    has_aspect_usm_system_allocations = _Aspect("reaches ordinary host memory")
    has_aspect_usm_atomic_host_allocations = _Aspect("shares atomics in host USM with the host")
    has_aspect_usm_atomic_shared_allocations = _Aspect("shares atomics in shared USM with the host")
    has_aspect_is_component = _Aspect("is a part of a composite device")
    has_aspect_is_composite = _Aspect("is made of other devices")
    has_aspect_ext_oneapi_ipc_memory = _Aspect("shares memory between processes")

    max_compute_units = Info(int, "How many work-groups can run side by side.")
    max_clock_frequency = Info(int, "In MHz, or 0 if it is not known.")
    max_work_item_dims = Info(int, "The most dimensions of a range.", "max_work_item_dimensions")
    max_work_item_sizes1d = Info(_sizes, "The largest local range in one dimension.", "max_work_item_sizes<1>")
    max_work_item_sizes2d = Info(_sizes, "The largest extents of a 2-D local range.", "max_work_item_sizes<2>")
    max_work_item_sizes3d = Info(_sizes, "The largest extents of a 3-D local range.", "max_work_item_sizes<3>")
    max_work_group_size = Info(int, "The most work-items in a group.")
    max_num_sub_groups = Info(int, "The most sub-groups in a group.")
    sub_group_sizes = Info(_sizes, "The sizes that a sub-group can have.")
    max_parameter_size = Info(int, "The most bytes of all of a kernel's arguments.")
    profiling_timer_resolution = Info(int, "In nanoseconds.")

    address_bits = Info(int, "The width of a pointer.")
    mem_base_addr_align = Info(int, "The alignment of an allocation, in bits.")
    max_mem_alloc_size = Info(int, "The most bytes of one allocation.")
    global_mem_size = Info(int, "The bytes of its memory.")
    global_mem_cache_type = Info(member(enum_types.global_mem_cache_type, 2), "What its cache holds.")
    global_mem_cache_size = Info(int, "The bytes of its cache.")
    global_mem_cache_line_size = Info(int, "The bytes of a line of its cache.")
    local_mem_type = Info(member(enum_types.local_mem_type), "Where its local memory is.")
    local_mem_size = Info(int, "The most bytes of local memory for a group.")
    error_correction_support = Info(bool, "Whether its memory corrects errors.")

    half_fp_config = Info(_fp_configs, "What its `half` can do.")
    single_fp_config = Info(_fp_configs, "What its `float` can do.")
    double_fp_config = Info(_fp_configs, "What its `double` can do.")
    preferred_vector_width_char = Info(int, "The preferred number of `char` in a vector.")
    preferred_vector_width_short = Info(int, "The preferred number of `short` in a vector.")
    preferred_vector_width_int = Info(int, "The preferred number of `int` in a vector.")
    preferred_vector_width_long = Info(int, "The preferred number of `long` in a vector.")
    preferred_vector_width_float = Info(int, "The preferred number of `float` in a vector.")
    preferred_vector_width_double = Info(int, "The preferred number of `double` in a vector.")
    preferred_vector_width_half = Info(int, "The preferred number of `half` in a vector.")
    native_vector_width_char = Info(int, "The native number of `char` in a vector.")
    native_vector_width_short = Info(int, "The native number of `short` in a vector.")
    native_vector_width_int = Info(int, "The native number of `int` in a vector.")
    native_vector_width_long = Info(int, "The native number of `long` in a vector.")
    native_vector_width_float = Info(int, "The native number of `float` in a vector.")
    native_vector_width_double = Info(int, "The native number of `double` in a vector.")
    native_vector_width_half = Info(int, "The native number of `half` in a vector.")

    max_read_image_args = _ImageLimit()
    max_write_image_args = _ImageLimit()
    max_samplers = _ImageLimit()
    image_2d_max_width = _ImageLimit()
    image_2d_max_height = _ImageLimit()
    image_3d_max_width = _ImageLimit()
    image_3d_max_height = _ImageLimit()
    image_3d_max_depth = _ImageLimit()
    image_max_buffer_size = _ImageLimit()

    partition_max_sub_devices = Info(int, "The most sub-devices that it splits into.")
    partition_properties = Info(each(member(enum_types.partition_property)), "The ways to split it.")
    partition_affinity_domains = Info(each(_DOMAINS.__getitem__), "The domains to split it by.")
    partition_type_property = Info(member(enum_types.partition_property), "How it was split off its parent.")
    partition_type_affinity_domain = Info(_DOMAINS.__getitem__, "The domain by which it was split off.")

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
        from ._sycl_platform import SyclPlatform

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
            if partition not in _DOMAINS:
                raise wrong_choice("partition", partition, _DOMAINS)
            split, how = self._split_by_domain, _DOMAINS.index(partition)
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
