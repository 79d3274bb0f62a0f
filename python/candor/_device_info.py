"""The attributes of SyclDevice that are plain queries of the SYCL device."""

from typing import Any

from . import enum_types
from ._info import DEVICE_TYPES, AtomicCapabilities, Info, each, member

AFFINITY_DOMAINS = ("not_applicable", "numa", "L4_cache", "L3_cache", "L2_cache", "L1_cache", "next_partitionable")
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


class DeviceInfo(AtomicCapabilities):
    __slots__ = ()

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
    partition_affinity_domains = Info(each(AFFINITY_DOMAINS.__getitem__), "The domains to split it by.")
    partition_type_property = Info(member(enum_types.partition_property), "How it was split off its parent.")
    partition_type_affinity_domain = Info(AFFINITY_DOMAINS.__getitem__, "The domain by which it was split off.")
