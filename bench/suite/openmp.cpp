// The suite as one would write it for a CPU. It shows the limit, so the algorithms are the CPU's own.
#include "problems.hpp"

#include <cstring>
#include <omp.h>

namespace {

/// Measures `body(i)` for each i below `count`.
template <class Body> void measure_loop(const char* name, int count, const Body& body) {
  measure(name, 1, [&] {
#pragma omp parallel for schedule(guided)
    for (int i = 0; i < count; ++i) body(i);
  });
}

/// The same for a body without loops.
template <class Body> void measure_simd(const char* name, int count, const Body& body) {
  measure(name, 1, [&] {
#pragma omp parallel for simd firstprivate(body)
    for (int i = 0; i < count; ++i) body(i);
  });
}

/// Several vectors of partial sums hide the latency of an addition.
template <class Term> float measure_sum(const char* name, int count, const Term& term) {
  constexpr int width = 64;
  constexpr int stretch = 1 << 14;
  float total = 0;
  measure(name, 1, [&] {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum) firstprivate(term)
    for (int start = 0; start < count; start += stretch) {
      std::array<float, width> partial{};
      for (int i = start; i < start + stretch; i += width)
        for (int lane = 0; lane < width; ++lane) partial[lane] += term(i + lane);
      sum += std::reduce(partial.begin(), partial.end());
    }
    total = sum;
  });
  return total;
}

void triad(const char* name) {
  const Streams p;
  Floats out(p.n);
  measure_simd(name, p.n, [x = p.x.data(), y = p.y.data(), out = out.data()](int i) { out[i] = x[i] + 3 * y[i]; });
  p.check_triad(name, out);
}

void dot(const char* name) {
  const Streams p;
  p.check_dot(name, measure_sum(name, p.n, [x = p.x.data(), y = p.y.data()](int i) { return x[i] * y[i]; }));
}

void sum(const char* name) {
  const Streams p;
  p.check_sum(name, measure_sum(name, p.n, [x = p.x.data()](int i) { return x[i]; }));
}

void stencil_2d(const char* name) {
  const Stencil<2> p;
  Floats out(p.in.size());
  measure_loop(name, p.side - 2, [n = p.side, in = p.in.data(), out = out.data()](int row) {
#pragma omp simd
    for (int i = (row + 1) * n + 1; i < (row + 2) * n - 1; ++i)
      out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - in[i];
  });
  p.check(name, out);
}

void stencil_3d(const char* name) {
  const Stencil<3> p;
  Floats out(p.in.size());
  measure_loop(name, p.side - 2, [n = p.side, in = p.in.data(), out = out.data()](int slice) {
    for (int row = (slice + 1) * n + 1; row < (slice + 2) * n - 1; ++row)
#pragma omp simd
      for (int i = row * n + 1; i < (row + 1) * n - 1; ++i)
        out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - in[i];
  });
  p.check(name, out);
}

/// Keeps a stretch of one row's sums in registers.
void naive_product(const char* name) {
  const Product p = Product::naive();
  constexpr int columns = 64;
  Floats c(p.a.size());
  measure_loop(name, p.n / columns, [n = p.n, a = p.a.data(), b = p.b.data(), c = c.data()](int band) {
    const int left = band * columns;
    for (int row = 0; row < n; ++row) {
      float sums[columns] = {};
      for (int k = 0; k < n; ++k)
#pragma omp simd
        for (int j = 0; j < columns; ++j) sums[j] += a[row * n + k] * b[k * n + left + j];
      std::copy_n(sums, columns, &c[row * n + left]);
    }
  });
  p.check(name, c);
}

/// Copies a band of columns into one piece, and keeps four of its rows of sums in registers.
void tiled_product(const char* name) {
  const Product p = Product::tiled();
  constexpr int rows = 4;
  constexpr int columns = 16;
  Floats c(p.a.size());
  measure_loop(name, p.n / columns,
               [n = std::ptrdiff_t{p.n}, a = p.a.data(), b = p.b.data(), c = c.data()](std::ptrdiff_t band) {
                 std::vector<std::array<float, columns>> packed(n);
                 for (std::ptrdiff_t k = 0; k < n; ++k)
                   std::copy_n(&b[k * n + band * columns], columns, packed[k].begin());
                 for (std::ptrdiff_t top = 0; top < n; top += rows) {
                   using Vector = float __attribute__((vector_size(32), aligned(4)));
                   Vector sums[rows][2] = {};
                   for (std::ptrdiff_t k = 0; k < n; ++k)
                     for (int i = 0; i < rows; ++i)
                       for (int half = 0; half < 2; ++half)
                         sums[i][half] +=
                             a[(top + i) * n + k] * reinterpret_cast<const Vector*>(packed[k].data())[half];
                   for (int i = 0; i < rows; ++i)
                     std::memcpy(&c[(top + i) * n + band * columns], sums[i], sizeof sums[i]);
                 }
               });
  p.check(name, c);
}

