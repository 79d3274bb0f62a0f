"""From Python's objects to a kernel's parameters."""

import array
import ctypes
import re

import candor
import numpy as np
import pytest
from candor.memory import MemoryUSMDevice, MemoryUSMShared

DTYPES = {
    "bool": "?",
    "int8_t": "i1",
    "uint8_t": "u1",
    "int": "i4",
    "int64_t": "i8",
    "uint64_t": "u8",
    "float": "f4",
    "double": "f8",
    "std::complex<float>": "c8",
}


class Pair(ctypes.Structure):
    _fields_ = (("count", ctypes.c_int), ("weight", ctypes.c_float))


class Lender:
    """It has only DLPack."""

    def __init__(self, source, place=None):
        self.__dlpack_device__ = (lambda: place) if place else source.__dlpack_device__
        self.source = source

    def __dlpack__(self, **options):
        return self.source.__dlpack__()


def refused(words):
    return pytest.raises(candor.SyclKernelArgumentError, match=re.escape(words))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("bool", True),
        ("bool", np.True_),
        ("int8_t", -128),
        ("int8_t", 127),
        ("uint8_t", 255),
        ("int", np.int64(-7)),
        ("int", True),
        ("int64_t", -(2**63)),
        ("uint64_t", 2**64 - 1),
        ("float", 3),
        ("float", -1.0),
        ("float", float("inf")),
        ("float", np.float64(0.5)),
        ("double", np.float32(0.25)),
        ("double", 0.1),
        ("std::complex<float>", 1 - 2j),
        ("std::complex<float>", 4),
    ],
)
def test_a_number_converts(queue, kernel, shared, name, value):
    out = shared([0], DTYPES[name])
    queue.submit(kernel(f"store<{name}>"), [out, value], [1])
    assert out[0] == value


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("bool", 2, "2, which does not fit in bool"),
        ("int8_t", 128, "128, which does not fit in int8"),
        ("int8_t", -129, "-129, which"),
        ("uint8_t", -1, "-1, which does not fit in uint8"),
        ("int", 2**31, "2147483648, which"),
        ("uint64_t", 2**64, "18446744073709551616, which"),
        pytest.param("double", 10**5000, "a huge integer", id="huge"),
        ("float", 1e39, "1e+39, which does not fit in float32"),
        ("int", 1.0, "a float"),
        ("float", 1j, "a complex"),
        ("float", np.complex64(1j), "a numpy.complex64"),
        ("float", "1", "a str"),
        ("int", None, "None"),
        ("int", ctypes.c_long(1), "a ctypes.c_long of 8 bytes"),
        ("int", ctypes.c_float(1), "a ctypes.c_float"),
    ],
)
def test_a_number_that_does_not_fit(queue, kernel, shared, name, value, words):
    with refused(f" value`, is given {words}") as caught:
        queue.submit(kernel(f"store<{name}>"), [shared([0], DTYPES[name]), value], [1])
    assert caught.value.facts == {"index": "1", "parameter": "value"}


def test_the_wrong_number_of_arguments(queue, kernel):
    with refused("takes 4 arguments (y, x, a, n), and is given 1"):
        queue.submit(kernel("axpy"), [None], [1])


def test_addresses(queue, kernel, shared):
    out = shared([7], "i4")
    for address, is_null in (None, 1), (ctypes.c_void_p(out.ctypes.data), 0), (ctypes.c_void_p(), 1), (out, 0):
        queue.submit(kernel("is_null"), [out, address], [1])
        assert out[0] == is_null
    with refused("`const void *address`, is given an int"):
        queue.submit(kernel("is_null"), [out, out.ctypes.data], [1])


@pytest.mark.parametrize("more", [Pair(0, 1.5), candor.RawKernelArg(Pair(0, 1.5))])
def test_structures(queue, kernel, shared, more):
    out = shared([0], "f4")
    queue.submit(kernel("weigh"), [out, shared([(1, 0), (4, 0)], "i4,f4"), more], [1])
    assert out[0] == 6
    with refused("needs elements of 8-byte records, and is given a numpy.ndarray of 12-byte records"):
        queue.submit(kernel("weigh"), [out, shared([(1, 0)] * 2, "i4,f8"), more], [1])


def test_local_memory(queue, kernel, shared):
    cells = shared(range(32), "i4")
    queue.submit(
        kernel("reverse"), [cells, candor.WorkGroupMemory("i4", 32), candor.LocalAccessor("i4", [32])], [32], [32]
    )
    assert cells.tolist() == list(range(62, -1, -2))
    with refused("needs elements of int32, and is given a LocalAccessor of int8"):
        queue.submit(
            kernel("reverse"), [cells, candor.WorkGroupMemory(128), candor.LocalAccessor("i1", [32])], [32], [32]
        )


