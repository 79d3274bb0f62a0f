// What it costs to hand work to a device. launches.cu has the bare calls of CUDA's driver.
#include "measure.hpp"

#include <sycl/sycl.hpp>

namespace {

template <class Submit> void measure_submits(const char* name, sycl::queue& queue, const Submit& submit) {
  measure(name, launches, [&] {
    for (int i = 0; i < launches; ++i) submit();
    queue.wait();
  });
}

} // namespace

int main() try {
  constexpr size_t items = 1024;
  sycl::queue queue{sycl::property::queue::in_order()};
  int* cells = sycl::malloc_device<int>(items, queue);
  queue.fill(cells, 0, items);
  measure_submits("submit", queue, [&] { queue.single_task([=] { ++*cells; }); });
  measure_submits("submit-and-wait", queue,
                  [&] { queue.parallel_for(items, [=](sycl::id<1> i) { ++cells[i]; }).wait(); });
  int count = 0;
  queue.copy(cells, &count, 1).wait();
  verify("launches", count == 2 * runs * launches);
  sycl::free(cells, queue);

  sycl::queue unordered;
  sycl::buffer<int> counter(&count, 1);
  measure_submits("accessor", unordered, [&] {
    unordered.submit([&](sycl::handler& group) {
      const sycl::accessor cell(counter, group);
      group.single_task([=] { ++cell[0]; });
    });
  });
  verify("accessor", counter.get_host_access()[0] == 3 * runs * launches);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
