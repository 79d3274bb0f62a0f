// For callgrind: as many launches as the argument says, each of a kernel that captures three pointers.
#include "measure.hpp"

#include <sycl/sycl.hpp>

[[gnu::noinline]] void launch_once(sycl::queue& queue, const int* a, const int* b, int* sum) {
  queue.parallel_for(4, [=](size_t i) { sum[i] += a[i] + b[i]; });
}

int main(int, char** argv) try {
  sycl::queue queue{sycl::property::queue::in_order()};
  std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>> cells(12, 1, queue);
  for (size_t i = 0; i < elements(argv); ++i) {
    launch_once(queue, cells.data(), &cells[4], &cells[8]);
    queue.wait();
  }
  verify("launches", static_cast<size_t>(cells[8]) == 1 + 2 * elements(argv));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
