// A tiled matrix product: work-groups, local memory, barriers, and a kernel's time from its event.
#include <sycl/sycl.hpp>

#include <cstdio>

namespace {

constexpr size_t n = 512;
constexpr size_t tile = 16;

sycl::event multiply(sycl::queue& queue, const float* a, const float* b, float* c) {
  return queue.submit([&](sycl::handler& group) {
    sycl::local_accessor<float, 2> a_tile({tile, tile}, group);
    sycl::local_accessor<float, 2> b_tile({tile, tile}, group);
    group.parallel_for(sycl::nd_range<2>({n, n}, {tile, tile}), [=](sycl::nd_item<2> item) {
      const size_t row = item.get_global_id(0);
      const size_t column = item.get_global_id(1);
      const size_t y = item.get_local_id(0);
      const size_t x = item.get_local_id(1);
      float sum = 0;
      for (size_t start = 0; start < n; start += tile) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        sycl::group_barrier(item.get_group()); // the tiles are whole
        for (size_t k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
        sycl::group_barrier(item.get_group()); // nobody reads them any more
      }
      c[row * n + column] = sum;
    });
  });
}

} // namespace

int main() try {
  sycl::queue queue({sycl::property::queue::in_order(), sycl::property::queue::enable_profiling()});
  using Matrix = std::vector<float, sycl::usm_allocator<float, sycl::usm::alloc::shared>>;
  Matrix a(n * n, queue);
  Matrix b(n * n, queue);
  Matrix c(n * n, queue);
  for (size_t i = 0; i < n * n; ++i) {
    a[i] = static_cast<float>(i % 7);
    b[i] = static_cast<float>(i % 5);
  }

  multiply(queue, a.data(), b.data(), c.data()); // the first run also moves the matrices to the device
  const sycl::event timed = multiply(queue, a.data(), b.data(), c.data());
  const auto nanoseconds = timed.get_profiling_info<sycl::info::event_profiling::command_end>() -
                           timed.get_profiling_info<sycl::info::event_profiling::command_start>();
  std::printf("%zu x %zu: %.1f GFLOP/s\n", n, n, 2.0 * n * n * n / static_cast<double>(nanoseconds));

  for (size_t i = 0; i < n; ++i) { // small whole numbers, so the sums are exact
    float expected = 0;
    for (size_t k = 0; k < n; ++k) expected += a[i * n + k] * b[k * n + i];
    if (c[i * n + i] != expected) return 1;
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
