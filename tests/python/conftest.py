"""These run inside the interpreter, on the default device. PYTHONPATH has the package."""

import candor
import numpy
import pytest

SOURCE = r"""
#include <sycl/sycl.hpp>
#include <cassert>
#include <complex>
namespace ext = sycl::ext::oneapi::experimental;
using namespace sycl::ext::oneapi::this_work_item;
#define KERNEL SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::nd_range_kernel<1>))

extern "C" KERNEL void axpy(float* y, const float* x, float a, unsigned n) {
  if (const size_t i = get_nd_item<1>().get_global_id(0); i < n) y[i] += a * x[i];
}
template <class T> KERNEL void store(T* out, T value) { *out = value; }
extern "C" KERNEL void is_null(int* out, const void* address) { *out = address == nullptr; }
extern "C" KERNEL void check(int value) { assert(value > 0); }

struct Pair { int count; float weight; };
extern "C" KERNEL void weigh(float* out, const Pair* pairs, Pair more) { *out = pairs[1].count * more.weight; }

extern "C" KERNEL void reverse(int* cells, ext::work_group_memory<int[]> one, sycl::local_accessor<int> other) {
  const auto item = get_nd_item<1>();
  const size_t i = item.get_local_id(0), last = item.get_local_range(0) - 1;
  one[i] = other[i] = cells[i];
  sycl::group_barrier(item.get_group());
  cells[i] = one[last - i] + other[last - i];
}

extern "C" KERNEL void dawdle(unsigned* cell, long steps) {
  unsigned value = *cell;
  for (long i = 0; i < steps; ++i) value = value * value + 1 + (value >> 7);
  cell[0] = value;
  cell[1] = cell[2] + 1;
}

extern "C" KERNEL void await(int* flag) {
  while (sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>(*flag).load() == 0) {}
}
"""
STORED = ["bool", "int8_t", "uint8_t", "int", "int64_t", "uint64_t", "float", "double", "std::complex<float>"]


@pytest.fixture
def queue():
    return candor.SyclQueue()


@pytest.fixture(scope="session")
def kernel():
    names = [f"store<{name}>" for name in STORED]
    bundle = candor.compiler.create_kernel_bundle_from_sycl_source(candor.SyclQueue(), SOURCE, registered_names=names)
    return bundle.get_sycl_kernel


@pytest.fixture
def shared(queue):
    """A NumPy array that every device reaches."""

    def make(values, dtype, kind=candor.memory.MemoryUSMShared):
        values = numpy.asarray(values, dtype)
        array = numpy.frombuffer(kind(values.nbytes, queue), dtype).reshape(values.shape)
        array[...] = values
        return array

    return make
