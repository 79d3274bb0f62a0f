"""Compiles a SYCL kernel, and runs it on NumPy arrays that the best device can reach."""

import candor
import numpy as np

SOURCE = """
#include <sycl/sycl.hpp>
namespace ext = sycl::ext::oneapi;

extern "C" SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::experimental::nd_range_kernel<1>))
void saxpy(float a, const float* x, float* y) {
  const size_t i = ext::this_work_item::get_nd_item<1>().get_global_id(0);
  y[i] += a * x[i];
}
"""

count = 1 << 20
queue = candor.SyclQueue()
saxpy = candor.compiler.create_kernel_bundle_from_sycl_source(queue, SOURCE).get_sycl_kernel("saxpy")

x, y = (np.frombuffer(memoryview(candor.memory.MemoryUSMShared(4 * count, queue)), np.float32) for _ in range(2))
x[:], y[:] = 3, 1
queue.submit(saxpy, [2, x, y], [count])
print(f"{np.count_nonzero(y == 7)} of {count} results are right, on {queue.name}")
