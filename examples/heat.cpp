// Heat spreads through a plate whose top edge is hot. Buffers order the kernels, and a reduction says when to stop.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <utility>

namespace {

constexpr size_t side = 65;
constexpr float hot = 100;

using Plate = sycl::buffer<float, 2>;

void heat_top_edge(sycl::queue& queue, Plate& plate) {
  queue.submit([&](sycl::handler& group) {
    sycl::accessor cells(plate, group, sycl::write_only, sycl::no_init);
    group.parallel_for(plate.get_range(), [=](sycl::id<2> at) { cells[at] = at[0] == 0 ? hot : 0; });
  });
}

/// Each inner cell becomes the mean of its neighbours.
void relax(sycl::queue& queue, Plate& from, Plate& to, sycl::buffer<float>& largest_change) {
  queue.submit([&](sycl::handler& group) {
    sycl::accessor before(from, group, sycl::read_only);
    sycl::accessor after(to, group, sycl::write_only);
    auto change =
        sycl::reduction(largest_change, group, sycl::maximum<>(), sycl::property::reduction::initialize_to_identity());
    group.parallel_for(sycl::range(side - 2, side - 2), change, [=](sycl::id<2> inner, auto& largest) {
      const size_t y = inner[0] + 1;
      const size_t x = inner[1] + 1;
      const float mean = (before[y - 1][x] + before[y + 1][x] + before[y][x - 1] + before[y][x + 1]) / 4;
      after[y][x] = mean;
      largest.combine(sycl::fabs(mean - before[y][x]));
    });
  });
}

} // namespace

int main() try {
  sycl::queue queue;
  Plate now(sycl::range(side, side));
  Plate next(sycl::range(side, side));
  sycl::buffer<float> largest_change(1);
  heat_top_edge(queue, now);
  heat_top_edge(queue, next);

  int steps = 0;
  do {
    for (int i = 0; i < 100; ++i, ++steps) {
      relax(queue, now, next, largest_change);
      std::swap(now, next);
    }
  } while (sycl::host_accessor(largest_change, sycl::read_only)[0] > 1e-4F); // the only wait

  // By symmetry, the centre gets a quarter of the one hot edge's temperature.
  const float centre = sycl::host_accessor(now, sycl::read_only)[side / 2][side / 2];
  std::printf("After %d steps the centre is at %.2f degrees; in the limit it is at %.2f\n", steps, centre, hot / 4);
  return sycl::fabs(centre - hot / 4) < 0.2F ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
