// Code that lowering replaces by a faster form for the usual values.
#include "support/testing.hpp"

#include <candor/checks.hpp>

#include <numeric>
#include <random>

TEST_CASE_TEMPLATE("integers divide exactly by a value in each lane and by a common one", T, int8_t, uint16_t, int32_t,
                   uint32_t, int64_t, uint64_t) {
  constexpr size_t count = 2048;
  sycl::queue queue;
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): the same values in every run
  Shared<T> dividends(queue, count);
  Shared<T> divisors(queue, count);
  for (size_t i = 0; i < count; ++i) {
    // The first half has small values only, so that whole vectors take the fast path for 64-bit integers.
    const unsigned shift = i < count / 2 ? 33 : 0;
    divisors[i] = static_cast<T>(random() >> (shift + random() % (64 - shift)));
    if (divisors[i] == 0 || divisors[i] == T(-1)) divisors[i] = 3;
    dividends[i] = static_cast<T>(random() >> shift);
    if (i % 3 == 0) dividends[i] = dividends[i] / divisors[i] * divisors[i];
  }
  Shared<T> out(queue, 4 * count);
  for (const T common : {T(1), T(7), T(49), std::numeric_limits<T>::max(), T(-3)}) {
    queue.parallel_for(count, [=, a = dividends.data(), b = divisors.data(), out = out.data()](sycl::id<1> i) {
      out[i] = a[i] / b[i];
      out[count + i] = a[i] % b[i];
      out[2 * count + i] = a[i] / common;
      out[3 * count + i] = a[i] % common;
    });
    queue.wait();
    const auto divisor = [&](size_t i) { return i < 2 * count ? divisors[i % count] : common; };
    CHECK_EACH(out, i, i / count % 2 == 0 ? dividends[i % count] / divisor(i) : dividends[i % count] % divisor(i));
  }
}

TEST_CASE("a stencil with clamped indices is right at its edges") {
  sycl::queue queue;
  for (const int n : {5, 100, 1000}) {
    Shared<int> in(queue, n);
    Shared<int> out(queue, n);
    for (int i = 0; i < n; ++i) in[i] = i * i % 101;
    const auto stencil = [n, in = in.data()](size_t index) {
      const int i = index;
      return in[std::max(i - 20, 0)] + 3 * in[std::min(i + 3, n - 1)] + 5 * in[index > 0 ? index - 1 : 0] +
             7 * in[i + 1 < n ? i + 1 : i - 1] + 11 * in[std::clamp(n - 10 - i, 0, n - 1)];
    };
    queue.parallel_for(n, [=, out = out.data()](sycl::id<1> i) { out[i] = stencil(i); }).wait();
    CHECK_EACH(out, i, stencil(i));
  }
}

TEST_CASE("work-groups that wait for each other through ordinary memory get on") {
  const sycl::backend backend = sycl::device().get_backend();
  skip_unless(backend == sycl::backend::cuda && !candor::is_checking(), "this race is only meant to work on a GPU");
  constexpr int count = 2048;
  sycl::queue queue;
  Shared<int> depths(queue, count, -1);
  depths[count - 1] = 0;
  queue.parallel_for(sycl::nd_range<1>(64, 1), [depths = depths.data()](sycl::nd_item<1> item) {
    for (int k = count - 1 - static_cast<int>(item.get_global_id(0)); k > 0;)
      if (const int depth = depths[k]; depth >= 0) {
        depths[k - 1] = depth + 1;
        k -= 64;
      }
  });
  queue.wait();
  CHECK_EACH(depths, i, count - 1 - i);
}

