#include "support/testing.hpp"

#include <bit>

#include <algorithm>
#include <numeric>

namespace {

template <int Size> using Width = std::integral_constant<int, Size>;

/// Runs `function(item)` in two groups with sub-groups of `Size`. Skips the case if the device has none.
template <int Size, class Function> std::vector<long long> in_sub_groups(size_t local, const Function& function) {
  skip_without_sub_groups_of(Size);
  sycl::queue queue;
  Shared<long long> results(queue, 2 * local);
  queue
      .parallel_for(sycl::nd_range<1>(2 * local, local),
                    [=, out = results.data()](sycl::nd_item<1> item)
                        [[sycl::reqd_sub_group_size(Size)]] { out[item.get_global_id(0)] = function(item); })
      .wait();
  return {results.begin(), results.end()};
}

/// Where a work-item is, as the host works it out.
struct Place {
  Place(size_t id, size_t local, size_t width)
      : sub_group(id % local / width), lane(id % local % width), size(std::min(width, local - sub_group * width)),
        first(id - lane) {}

  size_t sub_group;
  size_t lane;
  size_t size;
  size_t first; ///< the global id of lane 0
};

size_t sum_of(size_t first, size_t count) { return first * count + count * (count - 1) / 2; }

} // namespace

TEST_CASE("sub-group sizes are powers of two in rising order, and on the CPU 8, 16 and 32") {
  const sycl::device device;
  const std::vector<size_t> sizes = device.get_info<sycl::info::device::sub_group_sizes>();
  CHECK((!sizes.empty() && std::ranges::is_sorted(sizes) && std::ranges::all_of(sizes, std::has_single_bit<size_t>)));
  if (device.get_backend() == sycl::backend::cpu) CHECK(sizes == std::vector<size_t>{8, 16, 32});
}

TEST_CASE_TEMPLATE("sub-group functions, in whole sub-groups and in a partial last one", W, Width<8>, Width<16>,
                   Width<32>) {
  constexpr size_t width = W::value;
  for (const size_t local : {64, 75}) {
    const auto place = [&](size_t id) { return Place(id, local, width); };

    const auto shape = in_sub_groups<width>(local, [](sycl::nd_item<1> item) {
      const sycl::sub_group g = item.get_sub_group();
      return (((g.get_max_local_range()[0] * 100 + g.get_group_range()[0]) * 100 + g.get_group_id()[0]) * 100 +
              g.get_local_range()[0]) *
                 100 +
             g.get_local_id()[0];
    });
    CHECK_EACH(shape, i,
               (((width * 100 + (local + width - 1) / width) * 100 + place(i).sub_group) * 100 + place(i).size) * 100 +
                   place(i).lane);

    const auto moved = in_sub_groups<width>(local, [](sycl::nd_item<1> item) {
      const sycl::sub_group g = item.get_sub_group();
      const size_t id = item.get_global_id(0);
      const size_t lane = g.get_local_linear_id();
      const size_t size = g.get_local_linear_range();
      const size_t left = sycl::shift_group_left(g, id, 2);
      const size_t right = sycl::shift_group_right(g, id);
      const auto partner = static_cast<size_t>(sycl::permute_group_by_xor(g, static_cast<double>(id), 1));
      return sycl::select_from_group(g, id, size - 1 - lane) + (sycl::group_broadcast(g, id, 2) << 8) +
             (lane + 2 < size ? left << 16 : 0) + (lane > 0 ? right << 24 : 0) +
             ((lane ^ 1) < size ? partner << 32 : 0);
    });
    CHECK_EACH(moved, i, [&, p = place(i)] {
      return p.first + p.size - 1 - p.lane + ((p.first + 2) << 8) + (p.lane + 2 < p.size ? (i + 2) << 16 : 0) +
             (p.lane > 0 ? (i - 1) << 24 : 0) + ((p.lane ^ 1) < p.size ? (p.first + (p.lane ^ 1)) << 32 : 0);
    }());

    const auto combined = in_sub_groups<width>(local, [](sycl::nd_item<1> item) {
      const sycl::sub_group g = item.get_sub_group();
      const size_t id = item.get_global_id(0);
      const size_t votes = sycl::any_of_group(g, id == 70) + 2 * sycl::all_of_group(g, id < 72);
      return sycl::reduce_over_group(g, id, sycl::plus<>()) +
             (sycl::exclusive_scan_over_group(g, id, sycl::plus<>()) << 16) + (votes << 32);
    });
    CHECK_EACH(combined, i, [&, p = place(i)] {
      const size_t votes = (p.first <= 70 && 70 < p.first + p.size) + 2 * (p.first + p.size <= 72);
      return sum_of(p.first, p.size) + (sum_of(p.first, p.lane) << 16) + (votes << 32);
    }());
  }
}

