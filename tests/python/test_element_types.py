"""Which arrays suit a pointer to a class."""

import ctypes
import re

import candor
import numpy as np
import pytest

SOURCE = r"""
#include <sycl/sycl.hpp>
#include <complex>
using sycl::ext::oneapi::bfloat16;
struct Point { float x, y, z; };
struct Pair { int count; float weight; };
struct Tag { char name[3]; };
struct Nested : Tag { double mass; std::complex<float> wave; Pair pairs[2]; };
union Word { double real; unsigned halves[2]; };
template <class T>
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::nd_range_kernel<1>))
void copy(T* cells) { cells[1] = cells[0]; }
"""

PAIR = np.dtype("i4,f4")
NESTED = np.dtype([("name", "S3"), ("mass", "f8"), ("wave", "c8"), ("pairs", PAIR, 2)], align=True)

# Each has two elements of the class.
SUITED = [
    ("sycl::half", "f2", 2),
    ("Point", "f4", (2, 3)),
    ("Point", "f4", 6),
    ("Point", "f4,f4,f4", 2),
    ("sycl::float3", "f4", (2, 4)),
    ("sycl::float2", "c8", 2),
    ("sycl::half2", "f2", (2, 2)),
    ("Pair", PAIR, 2),
    ("Pair", "V8", 2),
    ("Pair", "u1", 16),
    ("Nested", NESTED, 2),
    ("Word", "f8", 2),
    ("Word", "u4", 4),
    ("float*", "i8", 2),
]
UNSUITED = [
    ("sycl::half", "f4", 4, "needs elements of float16, and is given a numpy.ndarray of float32"),
    ("sycl::half", "i2", 4, "of int16"),
    ("bfloat16", "f2", 4, "needs elements of bfloat16, and is given a numpy.ndarray of float16"),
    ("Point", "f8", (2, 3), "f4@0 f4@4 f4@8"),
    ("Point", "i4", (2, 3), "of int32"),
    ("Point", "u1", 24, "of uint8"),
    ("Point", ">f4", 6, "of big-endian numbers"),
    ("Point", "f4", 7, "whose shape (7,) does not divide"),
    ("sycl::float3", "f4", (4, 3), "whose shape (4, 3) does not divide"),
    ("sycl::half2", "f4", 2, "of float32"),
    ("Pair", "f4", (2, 2), "of float32"),
    ("Pair", "f4,i4", 2, "without the member `i4` at byte 0"),
    ("Pair", "i4,>f4", 2, "without the member `f4` at byte 4"),
    ("Word", "i8", 2, "of int64"),
    ("float*", "f8", 2, "of float64"),
]


@pytest.fixture(scope="module")
def copy():
    names = {f"copy<{case[0]}>" for case in SUITED + UNSUITED}
    bundle = candor.compiler.create_kernel_bundle_from_sycl_source(
        candor.SyclQueue(), SOURCE, registered_names=[*names]
    )
    return lambda name: bundle.get_sycl_kernel(f"copy<{name}>")


@pytest.mark.parametrize(("name", "dtype", "shape"), SUITED)
def test_an_array_of_the_same_scalars_is_taken(queue, copy, shared, name, dtype, shape):
    cells = shared(np.zeros(shape, dtype), dtype)
    first, second = cells.view("u1").reshape(2, -1)
    first[0] = 7
    queue.submit(copy(name), [cells], [1])
    assert second[0] == 7


@pytest.mark.parametrize(("name", "dtype", "shape", "words"), UNSUITED)
def test_an_array_of_other_scalars_is_refused(queue, copy, shared, name, dtype, shape, words):
    with pytest.raises(candor.SyclKernelArgumentError, match=re.escape(words)):
        queue.submit(copy(name), [shared(np.zeros(shape, dtype), dtype)], [1])


def test_plain_bytes_suit_a_type_that_numpy_lacks(queue, copy, shared):
    cells = shared([0x3FC0, 0], "u2")
    queue.submit(copy("bfloat16"), [memoryview(cells).cast("B")], [1])
    assert cells[1] == 0x3FC0


def test_structures_of_ctypes(queue, copy):
    def two_of(*types):
        fields = [(f"member{index}", kind) for index, kind in enumerate(types)]
        structure = type("Record", (ctypes.Structure,), {"_fields_": fields})
        return (structure * 2).from_buffer(candor.memory.MemoryUSMShared(16, queue))

    pairs = two_of(ctypes.c_int, ctypes.c_float)
    pairs[0].member1 = 1.5
    queue.submit(copy("Pair"), [pairs], [1])
    assert pairs[1].member1 == 1.5
    with pytest.raises(candor.SyclKernelArgumentError, match="without the member `f4` at byte 4"):
        queue.submit(copy("Pair"), [two_of(ctypes.c_int, ctypes.c_int)], [1])
