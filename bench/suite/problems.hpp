// The inputs of the suite's kernels, and the checks of their results. A program's arguments are `cpu` or `gpu`, which
// chooses the sizes, and then the kernels to run if not all.
#pragma once

#include "../measure.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <string_view>

inline bool is_large = false;

using Floats = std::vector<float>;
using Ints = std::vector<int>;

struct Kernel {
  const char* name;
  void (*run)(const char* name);
};

inline void run_kernels(int count, char** arguments, std::initializer_list<Kernel> kernels) {
  verify("the first argument, cpu or gpu", count > 1);
  is_large = std::string_view(arguments[1]) == "gpu";
  for (const Kernel& kernel : kernels)
    if (count == 2 || std::count(arguments + 2, arguments + count, std::string_view(kernel.name)) != 0)
      kernel.run(kernel.name);
}

/// Each program has a function of each of these names.
// clang-format off
#define SUITE \
  {{"triad", triad}, {"dot", dot}, {"sum", sum}, {"stencil-2d", stencil_2d}, {"stencil-3d", stencil_3d}, \
   {"naive-product", naive_product}, {"tiled-product", tiled_product}, {"transpose", transpose}, {"n-body", n_body}, \
   {"black-scholes", black_scholes}, {"mandelbrot", mandelbrot}, {"histogram", histogram}, {"scan", scan}, \
   {"sparse", sparse}}
// clang-format on

struct Streams {
  int n = is_large ? 1 << 28 : 1 << 24;
  Floats x = numbers<float>(n, -1, 1);
  Floats y = numbers<float>(n, -1, 1);

  void check_triad(const char* name, const Floats& out) const {
    check_some(name, out, [&](size_t i) { return x[i] + 3 * y[i]; });
  }
  void check_dot(const char* name, float sum) const {
    verify(name, sum == std::inner_product(x.begin(), x.end(), y.begin(), 0.0));
  }
  void check_sum(const char* name, float sum) const { verify(name, sum == std::accumulate(x.begin(), x.end(), 0.0)); }
};

/// Each inner cell becomes the sum of its neighbours along the axes, less itself. The others stay 0.
template <int Dimensions> struct Stencil {
  int side = Dimensions == 2 ? (is_large ? 16384 : 2048) : (is_large ? 512 : 160);
  Floats in = numbers<float>(static_cast<size_t>(std::pow(side, Dimensions)), 0, 9);

  void check(const char* name, const Floats& out) const {
    check_some(name, out, [&](size_t i) {
      float sum = -in[i];
      for (size_t step = 1; step < in.size(); step *= side) {
        if (const int along = static_cast<int>(i / step % side); along == 0 || along == side - 1) return 0.0F;
        sum += in[i - step] + in[i + step];
      }
      return sum;
    });
  }
};

struct Product {
  static constexpr int tile = 16;
  int n;
  Floats a = numbers<float>(size_t{1} * n * n, -4, 4);
  Floats b = numbers<float>(size_t{1} * n * n, -4, 4);

  static Product naive() { return {is_large ? 2048 : 512}; }
  static Product tiled() { return {is_large ? 2048 : 1024}; }

  void check(const char* name, const Floats& c) const {
    check_some(name, c, [&](size_t cell) {
      float sum = 0;
      for (size_t k = 0; k < static_cast<size_t>(n); ++k) sum += a[cell / n * n + k] * b[k * n + cell % n];
      return sum;
    });
  }
};

struct Transpose {
  static constexpr int tile = 32;
  static constexpr int rows = 8; ///< of a group
  int n = is_large ? 16384 : 2080;
  Floats in = numbers<float>(size_t{1} * n * n, 0, 9999);

  void check(const char* name, const Floats& out) const {
    check_some(name, out, [&](size_t i) { return in[i % n * n + i / n]; });
  }
};

struct alignas(16) Body {
  float x, y, z, mass;
};

/// The result has the three components of each body's acceleration.
struct Bodies {
  int n = is_large ? 1 << 16 : 4096;
  std::vector<Body> all = [this] {
    const Floats v = numbers<float>(4 * size_t(n), 1, 100);
    std::vector<Body> made(n);
    for (size_t i = 0; i < made.size(); ++i) made[i] = {v[4 * i], v[4 * i + 1], v[4 * i + 2], v[4 * i + 3] / 100};
    return made;
  }();

