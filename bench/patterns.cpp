// Ways of indexing and dividing that other people's programs use, in SYCL or in CUDA. The argument is the side of a
// square matrix, a multiple of 256.
#include "portable.hpp"

namespace {

#ifndef __CUDACC__

/// Each work-item adds up a tile that its work-group has loaded.
void hierarchical(const std::vector<int>& input, int side) {
  const Array<int> in(input), out(input.size());
  const auto weighted_sum = [](const int* tile, size_t weight) {
    int sum = 0;
    for (int k = 0; k < 64; ++k) sum += tile[k] * static_cast<int>(weight ^ k);
    return sum;
  };
  const auto submit = [&](sycl::handler& handler) {
    handler.parallel_for_work_group(sycl::range<1>(side * side / 64), sycl::range<1>(64),
                                    [=, in = in.data(), out = out.data()](sycl::group<1> group) {
                                      int tile[64];
                                      group.parallel_for_work_item([&](sycl::h_item<1> item) {
                                        tile[item.get_local_id(0)] = in[item.get_global_id(0)];
                                      });
                                      group.parallel_for_work_item([&](sycl::h_item<1> item) {
                                        out[item.get_global_id(0)] = weighted_sum(tile, item.get_local_id(0));
                                      });
                                    });
  };
  measure("hierarchical", 1, [&] { queue().submit(submit).wait(); });
  check_some("hierarchical", out.values(), [&](size_t i) { return weighted_sum(&input[i / 64 * 64], i % 64); });
}

void histogram_by_reduction(const std::vector<int>& input) {
  constexpr size_t bins = 256;
  const Array<int> in(input), counts(bins);
  measure("array-reduction", 1, [&] {
    queue()
        .parallel_for(sycl::range<1>(input.size()),
                      sycl::reduction(sycl::span<int, bins>(counts.data(), bins), sycl::plus<>()),
                      [in = in.data()](sycl::id<1> i, auto& bin) { bin[in[i]] += 1; })
        .wait();
  });
  verify("array reduction", counts.values()[7] == runs * std::count(input.begin(), input.end(), 7));
}

#endif

} // namespace

int main(int, char** argv) {
  const int side = static_cast<int>(elements(argv));
  const int last = side * side - 1;
  const int divisor = side - 1;
  const std::vector<int> matrix = numbers<int>(elements(argv) * elements(argv), 0, 255);

  measure_elements("row-sums", matrix, side, [side] ON_BOTH(const int* in, int row) {
    int sum = 0;
    for (int column = 0; column < side; ++column) sum += in[row * side + column];
    return sum;
  });
  measure_elements("column-sums", matrix, side, [side] ON_BOTH(const int* in, int column) {
    int sum = 0;
    for (int row = 0; row < side; ++row) sum += in[row * side + column];
    return sum;
  });
  measure_elements("clamped-stencil", matrix, side * side, [last] ON_BOTH(const int* in, int i) {
    int sum = 0;
    for (int near = i - 4; near <= i + 4; ++near) sum += in[near < 0 ? 0 : near > last ? last : near];
    return sum;
  });
  measure_elements("divide-by-data", matrix, side * side, [] ON_BOTH(const int* in, int i) {
    int sum = 0;
    for (int k = 1; k <= 8; ++k) sum += i / (in[i] + k);
    return sum;
  });
  measure_elements("fixed-divisor", matrix, side * side, [divisor] ON_BOTH(const int* in, int i) {
    int sum = 0;
    for (int k = 1; k <= 8; ++k) sum += (i + k * in[i]) % divisor;
    return sum;
  });
#ifndef __CUDACC__
  hierarchical(matrix, side);
  histogram_by_reduction(matrix);
#endif
}