TEST_CASE_TEMPLATE("work-items walk along rows, and read whole structures from anywhere", T, int32_t, float, int64_t) {
  constexpr size_t rows = 300;
  sycl::queue queue;
  for (const size_t columns : {1, 4, 23}) {
    Shared<T> matrix(queue, rows * columns);
    Shared<std::array<T, 4>> records(queue, rows);
    Shared<T> out(queue, 2 * rows);
    for (size_t i = 0; i < matrix.size(); ++i) matrix[i] = T(i * i % 31);
    for (size_t i = 0; i < rows; ++i) records[i] = {T(i), T(i % 3), T(i % 5), T(i % 7)};
    const auto work = [columns, matrix = matrix.data(), records = records.data()](size_t i) {
      T sum = 0;
      for (size_t j = 0; j < columns; ++j) sum += matrix[i * columns + j] * T(j + 1);
      // A work-item that skips this would read far outside of the array.
      if (const size_t place = i % 5 == 0 ? size_t{1} << 40 : i * 7 % rows; place < rows * columns)
        sum += records[place][0] + 2 * records[place][1] + 3 * records[place][2] + 4 * records[place][3];
      return sum - records[i][0] * records[i][1] + records[i][2] * records[i][3];
    };
    queue.parallel_for(rows, [=, out = out.data()](sycl::id<1> i) { out[i] = work(i); });
    queue.parallel_for(sycl::nd_range<1>(rows, 20), [=, out = out.data() + rows](sycl::nd_item<1> item) {
      out[item.get_global_id(0)] = work(item.get_global_id(0));
    });
    queue.wait();
    CHECK_EACH(out, i, work(i % rows));
  }
}

TEST_CASE("a range or a group that is one column runs its work-items side by side") {
  constexpr size_t columns = 312;
  constexpr size_t rows = 9;
  sycl::queue queue({sycl::property::queue::in_order()});
  Shared<int> in(queue, rows * columns);
  std::iota(in.begin(), in.end(), 0);
  const auto column_sum = [in = in.data(), rows = std::max<size_t>(in[9], 1)](size_t column, size_t extra) {
    size_t sum = extra;
    for (size_t row = 0; row < rows; ++row) sum += in[row * columns + column];
    return sum;
  };
  Shared<size_t> sums(queue, 4 * columns);
  size_t* out = sums.data();
  queue.parallel_for(sycl::range(columns, 1), sycl::id(0, 5),
                     [=](sycl::item<2> i) { out[i[0]] = column_sum(i[0], i[1] + i.get_range(1)); });
  queue.parallel_for(sycl::range(3, columns / 3, 1), [=](sycl::item<3> i) {
    out[columns + i.get_linear_id()] = column_sum(i[0] * (columns / 3) + i[1], i[2] + 6);
  });
  queue.parallel_for(sycl::range(columns, 1, 1),
                     [=](sycl::id<3> i) { out[2 * columns + i[0]] = column_sum(i[0], i[1] + i[2] + 6); });
  queue.parallel_for(sycl::nd_range<2>({columns, 3}, {24, 1}), [=](sycl::nd_item<2> item) {
    const size_t column = item.get_group(0) * 24 + item.get_local_linear_id();
    if (item.get_global_id(1) == 2) out[3 * columns + item.get_global_id(0)] = column_sum(column, 6);
  });
  queue.wait();
  CHECK_EACH(sums, i, column_sum(i % columns, 6));
}

TEST_CASE_TEMPLATE("a kernel leaves alone what its conditions exclude, wherever a vector ends", T, float, int64_t) {
  constexpr size_t rows = 12;
  constexpr size_t columns = 288;
  sycl::queue queue;
  for (const auto& [first, last] : {std::pair<size_t, size_t>(1, 287), {8, 40}, {13, 14}, {31, 97}, {0, 0}}) {
    Shared<T> cells(queue, rows * columns, -1);
    const auto is_inside = [first = first, last = last](size_t row, size_t column) {
      return row > 0 && column >= first && row < rows - 1 && (column < last || (row == 3 && column > 280));
    };
    queue.parallel_for(sycl::range(rows, columns), [=, out = cells.data()](sycl::item<2> i) {
      if (is_inside(i[0], i[1])) out[i.get_linear_id()] = static_cast<T>(i[1]);
    });
    queue.wait();
    CHECK_EACH(cells, i, is_inside(i / columns, i % columns) ? static_cast<T>(i % columns) : T(-1));
  }
}
