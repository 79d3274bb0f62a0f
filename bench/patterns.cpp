// Ways of indexing and dividing that other people's programs use, in SYCL or in CUDA. The argument is the side of a
// square matrix, a multiple of 256.
#include "portable.hpp"

#include <numeric>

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

/// The range has a second dimension of size 1, so neighbouring work-items differ in the first.
void column_range(const std::vector<int>& input, int side) {
  const Array<int> in(input), out(side);
  const auto column_sum = [side](const int* matrix, size_t column) {
    int sum = 0;
    for (size_t row = 0; row < static_cast<size_t>(side); ++row) sum += matrix[row * side + column];
    return sum;
  };
  const auto kernel = [=, in = in.data(), out = out.data()](sycl::id<2> i) { out[i[0]] = column_sum(in, i[0]); };
  measure("column-range", 1, [&] { queue().parallel_for(sycl::range<2>(side, 1), kernel).wait(); });
  check_some("column-range", out.values(), [&](size_t i) { return column_sum(input.data(), i); });
}

/// The rows are short, so many vectors hold a work-item that the condition excludes.
void interior_stencil(const std::vector<int>& input) {
  constexpr size_t columns = 256;
  const size_t rows = input.size() / columns;
  const Array<int> in(input), out(input.size());
  const auto is_inside = [rows](size_t row, size_t column) {
    return row > 0 && column > 0 && row < rows - 1 && column < columns - 1;
  };
  const auto cross = [](const int* cell) { return cell[-1] + cell[1] + *(cell - columns) + cell[columns]; };
  const auto kernel = [=, in = in.data(), out = out.data()](sycl::item<2> i) {
    if (is_inside(i[0], i[1])) out[i.get_linear_id()] = cross(in + i.get_linear_id());
  };
  measure("interior-stencil", 1, [&] { queue().parallel_for(sycl::range<2>(rows, columns), kernel).wait(); });
  check_some("interior-stencil", out.values(),
             [&](size_t i) { return is_inside(i / columns, i % columns) ? cross(&input[i]) : 0; });
}

/// Each work-item gets the sum of those that follow it in its work-group.
void group_algorithms(const std::vector<int>& input) {
  const Array<int> in(input), out(input.size());
  const auto kernel = [in = in.data(), out = out.data()](sycl::nd_item<1> item) {
    const int own = in[item.get_global_id(0)];
    out[item.get_global_id(0)] = sycl::reduce_over_group(item.get_group(), own, sycl::plus<>()) -
                                 sycl::inclusive_scan_over_group(item.get_group(), own, sycl::plus<>());
  };
  measure("group-algorithms", 1, [&] { queue().parallel_for(sycl::nd_range<1>(input.size(), 256), kernel).wait(); });
  check_some("group-algorithms", out.values(),
             [&](size_t i) { return std::accumulate(input.data() + i + 1, input.data() + (i / 256 + 1) * 256, 0); });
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
  column_range(matrix, side);
  interior_stencil(matrix);
  group_algorithms(matrix);
#endif
}