void transpose(const char* name) {
  const Transpose p;
  constexpr int tile = Transpose::tile;
  Floats out(p.in.size());
  measure_loop(name, p.n / tile, [n = p.n, in = p.in.data(), out = out.data()](int band) {
    for (int left = 0; left < n; left += tile)
      for (int y = band * tile; y < (band + 1) * tile; ++y)
        for (int x = left; x < left + tile; ++x) out[y * n + x] = in[x * n + y];
  });
  p.check(name, out);
}

void n_body(const char* name) {
  const Bodies p;
  constexpr int width = 16;
  Floats out(3 * p.all.size());
  measure_loop(name, p.n / width, [&](int block) {
    float own[3][width];
    float sums[3][width] = {};
    for (int i = 0; i < width; ++i) {
      const Body& body = p.all[block * width + i];
      own[0][i] = body.x, own[1][i] = body.y, own[2][i] = body.z;
    }
    for (const Body& other : p.all)
#pragma omp simd
      for (int i = 0; i < width; ++i) {
        const float dx = other.x - own[0][i], dy = other.y - own[1][i], dz = other.z - own[2][i];
        const float near = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + 1);
        const float pull = other.mass * near * near * near;
        sums[0][i] += dx * pull, sums[1][i] += dy * pull, sums[2][i] += dz * pull;
      }
    for (int axis = 0; axis < 3; ++axis) std::copy_n(sums[axis], width, &out[axis * p.n + block * width]);
  });
  p.check(name, out);
}

void black_scholes(const char* name) {
  const Options p;
  Floats out(p.n);
  measure_simd(name, p.n,
               [spot = p.spot.data(), strike = p.strike.data(), years = p.years.data(), out = out.data()](int i) {
                 out[i] = call_price(spot[i], strike[i], years[i]);
               });
  p.check(name, out);
}

void mandelbrot(const char* name) {
  const Mandelbrot p;
  Ints out(size_t{1} * p.n * p.n);
  constexpr int width = 16;
  measure(name, 1, [&] {
#pragma omp parallel for schedule(dynamic, 64)
    for (int first = 0; first < p.n * p.n; first += width) {
      const int row = first / p.n;
      const int column = first % p.n;
      const float cy = static_cast<float>(row) * p.step - 1.5F;
      std::array<float, width> x{};
      std::array<float, width> y{};
      std::array<int, width> counts{};
      for (int step = 0, inside = 1; step < 256 && inside != 0; ++step) {
        inside = 0;
#pragma omp simd reduction(| : inside)
        for (int i = 0; i < width; ++i) {
          const int stays = x[i] * x[i] + y[i] * y[i] <= 4 ? 1 : 0;
          const float next_x = x[i] * x[i] - y[i] * y[i] + (static_cast<float>(column + i) * p.step - 2);
          const float next_y = 2 * x[i] * y[i] + cy;
          x[i] = stays ? next_x : 4;
          y[i] = stays ? next_y : 4;
          counts[i] += stays;
          inside |= stays;
        }
      }
      std::copy(counts.begin(), counts.end(), &out[first]);
    }
  });
  p.check(name, out);
}

void histogram(const char* name) {
  const Histogram p;
  Ints out(Histogram::bins);
  measure(name, 1, [&, counts = out.data()] {
#pragma omp parallel for reduction(+ : counts[ : Histogram::bins])
    for (int i = 0; i < p.n; ++i) ++counts[p.in[i]];
  });
  p.check(name, out);
}

void scan(const char* name) {
  const Scan p;
  Ints out(p.n);
  Ints sums(omp_get_max_threads());
  measure(name, 1, [&] {
#pragma omp parallel
    {
      const int own = omp_get_thread_num();
      const auto start = [&](int64_t thread) { return p.n * thread / omp_get_num_threads(); };
      const auto first = p.in.begin() + start(own);
      const auto last = p.in.begin() + start(own + 1);
      sums[own] = std::reduce(first, last);
#pragma omp barrier
      std::inclusive_scan(first, last, out.begin() + start(own), std::plus(),
                          std::reduce(sums.begin(), sums.begin() + own));
    }
  });
  p.check(name, out);
}

void sparse(const char* name) {
  const Sparse p;
  Floats y(p.n);
  measure_loop(name, p.n, [&](int row) {
    float sum = 0;
    for (int i = p.starts[row]; i < p.starts[row + 1]; ++i) sum += p.values[i] * p.x[p.columns[i]];
    y[row] = sum;
  });
  p.check(name, y);
}

} // namespace

int main(int count, char** arguments) { run_kernels(count, arguments, SUITE); }
