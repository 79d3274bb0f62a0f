// Uses each thing that a kernel image holds or that lowered code shares with the runtime. See test_stored.py.
#include <sycl/sycl.hpp>

#include <cassert>
#include <cstdio>

namespace {

constexpr sycl::specialization_id<int> constant(7);

void reduce(sycl::queue& queue, int* cell) {
  *cell = 0;
  queue.parallel_for(100, sycl::reduction(cell, sycl::plus<>()), [](sycl::id<1> i, auto& sum) { sum += i[0] * i[0]; });
  queue.wait();
  std::printf("squares %d\n", *cell);
}

void reverse(sycl::queue& queue, int* cell) {
  sycl::buffer<int> cells(64);
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor out(cells, group, sycl::write_only);
    const sycl::local_accessor<int> tile(16, group);
    group.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item) [[sycl::reqd_work_group_size(16)]] {
      tile[item.get_local_id(0)] = 48 - 16 * item.get_group(0) + item.get_local_id(0);
      sycl::group_barrier(item.get_group());
      out[item.get_global_id(0)] = tile[15 - item.get_local_id(0)];
      const int count = sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*cell).store(count);
    });
  });
  const sycl::host_accessor result(cells);
  std::printf("reversed %d %d, each group of %d\n", result[0], result[63], *cell);
}

void specialize(sycl::queue& queue, int* cells) {
  *cells = 3;
  queue.single_task([=](sycl::kernel_handler constants) {
    cells[1] = sycl::round(sycl::hypot(static_cast<float>(*cells), 4.0F));
    cells[0] = constants.get_specialization_constant<constant>();
  });
  queue.wait();
  std::printf("constant %d, length %d\n", cells[0], cells[1]);
}

void print(sycl::queue& queue) {
  queue.submit([](sycl::handler& group) {
    const sycl::stream out(100, 100, group);
    group.single_task([=] { out << "streamed " << sycl::hex << sycl::showbase << 42 << sycl::endl; });
  });
  queue.wait();
  queue.single_task([] { sycl::ext::oneapi::experimental::printf("printed %.1f and %s\n", 1.5F, "text"); });
  queue.wait();
}

void stop(sycl::queue& queue, [[maybe_unused]] const int* cell) try {
  queue.single_task<class stopping>([=] { assert(*cell < 0); }).wait();
} catch (const sycl::exception& error) {
  const candor::Diagnostic& failure = error.diagnostic();
  std::printf("%s at %s, from %s\n", failure.code.c_str(), failure.file.c_str(), failure.kernel.c_str());
}

} // namespace

int main() try {
  sycl::queue queue;
  int* cells = sycl::malloc_shared<int>(2, queue);
  reduce(queue, cells);
  reverse(queue, cells);
  specialize(queue, cells);
  print(queue);
  stop(queue, cells);
  sycl::free(cells, queue);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
