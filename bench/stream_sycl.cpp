#include "measure.hpp"

#include <sycl/sycl.hpp>

int main(int, char** argv) try {
  const size_t n = elements(argv);
  sycl::queue queue{sycl::property::queue::in_order()};
  auto* a = sycl::malloc_device<double>(n, queue);
  auto* b = sycl::malloc_device<double>(n, queue);
  auto* c = sycl::malloc_device<double>(n, queue);
  auto* sum = sycl::malloc_host<double>(1, queue);
  queue.fill(b, 1.0, n);
  queue.fill(c, 2.0, n);

  measure("triad", 1, [&] { queue.parallel_for(n, [=](size_t i) { a[i] = b[i] + scalar * c[i]; }).wait(); });
  measure("dot", 1, [&] {
    const auto total = sycl::reduction(sum, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
    queue.parallel_for(n, total, [=](size_t i, auto& partial) { partial += a[i] * b[i]; }).wait();
  });
  verify("triad and dot", *sum == 7.0 * n);

  queue.fill(a, 0.0, 1);
  const auto increment = [=] { *a += 1; };
  measure("launch", launches, [&] {
    for (int i = 0; i < launches; ++i) queue.single_task(increment);
    queue.wait();
  });
  measure("launch-and-wait", launches, [&] {
    for (int i = 0; i < launches; ++i) queue.single_task(increment).wait();
  });
  queue.copy(a, sum, 1).wait();
  verify("launches", *sum == 2 * runs * launches);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
