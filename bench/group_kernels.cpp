// Kernels that lean on local memory, barriers and reductions, where checks cost the most. The argument is the number of
// integers to add up, a power of four; the matrices have a sixteenth as many elements.
#include "measure.hpp"

#include <sycl/sycl.hpp>

#include <cmath>

namespace {

template <class T> using Shared = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

void tiled_product(sycl::queue& queue, size_t side) {
  constexpr size_t tile = 16;
  const Shared<float> twos(side * side, 2, queue);
  const Shared<float> threes(side * side, 3, queue);
  Shared<float> product(side * side, 0, queue);
  const auto multiply = [&](sycl::handler& group) {
    const sycl::local_accessor<float, 2> rows({tile, tile}, group);
    const sycl::local_accessor<float, 2> columns({tile, tile}, group);
    const sycl::nd_range<2> space({side, side}, {tile, tile});
    group.parallel_for(space,
                       [=, left = twos.data(), right = threes.data(), out = product.data()](sycl::nd_item<2> item) {
                         const sycl::id<2> cell = item.get_global_id();
                         const sycl::id<2> own = item.get_local_id();
                         float total = 0;
                         for (size_t step = 0; step < side; step += tile) {
                           rows[own] = left[cell[0] * side + step + own[1]];
                           columns[own] = right[(step + own[0]) * side + cell[1]];
                           sycl::group_barrier(item.get_group());
                           for (size_t k = 0; k < tile; ++k) total += rows[own[0]][k] * columns[k][own[1]];
                           sycl::group_barrier(item.get_group());
                         }
                         out[cell[0] * side + cell[1]] = total;
                       });
  };
  measure("tiled-product", 1, [&] { queue.submit(multiply).wait(); });
  verify("tiled product", product == Shared<float>(side * side, static_cast<float>(6 * side), queue));
}

void tree_sum(sycl::queue& queue, const Shared<int>& ones) {
  constexpr size_t width = 256;
  Shared<int> sums(ones.size() / width, 0, queue);
  const auto fold = [&](sycl::handler& group) {
    const sycl::local_accessor<int> level(width, group);
    group.parallel_for(sycl::nd_range<1>(ones.size(), width),
                       [=, in = ones.data(), out = sums.data()](sycl::nd_item<1> item) {
                         const size_t own = item.get_local_id(0);
                         level[own] = in[item.get_global_id(0)];
                         for (size_t half = width / 2; half != 0; half /= 2) {
                           sycl::group_barrier(item.get_group());
                           if (own < half) level[own] += level[own + half];
                         }
                         if (own == 0) out[item.get_group(0)] = level[0];
                       });
  };
  measure("tree-sum", 1, [&] { queue.submit(fold).wait(); });
  verify("tree sum", sums == Shared<int>(sums.size(), width, queue));
}

void reduction(sycl::queue& queue, const Shared<int>& ones) {
  Shared<int> sum(1, 0, queue);
  measure("reduction", 1, [&] {
    const auto add = [in = ones.data()](size_t i, auto& partial) { partial += in[i]; };
    queue.parallel_for(ones.size(), sycl::reduction(sum.data(), sycl::plus<>()), add).wait();
  });
  verify("reduction", static_cast<size_t>(sum[0]) == runs * ones.size());
}

} // namespace

int main(int, char** argv) try {
  sycl::queue queue{sycl::property::queue::in_order()};
  const Shared<int> ones(elements(argv), 1, queue);
  tiled_product(queue, static_cast<size_t>(std::sqrt(ones.size())) / 4);
  tree_sum(queue, ones);
  reduction(queue, ones);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
