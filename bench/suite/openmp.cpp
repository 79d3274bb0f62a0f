// The suite as one would write it for a CPU. It shows the limit, so the algorithms are the CPU's own.
#include "problems.hpp"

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

template <class Term> float measure_sum(const char* name, int count, const Term& term) {
  float total = 0;
  measure(name, 1, [&] {
    float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (int i = 0; i < count; ++i) sum += term(i);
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

/// Works on a block of `Rows` by `Columns` sums at a time.
template <int Rows, int Columns> void product(const char* name, const Product& p) {
  Floats c(p.a.size());
  measure_loop(name, p.n / Columns, [n = p.n, a = p.a.data(), b = p.b.data(), c = c.data()](int block) {
    const int left = block * Columns;
    for (int top = 0; top < n; top += Rows) {
      float sums[Rows][Columns] = {};
      for (int k = 0; k < n; ++k)
        for (int i = 0; i < Rows; ++i)
#pragma omp simd
          for (int j = 0; j < Columns; ++j) sums[i][j] += a[(top + i) * n + k] * b[k * n + left + j];
      for (int i = 0; i < Rows; ++i) std::copy_n(sums[i], Columns, &c[(top + i) * n + left]);
    }
  });
  p.check(name, c);
}

void naive_product(const char* name) { product<1, 64>(name, Product::naive()); }
void tiled_product(const char* name) { product<Product::tile, Product::tile>(name, Product::tiled()); }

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
  measure_loop(name, p.n * p.n, [&](int i) { out[i] = steps_to_escape(i / p.n, i % p.n, p.step); });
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