TEST_CASE_TEMPLATE("sub-group functions in branches and loops that only some sub-groups take", W, Width<8>, Width<16>,
                   Width<32>) {
  constexpr size_t width = W::value;
  constexpr size_t local = 107;
  const auto results = in_sub_groups<width>(local, [](sycl::nd_item<1> item) {
    const sycl::sub_group g = item.get_sub_group();
    size_t value = item.get_global_id(0);
    if (g.get_group_linear_id() % 2 == 1) value = sycl::reduce_over_group(g, value, sycl::maximum<>());
    item.barrier();
    for (uint32_t round = 0; round < g.get_group_linear_id() % 3; ++round) {
      value += sycl::group_broadcast(g, value);
      sycl::group_barrier(g);
    }
    return value;
  });
  CHECK_EACH(results, i, [&, p = Place(i, local, width)] {
    const bool reduced = p.sub_group % 2 == 1;
    const size_t leader = reduced ? p.first + p.size - 1 : p.first;
    return (reduced ? leader : i) + leader * ((1U << p.sub_group % 3) - 1);
  }());
}

TEST_CASE_TEMPLATE("a shift from outside the sub-group gives the own value, and a selection wraps", W, Width<8>,
                   Width<16>, Width<32>) {
  constexpr size_t width = W::value;
  for (const uint32_t step : {1, 5}) {
    const auto results = in_sub_groups<width>(64, [step](sycl::nd_item<1> item) {
      const sycl::sub_group g = item.get_sub_group();
      const auto id = static_cast<int64_t>(item.get_global_id(0));
      return sycl::shift_group_left(g, id, step) + (sycl::shift_group_right(g, id, step) << 8) +
             (sycl::shift_group_left(g, id, 3) << 16) + (sycl::permute_group_by_xor(g, id, step) << 24) +
             (sycl::select_from_group(g, id, g.get_local_linear_id() + step) << 32);
    });
    CHECK_EACH(results, i, [&, p = Place(i, 64, width)] {
      const auto left = [&](size_t by) { return p.lane + by < width ? i + by : i; };
      return left(step) + ((p.lane >= step ? i - step : i) << 8) + (left(3) << 16) + ((i ^ step) << 24) +
             ((p.first + (p.lane + step) % width) << 32);
    }());
  }
}

TEST_CASE("many group functions of different types in a row, and in a loop") {
  constexpr size_t local = 107;
  constexpr int copies = 20;
  const auto results = in_sub_groups<16>(local, [](sycl::nd_item<1> item) {
    const sycl::group<1> g = item.get_group();
    const size_t own = item.get_local_id(0);
    size_t total = 0;
    const auto step = [&](size_t k) {
      total += sycl::reduce_over_group(g, static_cast<uint8_t>(own + k), sycl::maximum<>());
      total += sycl::group_broadcast(g, sycl::vec<size_t, 4>(own * k), 100)[3];
      total += sycl::inclusive_scan_over_group(g, k, sycl::plus<>());
      total += static_cast<size_t>(sycl::reduce_over_group(g, static_cast<float>(k), sycl::plus<>()));
    };
    [&]<size_t... K>(std::index_sequence<K...>) { (step(K), ...); }(std::make_index_sequence<copies>());
    for (size_t k = 0; k <= item.get_group(0) + 2; ++k) total += sycl::reduce_over_group(g, own * k, sycl::plus<>());
    return total;
  });
  CHECK_EACH(results, i,
             copies * (local - 1) + sum_of(0, copies) * (1 + 100 + (i % local + 1) + local) +
                 sum_of(0, i / local + 3) * sum_of(0, local));
}

