// The suite in standard SYCL, as people write it: ids are size_t, and no pointer is restricted.
#include "../portable.hpp"
#include "problems.hpp"

namespace {

template <class... Arguments> void measure_kernel(const char* name, const Arguments&... arguments) {
  measure(name, 1, [&] { queue().parallel_for(arguments...).wait(); });
}

template <class Group> void measure_group(const char* name, const Group& group) {
  measure(name, 1, [&] { queue().submit(group).wait(); });
}

auto sum_into(float* sum) {
  return sycl::reduction(sum, sycl::plus<float>(), sycl::property::reduction::initialize_to_identity());
}

void triad(const char* name) {
  const Streams p;
  const Array<float> x(p.x), y(p.y), out(p.n);
  measure_kernel(name, sycl::range<1>(p.n),
                 [x = x.data(), y = y.data(), out = out.data()](sycl::id<1> i) { out[i] = x[i] + 3 * y[i]; });
  p.check_triad(name, out.values());
}

void dot(const char* name) {
  const Streams p;
  const Array<float> x(p.x), y(p.y), sum(1);
  measure_kernel(name, sycl::range<1>(p.n), sum_into(sum.data()),
                 [x = x.data(), y = y.data()](sycl::id<1> i, auto& partial) { partial += x[i] * y[i]; });
  p.check_dot(name, sum.values()[0]);
}

void sum(const char* name) {
  const Streams p;
  const Array<float> x(p.x), sum(1);
  measure_kernel(name, sycl::range<1>(p.n), sum_into(sum.data()),
                 [x = x.data()](sycl::id<1> i, auto& partial) { partial += x[i]; });
  p.check_sum(name, sum.values()[0]);
}

void stencil_2d(const char* name) {
  const Stencil<2> p;
  const Array<float> in(p.in), out(p.in.size());
  const size_t n = p.side;
  measure_kernel(name, sycl::range<2>(n, n), [n, in = in.data(), out = out.data()](sycl::id<2> cell) {
    if (cell[0] == 0 || cell[0] == n - 1 || cell[1] == 0 || cell[1] == n - 1) return;
    const size_t i = cell[0] * n + cell[1];
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - in[i];
  });
  p.check(name, out.values());
}

void stencil_3d(const char* name) {
  const Stencil<3> p;
  const Array<float> in(p.in), out(p.in.size());
  const size_t n = p.side;
  measure_kernel(name, sycl::range<3>(n - 2, n - 2, n - 2), [n, in = in.data(), out = out.data()](sycl::id<3> cell) {
    const size_t i = ((cell[0] + 1) * n + cell[1] + 1) * n + cell[2] + 1;
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - in[i];
  });
  p.check(name, out.values());
}

void naive_product(const char* name) {
  const Product p = Product::naive();
  const Array<float> a(p.a), b(p.b), c(p.a.size());
  const size_t n = p.n;
  measure_kernel(name, sycl::range<2>(n, n), [n, a = a.data(), b = b.data(), c = c.data()](sycl::id<2> cell) {
    float sum = 0;
    for (size_t k = 0; k < n; ++k) sum += a[cell[0] * n + k] * b[k * n + cell[1]];
    c[cell[0] * n + cell[1]] = sum;
  });
  p.check(name, c.values());
}

void tiled_product(const char* name) {
  const Product p = Product::tiled();
  const Array<float> a(p.a), b(p.b), c(p.a.size());
  constexpr size_t tile = Product::tile;
  measure_group(name, [n = size_t(p.n), a = a.data(), b = b.data(), c = c.data()](sycl::handler& group) {
    const sycl::local_accessor<float, 2> rows({tile, tile}, group), columns({tile, tile}, group);
    group.parallel_for(sycl::nd_range<2>({n, n}, {tile, tile}), [=](sycl::nd_item<2> item) {
      const sycl::id<2> cell = item.get_global_id();
      const sycl::id<2> own = item.get_local_id();
      float sum = 0;
      for (size_t step = 0; step < n; step += tile) {
        rows[own] = a[cell[0] * n + step + own[1]];
        columns[own] = b[(step + own[0]) * n + cell[1]];
        sycl::group_barrier(item.get_group());
        for (size_t k = 0; k < tile; ++k) sum += rows[own[0]][k] * columns[k][own[1]];
        sycl::group_barrier(item.get_group());
      }
      c[cell[0] * n + cell[1]] = sum;
    });
  });
  p.check(name, c.values());
}

void transpose(const char* name) {
  const Transpose p;
  const Array<float> in(p.in), out(p.in.size());
  constexpr size_t tile = Transpose::tile;
  constexpr size_t rows = Transpose::rows;
  measure_group(name, [n = size_t(p.n), in = in.data(), out = out.data()](sycl::handler& group) {
    const sycl::local_accessor<float, 2> cells({tile, tile + 1}, group);
    group.parallel_for(sycl::nd_range<2>({n / tile * rows, n}, {rows, tile}), [=](sycl::nd_item<2> item) {
      const size_t y = item.get_local_id(0);
      const size_t x = item.get_local_id(1);
      const size_t top = item.get_group(0) * tile;
      const size_t left = item.get_group(1) * tile;
      for (size_t r = 0; r < tile; r += rows) cells[y + r][x] = in[(top + y + r) * n + left + x];
      sycl::group_barrier(item.get_group());
      for (size_t r = 0; r < tile; r += rows) out[(left + y + r) * n + top + x] = cells[x][y + r];
    });
  });
  p.check(name, out.values());
}

void n_body(const char* name) {
  const Bodies p;
  const Array<Body> bodies(p.all);
  const size_t n = p.n;
  const Array<float> out(3 * n);
  measure_kernel(name, sycl::range<1>(n), [n, bodies = bodies.data(), out = out.data()](sycl::id<1> i) {
    const Body own = bodies[i];
    float x = 0, y = 0, z = 0;
    for (size_t j = 0; j < n; ++j) {
      const Body other = bodies[j];
      const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      const float near = sycl::rsqrt(dx * dx + dy * dy + dz * dz + 1);
      const float pull = other.mass * near * near * near;
      x += dx * pull, y += dy * pull, z += dz * pull;
    }
    out[i] = x, out[n + i] = y, out[2 * n + i] = z;
  });
  p.check(name, out.values());
}

void black_scholes(const char* name) {
  const Options p;
  const Array<float> spot(p.spot), strike(p.strike), years(p.years), out(p.n);
  measure_kernel(name, sycl::range<1>(p.n),
                 [spot = spot.data(), strike = strike.data(), years = years.data(), out = out.data()](sycl::id<1> i) {
                   out[i] = call_price(spot[i], strike[i], years[i]);
                 });
  p.check(name, out.values());
}

void mandelbrot(const char* name) {
  const Mandelbrot p;
  const size_t n = p.n;
  const Array<int> out(n * n);
  measure_kernel(name, sycl::range<2>(n, n), [step = p.step, out = out.data()](sycl::item<2> cell) {
    out[cell.get_linear_id()] = steps_to_escape(static_cast<int>(cell[0]), static_cast<int>(cell[1]), step);
  });
  p.check(name, out.values());
}

template <sycl::memory_scope Scope> void add_to(int& cell, int amount) {
  sycl::atomic_ref<int, sycl::memory_order::relaxed, Scope>(cell).fetch_add(amount);
}

void histogram(const char* name) {
  const Histogram p;
  constexpr size_t bins = Histogram::bins;
  constexpr size_t per_item = Histogram::per_item;
  const Array<int> in(p.in), out(bins);
  measure_group(name, [n = size_t(p.n), in = in.data(), out = out.data()](sycl::handler& group) {
    const sycl::local_accessor<int> counts(bins, group);
    group.parallel_for(sycl::nd_range<1>(n / per_item, bins), [=](sycl::nd_item<1> item) {
      const size_t own = item.get_local_id(0);
      counts[own] = 0;
      sycl::group_barrier(item.get_group());
      for (size_t i = 0; i < per_item; ++i)
        add_to<sycl::memory_scope::work_group>(counts[in[(item.get_group(0) * per_item + i) * bins + own]], 1);
      sycl::group_barrier(item.get_group());
      add_to<sycl::memory_scope::device>(out[own], counts[own]);
    });
  });
  p.check(name, out.values());
}

void scan(const char* name) {
  const Scan p;
  constexpr size_t width = Scan::width;
  constexpr size_t per_item = Scan::per_item;
  const Array<int> in(p.in), sums(p.groups), out(p.n);
  const sycl::nd_range<1> all(p.n / per_item, width);
  measure(name, 1, [all, groups = size_t(p.groups), in = in.data(), sums = sums.data(), out = out.data()] {
    queue().parallel_for(all, [=](sycl::nd_item<1> item) {
      const size_t first = item.get_group(0) * width * per_item + item.get_local_id(0);
      int sum = 0;
      for (size_t i = 0; i < per_item; ++i) sum += in[first + i * width];
      sum = sycl::reduce_over_group(item.get_group(), sum, sycl::plus<int>());
      if (item.get_group().leader()) sums[item.get_group(0)] = sum;
    });
    queue().parallel_for(sycl::nd_range<1>(width, width), [=](sycl::nd_item<1> item) {
      sycl::joint_inclusive_scan(item.get_group(), sums, sums + groups, sums, sycl::plus<int>());
    });
    queue().parallel_for(all, [=](sycl::nd_item<1> item) {
      const size_t first = item.get_global_id(0) * per_item;
      int own[per_item];
      int sum = 0;
      for (size_t i = 0; i < per_item; ++i) own[i] = sum += in[first + i];
      int before = sycl::exclusive_scan_over_group(item.get_group(), sum, sycl::plus<int>());
      if (item.get_group(0) > 0) before += sums[item.get_group(0) - 1];
      for (size_t i = 0; i < per_item; ++i) out[first + i] = before + own[i];
    });
    queue().wait();
  });
  p.check(name, out.values());
}

void sparse(const char* name) {
  const Sparse p;
  const Array<int> starts(p.starts), columns(p.columns);
  const Array<float> values(p.values), x(p.x), y(p.n);
  measure_kernel(name, sycl::range<1>(p.n),
                 [starts = starts.data(), columns = columns.data(), values = values.data(), x = x.data(),
                  y = y.data()](sycl::id<1> row) {
                   float sum = 0;
                   for (int i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
                   y[row] = sum;
                 });
  p.check(name, y.values());
}

} // namespace

int main(int count, char** arguments) try {
  run_kernels(count, arguments, SUITE);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
