// Tiled matrix products on a GPU's matrix units. This is both a SYCL and a CUDA program. A work-group of 8 warps
// computes a block of 128 x 128 elements, and each warp 4 x 2 tiles of that.
#include "fragments.hpp"

#include <type_traits>

namespace {

constexpr int block = 128;
constexpr int warp_rows = 4;
constexpr int warp_columns = 2;

struct alignas(16) Chunk {
  uint32_t words[4];
};

/// A part of a factor in local memory. The unused chunk after each row spreads the rows over the banks.
template <class T, int Rows, int Columns> struct Panel {
  static constexpr int per_chunk = sizeof(Chunk) / sizeof(T);
  static constexpr int stride = Columns + per_chunk;

  ON_DEVICE void fetch(const T* from, int from_stride, int thread) {
#pragma unroll
    for (int round = 0; round < Rows * Columns / per_chunk / group_size; ++round) {
      const int first = (round * group_size + thread) * per_chunk;
      *reinterpret_cast<Chunk*>(elements + first / Columns * stride + first % Columns) =
          *reinterpret_cast<const Chunk*>(from + first / Columns * from_stride + first % Columns);
    }
  }

  alignas(32) T elements[Rows * stride];
};

/// `Order` is that of `b`. Unless it `IsStaged` in local memory, each warp loads its tiles from global memory.
template <class Element, class T, class Result, int Depth, class Order, bool IsStaged> struct Product {
  static constexpr bool by_rows = std::is_same_v<Order, RowMajor>;
  static constexpr int panel_depth = 64 / sizeof(T);
  using LeftPanel = Panel<T, block, panel_depth>;
  using RightPanel = std::conditional_t<by_rows, Panel<T, panel_depth, block>, LeftPanel>;
  using Sums = Sum<Result, Depth>[warp_rows][warp_columns];

  ON_BOTH static int in_right(int k, int column, int stride) {
    return by_rows ? k * stride + column : column * stride + k;
  }

  ON_DEVICE static void add_panel(const Warp& warp, Sums& sums, const T* a, int a_stride, const T* b, int b_stride) {
#pragma unroll
    for (int k = 0; k < panel_depth; k += Depth) {
      Right<Element, Depth, Order> right[warp_columns];
#pragma unroll
      for (int j = 0; j < warp_columns; ++j) warp.load(right[j], b + in_right(k, j * tile, b_stride), b_stride);
#pragma unroll
      for (int i = 0; i < warp_rows; ++i) {
        Left<Element, Depth> left;
        warp.load(left, a + i * tile * a_stride + k, a_stride);
#pragma unroll
        for (int j = 0; j < warp_columns; ++j) warp.multiply(sums[i][j], left, right[j]);
      }
    }
  }

  ON_DEVICE void operator()(int index) const {
    const Warp warp;
    const int thread = index % group_size;
    const int top = index / group_size / (n / block) * block;
    const int side = index / group_size % (n / block) * block;
    const int row = thread / 128 * warp_rows * tile;
    const int column = thread / 32 % 4 * warp_columns * tile;
    Sums sums;
#pragma unroll
    for (int i = 0; i < warp_rows * warp_columns; ++i) warp.clear(sums[i / warp_columns][i % warp_columns]);
    for (int k = 0; k < n; k += panel_depth) {
      if constexpr (IsStaged) {
        struct Panels {
          LeftPanel left;
          RightPanel right;
        };
        auto& [left, right] = warp.local<Panels>();
        left.fetch(a + top * n + k, n, thread);
        right.fetch(b + in_right(k, side, n), n, thread);
        warp.wait_for_group();
        add_panel(warp, sums, left.elements + row * LeftPanel::stride, LeftPanel::stride,
                  right.elements + in_right(0, column, RightPanel::stride), RightPanel::stride);
        warp.wait_for_group();
      } else {
        add_panel(warp, sums, a + (top + row) * n + k, n, b + in_right(k, side + column, n), n);
      }
    }
#pragma unroll
    for (int i = 0; i < warp_rows * warp_columns; ++i)
      warp.store(sums[i / warp_columns][i % warp_columns],
                 c + (top + row + i / warp_columns * tile) * n + side + column + i % warp_columns * tile, n);
  }

  const T* a;
  const T* b;
  Result* c;
  int n;
};

template <class Element, class T, class Result, int Depth, class Order, bool IsStaged = true>
void measure_product(const char* name, int n) {
  using Kernel = Product<Element, T, Result, Depth, Order, IsStaged>;
  const size_t count = static_cast<size_t>(n) * n;
  const std::vector<T> a = numbers<T>(count, -3, 3);
  const std::vector<T> b = numbers<T>(count, -3, 3);
  const Array<T> left(a);
  const Array<T> right(b);
  const Array<Result> result(count);
  const Kernel kernel{left.data(), right.data(), result.data(), n};
  measure(name, 1, [&] { run_for_each(n / block * (n / block) * group_size, kernel); });
  check_some(name, result.values(), [&](int i) {
    double sum = 0;
    for (int k = 0; k < n; ++k)
      sum += static_cast<float>(a[i / n * n + k]) * static_cast<float>(b[Kernel::in_right(k, i % n, n)]);
    return sum;
  });
}

} // namespace

int main(int, char** arguments) try {
  const auto n = static_cast<int>(elements(arguments));
  measure_product<Half, Half, float, 16, RowMajor>("half", n);
  measure_product<Half, Half, float, 16, ColumnMajor>("half-transposed", n);
  measure_product<Half, Half, float, 16, RowMajor, false>("half-unstaged", n);
  measure_product<Tf32, float, float, 8, ColumnMajor>("tf32", n);
  measure_product<signed char, signed char, int, 16, ColumnMajor>("int8", n);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