TEST_CASE("work-group algorithms") {
  sycl::queue queue;
  for (const sycl::range<2> local : {sycl::range(1, 1), {3, 25}, {16, 16}}) {
    const size_t size = local.size();
    Shared<std::array<size_t, 6>> results(queue, 3 * size);
    queue
        .parallel_for(sycl::nd_range<2>(local * sycl::range(3, 1), local),
                      [=, out = results.data()](sycl::nd_item<2> item) {
                        const sycl::group<2> g = item.get_group();
                        const size_t id = item.get_global_linear_id();
                        out[id] = {sycl::reduce_over_group(g, id, size_t{5}, sycl::plus<>()),
                                   static_cast<size_t>(
                                       sycl::reduce_over_group(g, static_cast<float>(id), sycl::minimum<float>())),
                                   sycl::inclusive_scan_over_group(g, id, sycl::plus<>()),
                                   sycl::exclusive_scan_over_group(g, id, size_t{7}, sycl::plus<>()),
                                   sycl::group_broadcast(g, id, sycl::id(local[0] - 1, 0)),
                                   size_t{sycl::any_of_group(g, id == size)} +
                                       2 * size_t{sycl::none_of_group(g, id, [](size_t x) { return x == 0; })}};
                      })
        .wait();
    CHECK_EACH(results, i, [&, first = i / size * size] {
      return std::array<size_t, 6>{5 + sum_of(first, size),      first,
                                   sum_of(first, i - first + 1), 7 + sum_of(first, i - first),
                                   first + size - local[1],      size_t{first == size} + 2 * size_t{first != 0}};
    }());
  }
}

TEST_CASE("joint algorithms, over more and over fewer elements than work-items") {
  sycl::queue queue;
  for (const int count : {5, 333}) {
    Shared<int> input(queue, count);
    std::iota(input.begin(), input.end(), 1);
    Shared<int> inclusive(queue, count);
    Shared<long> exclusive(queue, count);
    Shared<int> scalars(queue, 3);
    queue
        .parallel_for(sycl::nd_range<1>(48, 48),
                      [=, in = input.data(), a = inclusive.data(), b = exclusive.data(),
                       out = scalars.data()](sycl::nd_item<1> item) {
                        const sycl::group<1> g = item.get_group();
                        sycl::joint_inclusive_scan(g, in, in + count, a, sycl::plus<>());
                        sycl::joint_exclusive_scan(g, in, in + count, b, 100L, sycl::plus<>());
                        const int sum = sycl::joint_reduce(g, in, in + count, sycl::plus<>());
                        const int largest =
                            sycl::joint_reduce(item.get_sub_group(), in, in + count, 7, sycl::maximum<>());
                        const bool found = sycl::joint_any_of(g, in, in + count, [](int x) { return x == 300; });
                        if (item.get_local_id(0) != 47) return;
                        out[0] = sum;
                        out[1] = largest;
                        out[2] = found;
                      })
        .wait();
    CHECK_EACH(inclusive, i, sum_of(1, i + 1));
    CHECK_EACH(exclusive, i, 100 + sum_of(1, i));
    CHECK_EACH(scalars, i,
               std::array<size_t, 3>{sum_of(1, count), static_cast<size_t>(std::max(count, 7)), count > 300}[i]);
  }
}

TEST_CASE("all of the device's local memory can be used, past 48 KiB too") {
  sycl::queue queue;
  const size_t count = queue.get_device().get_info<sycl::info::device::local_mem_size>() / sizeof(int);
  CHECK((count * sizeof(int) > 48 * 1024 || queue.get_backend() == sycl::backend::offload));
  Shared<int> results(queue, 64);
  queue
      .submit([&](sycl::handler& group) {
        sycl::local_accessor<int> cells(count, group);
        group.parallel_for(sycl::nd_range<1>(64, 64), [=, out = results.data()](sycl::nd_item<1> item) {
          const size_t me = item.get_local_id(0);
          for (size_t i = me; i < count; i += 64) cells[i] = static_cast<int>(i);
          item.barrier();
          out[me] = cells[count - 1 - me];
        });
      })
      .wait();
  CHECK_EACH(results, i, count - 1 - i);
}

