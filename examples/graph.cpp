// A command graph: the two steps of a diffusion are recorded once, and then replayed at the cost of one submission.
#include <sycl/sycl.hpp>

#include <cstdio>

namespace {

constexpr size_t n = 4096;

/// Gives each cell of a ring a quarter of each neighbour, which keeps the total.
void diffuse(sycl::queue& queue, const float* from, float* to) {
  queue.parallel_for(n, [=](size_t i) { to[i] = (from[(i + n - 1) % n] + 2 * from[i] + from[(i + 1) % n]) / 4; });
}

} // namespace

int main() try {
  sycl::queue queue{sycl::property::queue::in_order()};
  auto* even = sycl::malloc_shared<float>(n, queue);
  auto* odd = sycl::malloc_device<float>(n, queue);
  queue.parallel_for(n, [=](size_t i) { even[i] = i == n / 2 ? 1 : 0; });

  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  diffuse(queue, even, odd);
  diffuse(queue, odd, even);
  graph.end_recording();

  const auto two_steps = graph.finalize();
  constexpr int replays = 500;
  for (int i = 0; i < replays; ++i) queue.ext_oneapi_graph(two_steps);
  queue.wait();

  // After many steps, the cells approach a bell curve whose variance is half the number of steps.
  const double peak = even[n / 2];
  const double expected = 1 / std::sqrt(2 * std::acos(-1.0) * replays);
  std::printf("the peak is %.5f, and should be about %.5f\n", peak, expected);
  sycl::free(even, queue);
  sycl::free(odd, queue);
  return std::abs(peak / expected - 1) < 1e-3 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
