// The first launch of a program that also has IDLE kernels that it never launches.
#include "measure.hpp"

#include <sycl/sycl.hpp>

namespace {

template <int N> void add(sycl::queue& queue, float* cells) {
  queue.parallel_for(64, [=](size_t i) { cells[i] += sycl::fmax(cells[i], float{N + 1}); }).wait();
}

template <int... N> void add_one_of(int which, sycl::queue& queue, float* cells, std::integer_sequence<int, N...>) {
  const std::array all{add<N>...};
  all.at(which)(queue, cells);
}

} // namespace

#ifndef IDLE
#define IDLE 0
#endif

int main(int count, char**) try {
  const auto start = std::chrono::steady_clock::now();
  sycl::queue queue;
  std::vector<float, sycl::usm_allocator<float, sycl::usm::alloc::shared>> cells(64, 0, queue);
  add_one_of(count - 1, queue, cells.data(), std::make_integer_sequence<int, IDLE + 1>());
  std::printf("first-launch %.6e\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  verify("first launch", cells[63] == 1);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