TEST_CASE("on the CPU, a group algorithm takes none of the local memory") {
  sycl::queue queue;
  skip_unless(queue.get_backend() == sycl::backend::cpu, "other devices need local memory for it");
  const size_t count = queue.get_device().get_info<sycl::info::device::local_mem_size>() / sizeof(int);
  Shared<int> results(queue, 64);
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<int> cells(count, group);
    group.parallel_for(sycl::nd_range<1>(64, 64), [=, out = results.data()](sycl::nd_item<1> item) {
      const size_t me = item.get_local_id(0);
      cells[count - 1 - me] = static_cast<int>(me);
      const int sum = sycl::reduce_over_group(item.get_group(), 2, sycl::plus<>());
      out[me] = sum + cells[count - 64 + me];
    });
  });
  queue.wait();
  CHECK_EACH(results, i, 128 + 63 - i);
}

TEST_CASE("a broadcast of a size that is no power of two") {
  sycl::buffer<sycl::marray<short, 7>> cells(4);
  sycl::queue().submit([&](sycl::handler& group) {
    const sycl::accessor out(cells, group);
    group.parallel_for(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> item) {
      const sycl::marray<short, 7> own(static_cast<short>(item.get_local_id(0)));
      out[item.get_global_id()] = sycl::group_broadcast(item.get_group(), own, 2);
    });
  });
  for (const auto& cell : cells.get_host_access()) CHECK(sycl::all(cell == short{2}));
}

TEST_CASE("values that cross a barrier stay each sub-group's own unless all have the same") {
  sycl::queue queue;
  constexpr int size = 64;
  Shared<int> out(queue, size);
  Shared<int> rounds(queue, 1, 5);
  queue.submit([&, out = out.data(), rounds = rounds.data()](sycl::handler& group) {
    const sycl::local_accessor<int> cell(1, group);
    group.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
      const int own = static_cast<int>(item.get_local_id(0));
      int common = 1;
      int of_quarter = 0;
      int tests = 0;
      for (int round = 0; round < *rounds; ++round) {
        if (own == 0) cell[0] = common + round;
        sycl::group_barrier(item.get_group());
        const int before = std::exchange(common, cell[0] * 2);
        if (own >= 48) of_quarter += before;
        tests += (own <= round * 15 - 1) + (own > round * 16) + (round == own);
        sycl::group_barrier(item.get_group());
      }
      out[own] = common + 1000 * of_quarter + 1000000 * tests;
    });
  });
  queue.wait();
  const auto tests = [](int own) {
    int sum = 0;
    for (int round = 0; round < 5; ++round) sum += (own <= round * 15 - 1) + (own > round * 16) + (round == own);
    return sum;
  };
  CHECK_EACH(out, i, 84 + (i >= 48 ? 63000 : 0) + 1000000 * tests(static_cast<int>(i)));
}

TEST_CASE("private variables that are reached through pointers stay each work-item's own across a barrier") {
  sycl::queue queue;
  Shared<int> cells(queue, 128);
  std::iota(cells.begin(), cells.end(), 0);
  queue.parallel_for(sycl::nd_range<1>(128, 64), [cells = cells.data()](sycl::nd_item<1> item) {
    const size_t i = item.get_global_id(0);
    int plus = cells[i];
    int minus = -cells[i];
    int even = 0;
    int odd = 0;
    int* const all[4] = {&plus, &minus, &even, &odd};
    *all[2 + i % 2] = static_cast<int>(i) * 1000;
    int first[3] = {};
    int second[3] = {};
    int* const chosen = i % 3 == 0 ? first : second;
    chosen[cells[i] % 3] = 7 * cells[i];
    item.barrier();
    cells[i] = *all[cells[i] % 2] + even + odd + chosen[cells[i] % 3];
  });
  queue.wait();
  CHECK_EACH(cells, i, i * (i % 2 == 0 ? 1008 : 1006));
}
