"""The enumerations, with dpctl's names and values."""

from enum import Enum


class backend_type(Enum):
    """A backend, or all of them. `cpu` is Candor's built-in one."""

    all = 1
    cuda = 2
    hip = 3
    level_zero = 4
    opencl = 5
    cpu = 6
    offload = 7


class device_type(Enum):
    """A type of device, or all of them."""

    all = 1
    accelerator = 2
    automatic = 3
    cpu = 4
    custom = 5
    gpu = 6


class event_status_type(Enum):
    """How far a command has come."""

    unknown_status = 1
    submitted = 2
    running = 3
    complete = 4


class global_mem_cache_type(Enum):
    """What a device's cache of global memory holds."""

    indeterminate = 1
    none = 2
    read_only = 3
    read_write = 4


class local_mem_type(Enum):
    """Where a device's local memory is."""

    none = 1
    local = 2
    global_mem = 3


class partition_property(Enum):
    """A way to split a device."""

    no_partition = 1
    partition_equally = 2
    partition_by_counts = 3
    partition_by_affinity_domain = 4


class fp_config(Enum):
    """A floating-point capability."""

    denorm = 1
    inf_nan = 2
    round_to_nearest = 3
    round_to_zero = 4
    round_to_inf = 5
    fma = 6
    correctly_rounded_divide_sqrt = 7
    soft_float = 8


class memory_order(Enum):
    """An order for atomics and fences."""

    relaxed = 1
    acquire = 2
    release = 3
    acq_rel = 4
    seq_cst = 5


class memory_scope(Enum):
    """The work-items that an atomic or a fence concerns."""

    work_item = 1
    sub_group = 2
    work_group = 3
    device = 4
    system = 5
