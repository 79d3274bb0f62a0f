"""DLPack's flags and devices."""

import ctypes

import candor
import numpy as np
import pytest
from candor.memory import MemoryUSMDevice, MemoryUSMShared

IS_COPIED = 2


class Producer:
    """It has only DLPack, and adds some options to those of its consumer."""

    def __init__(self, source, **options):
        self.__dlpack_device__ = source.__dlpack_device__
        self.__dlpack__ = lambda **asked: source.__dlpack__(**asked, **options)


def flags_of(capsule):
    """They follow the version, the manager and the deleter."""
    return ctypes.c_uint64.from_address(candor._core.capsule_address(capsule, "dltensor_versioned") + 24).value


def test_a_read_only_array_goes_only_to_a_pointer_to_const(queue, kernel, shared):
    y, x = shared([1] * 4, "f4"), shared([2] * 4, "f4")
    x.flags.writeable = False
    queue.submit(kernel("axpy"), [y, Producer(x), 1, 4], [4])
    assert y.tolist() == [3] * 4
    with pytest.raises(candor.SyclKernelArgumentError, match="Producer that is read-only"):
        queue.submit(kernel("axpy"), [Producer(x), y, 1, 4], [4])


def test_a_copy_is_not_written(queue):
    with pytest.raises(TypeError, match="is read-only"):
        queue.memset(Producer(np.ones(4, "f4"), copy=True), 0)


def test_a_producer_from_before_version_1(queue, kernel, shared):
    y = shared([1] * 4, "f4")
    old = Producer(y)
    old.__dlpack__ = lambda stream=None: y.__dlpack__()
    queue.submit(kernel("axpy"), [old, y, 1, 4], [4])
    assert y.tolist() == [2] * 4


@pytest.mark.parametrize("copy", [None, False, True])
def test_an_exported_copy_is_marked(queue, copy):
    capsule = MemoryUSMShared(8, queue).__dlpack__(max_version=(1, 0), copy=copy)
    assert flags_of(capsule) == (IS_COPIED if copy else 0)


def test_device_memory_reaches_the_host_as_a_copy(queue):
    memory = MemoryUSMDevice(4, queue)
    memory.copy_from_host(b"abcd")
    assert np.from_dlpack(memory, device="cpu").tobytes() == b"abcd"


def test_device_memory_is_not_exported_as_that_of_dpcpp(queue):
    if queue.backend not in (candor.backend_type.level_zero, candor.backend_type.opencl):
        pytest.skip("needs Level Zero or OpenCL")
    with pytest.raises(BufferError, match="in Candor's context"):
        MemoryUSMDevice(4, queue).__dlpack__()