@pytest.mark.parametrize(
    "make", [lambda: np.ones(8, "f4"), lambda: array.array("f", [1] * 8), lambda: (ctypes.c_float * 8)(*[1] * 8)]
)
def test_host_memory_goes_only_to_a_cpu(queue, kernel, make):
    y = make()
    if queue.sycl_device.is_cpu:
        queue.submit(kernel("axpy"), [y, y, 2, 8], [8])
        assert list(y) == [3] * 8
    else:
        with refused(f"in host memory, which {queue.backend.name}:0 cannot reach"):
            queue.submit(kernel("axpy"), [y, y, 2, 8], [8])


def test_dlpack(queue, kernel, shared):
    y = shared(np.ones((2, 4)), "f4")
    queue.submit(kernel("axpy"), [Lender(y), Lender(y[:, None]), 2, 8], [8])
    assert (y == 3).all()
    with refused("do not follow one another"):
        queue.submit(kernel("axpy"), [Lender(y[:, ::2]), y, 2, 4], [4])
    with refused("Lender on hip:1, which"):
        queue.submit(kernel("axpy"), [Lender(y, (10, 1)), y, 2, 8], [8])


def test_the_usm_interface(queue, kernel):
    memory = MemoryUSMDevice(32, queue)
    memory.copy_from_host(np.arange(8, dtype="f4"))

    def view(**changes):
        fields = memory.__sycl_usm_array_interface__ | {"typestr": "<f4", "shape": (4,)} | changes
        return type("View", (), {"__sycl_usm_array_interface__": fields})()

    queue.submit(kernel("axpy"), [view(offset=4), view(), 10, 4], [4])
    assert memory.copy_to_host().view("f4").tolist() == [0, 1, 2, 3, 4, 15, 26, 37]
    with refused("View of int32"):
        queue.submit(kernel("axpy"), [view(typestr="<i4"), view(), 10, 4], [4])
    with refused("View that is read-only"):
        queue.submit(kernel("axpy"), [view(data=(memory._pointer, True)), view(), 10, 4], [4])
    with refused("View that is transposed"):
        queue.submit(kernel("axpy"), [view(shape=(2, 2), strides=(1, 2)), view(), 10, 4], [4])
    with pytest.raises(ValueError, match="leave their allocation"):
        candor.memory.as_usm_memory(view(offset=5))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda y: y.view("f8"), "`float *y`, needs elements of float32, and is given a numpy.ndarray of float64"),
        (lambda y: y.view("u1"), "of uint8"),
        (lambda y: y.view(">f4"), "of big-endian numbers"),
        (lambda y: y.view("M8[s]"), "whose memory cannot be used"),
        (lambda y: y[::2], "do not follow one another"),
        (lambda y: np.broadcast_to(y, y.shape), "is a numpy.ndarray that is read-only"),
        (lambda y: y.view("u1")[1:5].view("f4"), "is not a multiple of 4"),
        (lambda y: y.tolist(), "is given a list"),
    ],
)
def test_an_array_that_does_not_suit(queue, kernel, shared, change, words):
    y = shared([1] * 8, "f4")
    with refused(words):
        queue.submit(kernel("axpy"), [change(y), y, 2, 1], [1])
    queue.submit(kernel("axpy"), [y, np.broadcast_to(y, y.shape), 2, 1], [1])
    assert y[0] == 3


@pytest.mark.parametrize("wrap", [lambda array: array, Lender, memoryview])
def test_a_transposed_array_is_refused(queue, kernel, shared, wrap):
    y = shared(np.ones((2, 4)), "f4")
    with refused("is transposed or in Fortran order"):
        queue.submit(kernel("axpy"), [y, wrap(y.T), 2, 8], [8])
    with pytest.raises(TypeError, match="is transposed or in Fortran order"):
        queue.memcpy(MemoryUSMDevice(32, queue), wrap(y.T), 32)
    queue.submit(kernel("axpy"), [y, wrap(y[:1].T), 2, 4], [4])  # One column is in both orders.
    assert y.tolist() == [[3] * 4, [1] * 4]
    queue.memset(wrap(y.T), 0)
    assert not y.any()


def test_device_memory_of_another_device(queue, kernel):
    others = [device for device in candor.get_devices() if device != queue.sycl_device]
    if not others:
        pytest.skip("there is one device")
    memory = MemoryUSMDevice(4, candor.SyclQueue(others[0]))
    with refused(f"MemoryUSMDevice on {others[0].backend.name}:0, which"):
        queue.submit(kernel("axpy"), [memory, memory, 2, 1], [1])


def test_numpy_shares_our_memory(queue):
    memory = MemoryUSMShared(16, queue)
    views = np.asarray(memory), np.from_dlpack(memory, device="cpu")
    assert [view.ctypes.data for view in views] == [memory._pointer] * 2
    assert np.from_dlpack(memory, device="cpu", copy=True).ctypes.data != memory._pointer