  void check(const char* name, const Floats& out) const {
    const auto expected = [&](size_t i) {
      const Body& own = all[i % n];
      double sum = 0;
      for (const Body& other : all) {
        const double d[] = {other.x - own.x, other.y - own.y, other.z - own.z};
        sum += d[i / n] * other.mass * std::pow(d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 1, -1.5);
      }
      return sum;
    };
    check_some(name, out, expected, 1e-3);
  }
};

/// The price of a call by Black and Scholes. Each programming model has its own `std::` functions for a kernel.
template <class T> ON_BOTH T call_price(T spot, T strike, T years) {
  const auto normal = [](T d) { // Abramowitz and Stegun, 26.2.17
    const T k = 1 / (1 + T(0.2316419) * std::abs(d));
    const T series =
        k * (T(0.31938153) + k * (T(-0.356563782) + k * (T(1.781477937) + k * (T(-1.821255978) + k * T(1.330274429)))));
    const T tail = T(0.3989422804) * std::exp(-d * d / 2) * series;
    return d > 0 ? 1 - tail : tail;
  };
  const T rate = T(0.02);
  const T volatility = T(0.3);
  const T spread = volatility * std::sqrt(years);
  const T d = (std::log(spot / strike) + (rate + volatility * volatility / 2) * years) / spread;
  return spot * normal(d) - strike * std::exp(-rate * years) * normal(d - spread);
}

struct Options {
  int n = is_large ? 1 << 26 : 1 << 21;
  Floats spot = numbers<float>(n, 5, 30);
  Floats strike = numbers<float>(n, 1, 100);
  Floats years = numbers<float>(n, 1, 10);

  void check(const char* name, const Floats& out) const {
    check_some(name, out, [&](size_t i) { return call_price<double>(spot[i], strike[i], years[i]); }, 1e-4);
  }
};

ON_BOTH inline int steps_to_escape(int row, int column, float step) {
  const float cx = static_cast<float>(column) * step - 2;
  const float cy = static_cast<float>(row) * step - 1.5F;
  float x = 0;
  float y = 0;
  int count = 0;
  for (; count < 256 && x * x + y * y <= 4; ++count) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  return count;
}

struct Mandelbrot {
  int n = is_large ? 8192 : 768;
  float step = 3.0F / static_cast<float>(n);

  /// On the set's edge, the count depends on which products are fused.
  void check(const char* name, const Ints& out) const {
    size_t wrong = 0;
    for (int i = 0; i < n * n; i += 97) wrong += out[i] != steps_to_escape(i / n, i % n, step);
    verify(name, wrong * 97 < out.size() / 100);
  }
};

struct Histogram {
  static constexpr int bins = 256;
  static constexpr int per_item = 64;
  int n = is_large ? 1 << 28 : 1 << 23;
  Ints in = numbers<int>(n, 0, bins - 1);

  void check(const char* name, const Ints& out) const {
    Ints counts(bins);
    for (const int value : in) counts[value] += runs;
    verify(name, out == counts);
  }
};

/// An inclusive scan in three steps: each group's sum, a scan of those, and each group's own scan.
struct Scan {
  static constexpr int width = 256;
  static constexpr int per_item = 4;
  int n = is_large ? 1 << 27 : 1 << 23;
  int groups = n / width / per_item;
  Ints in = numbers<int>(n, 0, 3);

  void check(const char* name, const Ints& out) const {
    Ints sums(n);
    std::partial_sum(in.begin(), in.end(), sums.begin());
    verify(name, out == sums);
  }
};

/// Compressed rows, each with 4 to 20 entries near the diagonal.
struct Sparse {
  int n = is_large ? 1 << 23 : 1 << 18;
  Ints starts = [this] {
    Ints sums = numbers<int>(n + 1, 4, 20);
    sums[0] = 0;
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    return sums;
  }();
  Ints columns = [this] {
    Ints all = numbers<int>(starts[n], 0, 2000);
    for (int row = 0; row < n; ++row)
      for (int i = starts[row]; i < starts[row + 1]; ++i) all[i] = (all[i] + row) % n;
    return all;
  }();
  Floats values = numbers<float>(starts[n], -4, 4);
  Floats x = numbers<float>(n, -4, 4);

  void check(const char* name, const Floats& y) const {
    check_some(name, y, [&](size_t row) {
      float sum = 0;
      for (int i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
      return sum;
    });
  }
};
