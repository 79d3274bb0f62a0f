// The cost of a submit among so many allocations, buffers and commands as the argument says.
#include "measure.hpp"

#include <sycl/sycl.hpp>

#include <future>

int main(int, char** argv) try {
  const int count = static_cast<int>(elements(argv));
  sycl::queue queue;

  std::vector<int*> cells(count);
  for (int*& cell : cells) *(cell = sycl::malloc_shared<int>(1, queue)) = 0;
  measure("allocations", count, [&] {
    for (int* cell : cells)
      queue.parallel_for(2, [=](size_t i) {
        if (i == 0) ++*cell;
      });
    queue.wait();
  });
  verify("allocations", *cells.back() == runs);

  std::vector<sycl::buffer<int>> buffers;
  buffers.reserve(count);
  for (int* cell : cells) buffers.emplace_back(static_cast<const int*>(cell), 1);
  const auto measure_buffers = [&](const char* name, int used) {
    measure(name, used, [&] {
      for (int i = 0; i < used; ++i)
        queue.submit(
            [&](sycl::handler& group) { group.single_task([own = sycl::accessor(buffers[i], group)] { ++own[0]; }); });
      queue.wait();
    });
  };
  measure_buffers("buffers", count);
  measure_buffers("idle-buffers", std::min(count, 500)); // the same ones fill the processor's cache for any count
  verify("buffers", buffers[0].get_host_access()[0] == 3 * runs && buffers.back().get_host_access()[0] >= 2 * runs);

  measure("held-readers", count, [&] { // all read one buffer, and none can start before the last is submitted
    std::promise<void> gate;
    queue.submit([&](sycl::handler& group) {
      group.host_task([&gate, own = sycl::accessor(buffers[0], group, sycl::write_only_host_task)] {
        gate.get_future().wait();
        own[0] = 1;
      });
    });
    for (int* cell : cells)
      queue.submit([&](sycl::handler& group) {
        group.single_task([cell, step = sycl::accessor(buffers[0], group, sycl::read_only)] { *cell += step[0]; });
      });
    gate.set_value();
    queue.wait();
  });
  verify("held readers", *cells.back() == 2 * runs);
  buffers.clear();
  for (int* cell : cells) sycl::free(cell, queue);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
