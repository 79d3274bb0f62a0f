// The smallest useful program: y = a x + y in shared memory, on the best device.
#include <sycl/sycl.hpp>

#include <cstdio>

int main() try {
  sycl::queue queue;
  std::printf("Running on %s\n", queue.get_device().get_info<sycl::info::device::name>().c_str());

  constexpr size_t n = 1 << 20;
  float* x = sycl::malloc_shared<float>(n, queue);
  float* y = sycl::malloc_shared<float>(n, queue);
  for (size_t i = 0; i < n; ++i) {
    x[i] = static_cast<float>(i);
    y[i] = 1;
  }

  const float a = 2;
  queue.parallel_for(n, [=](sycl::id<1> i) { y[i] = a * x[i] + y[i]; }).wait();

  size_t right = 0;
  for (size_t i = 0; i < n; ++i) right += y[i] == a * x[i] + 1;
  std::printf("%zu of %zu results are right\n", right, n);

  sycl::free(x, queue);
  sycl::free(y, queue);
  return right == n ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
