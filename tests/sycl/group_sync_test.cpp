// Group functions as synchronisation points, and in kernels whose work-items do not run side by side.
#include "support/testing.hpp"

#include <numeric>

namespace {

namespace this_work_item = sycl::ext::oneapi::this_work_item;

/// Whether the queries of the calling work-item agree with each other, and with the id and range of its kernel.
template <int D> bool queries_agree(sycl::id<D> index, sycl::range<D> extent) {
  const sycl::nd_item<D> item = this_work_item::get_nd_item<D>();
  const sycl::group<D> group = item.get_group();
  const sycl::sub_group sub_group = this_work_item::get_sub_group();
  return item.get_global_id() == index && item.get_global_range() == extent &&
         group.get_group_id() * group.get_local_range() + group.get_local_id() == index &&
         group.get_group_range() * group.get_local_range() == extent &&
         sub_group.get_group_linear_id() * sub_group.get_max_local_range()[0] + sub_group.get_local_linear_id() ==
             group.get_local_linear_id();
}

/// Whether group functions count as many work-items as the groups say they have.
template <int D> bool groups_count_right() {
  const sycl::group<D> group = this_work_item::get_work_group<D>();
  const sycl::sub_group sub_group = this_work_item::get_sub_group();
  sycl::group_barrier(group);
  return sycl::reduce_over_group(group, size_t{1}, sycl::plus<>()) == group.get_local_linear_range() &&
         sycl::reduce_over_group(sub_group, 1U, sycl::plus<>()) == sub_group.get_local_linear_range() &&
         sycl::group_broadcast(group, group.get_group_linear_id()) == group.get_group_linear_id();
}

} // namespace

TEST_CASE("a joint algorithm sees what all work-items wrote before it") {
  sycl::queue queue;
  constexpr int size = 128;
  constexpr int count = 4 * size;
  Shared<int> cells(queue, 4 * count);
  Shared<std::array<int, 4>> results(queue, size);
  queue
      .parallel_for(sycl::nd_range<1>(size, size),
                    [all = cells.data(), out = results.data()](sycl::nd_item<1> item) {
                      const sycl::group<1> g = item.get_group();
                      const size_t me = item.get_local_id(0);
                      const auto fill = [&](int part) {
                        for (size_t i = 0; i < 4; ++i) all[part * count + 4 * me + i] = 1;
                        return all + part * count;
                      };
                      int* part = fill(0);
                      out[me][0] = sycl::joint_reduce(g, part, part + count, sycl::plus<>());
                      part = fill(1);
                      out[me][1] = sycl::joint_all_of(g, part, part + count, [](int x) { return x == 1; });
                      part = fill(2);
                      out[me][2] = sycl::joint_inclusive_scan(g, part, part + count, part, sycl::plus<>())[-1];
                      part = fill(3);
                      out[me][3] = sycl::all_of_group(g, count - 1 - me, [&](size_t i) { return part[i] == 1; });
                    })
      .wait();
  CHECK_EACH(results, i, std::array{count, 1, count, 1});
}

TEST_CASE("a group function of values orders the accesses around it") {
  sycl::queue queue;
  constexpr size_t size = 8;
  skip_unless(queue.get_device().get_info<sycl::info::device::sub_group_sizes>().back() >= size,
              "the device's sub-groups have fewer than 8 work-items");
  const auto check = [&](const auto& group_function) {
    Shared<int> cells(queue, size + 1);
    Shared<int> seen(queue, size);
    queue
        .parallel_for(sycl::nd_range<1>(size, size),
                      [=, cell = cells.data(), out = seen.data()](sycl::nd_item<1> item) {
                        const size_t me = item.get_local_id(0);
                        const int before = cell[me + 1];
                        const int zero = group_function(item, before);
                        cell[me] = 1 + zero;
                        const int also_zero = group_function(item, before);
                        out[me] = cell[me + 1] + also_zero;
                      })
        .wait();
    CHECK_EACH(seen, i, i + 1 < size);
  };
  check([](auto item, int x) { return sycl::reduce_over_group(item.get_group(), x, sycl::plus<>()); });
  check([](auto item, int x) { return sycl::inclusive_scan_over_group(item.get_sub_group(), x, sycl::plus<>()); });
  check([](auto item, int x) { return int{sycl::any_of_group(item.get_sub_group(), x != 0)}; });
  check([](auto item, int x) { return sycl::permute_group_by_xor(item.get_sub_group(), x, 1); });
}

TEST_CASE("group copies and algorithms in the work-group scope of a hierarchical kernel") {
  sycl::queue queue;
  constexpr int size = 40;
  constexpr int count = 100;
  Shared<int> input(queue, count);
  std::iota(input.begin(), input.end(), 1);
  Shared<int> scanned(queue, 2 * count);
  Shared<std::array<int, 6>> results(queue, 2);
  queue.submit([&, in = input.data(), scan = scanned.data(), out = results.data()](sycl::handler& commands) {
    const sycl::local_accessor<int> tile(count, commands);
    commands.parallel_for_work_group(sycl::range(2), sycl::range(size), [=](sycl::group<1> g) {
      const sycl::local_ptr<int> local = tile.get_pointer();
      int* const first = local.get();
      g.wait_for(g.async_work_group_copy(local, sycl::global_ptr<int>(in), count));
      sycl::group_barrier(g);
      out[g[0]] = {sycl::joint_reduce(g, first, first + count, sycl::plus<>()),
                   sycl::joint_any_of(g, first, first + count, [](int x) { return x == count; }),
                   sycl::reduce_over_group(g, 3, sycl::plus<>()),
                   sycl::group_broadcast(g, 7, size - 1),
                   sycl::all_of_group(g, true),
                   sycl::exclusive_scan_over_group(g, 1, 5, sycl::plus<>())};
      sycl::joint_inclusive_scan(g, first, first + count, first, sycl::plus<>());
      g.async_work_group_copy(sycl::global_ptr<int>(scan + g[0]), local, count, 2).wait();
    });
  });
  queue.wait();
  CHECK_EACH(results, i, std::array{5050, 1, 3 * size, 7, 1, 5});
  CHECK_EACH(scanned, i, (i / 2 + 1) * (i / 2 + 2) / 2);
}

TEST_CASE("inside parallel_for_work_item, queries describe the work-item and a group function stops the kernel") {
  sycl::queue queue;
  Shared<int> agree(queue, 4 * 42);
  queue.submit([out = agree.data()](sycl::handler& commands) {
    commands.parallel_for_work_group(sycl::range(2, 2), sycl::range(2, 21), [=](sycl::group<2> g) {
      g.parallel_for_work_item([&](sycl::h_item<2> item) {
        out[item.get_global().get_linear_id()] = queries_agree(item.get_global_id(), item.get_global_range()) &&
                                                 g.leader() == (item.get_local().get_linear_id() == 0);
      });
    });
  });
  queue.wait();
  CHECK_EACH(agree, i, 1);

  const auto with_barrier = [&](size_t size) {
    return failure_of([&] {
      queue.submit([&](sycl::handler& commands) {
        commands.parallel_for_work_group(sycl::range(1), sycl::range(size), [](sycl::group<1> g) {
          g.parallel_for_work_item([&](sycl::h_item<1>) { sycl::group_barrier(g); });
        });
      });
      queue.wait_and_throw();
    });
  };
  CHECK(with_barrier(1).code == "no failure");
  CHECK(mentions(with_barrier(4), "called a group function inside parallel_for_work_item"));
}

TEST_CASE("private_memory in a group past its limit stops the kernel") {
  sycl::queue queue;
  skip_unless(queue.get_device().get_info<sycl::info::device::max_work_group_size>() > 1024,
              "the device has no work-groups of more than 1024");
  queue.submit([](sycl::handler& commands) {
    commands.parallel_for_work_group(sycl::range(1), sycl::range(1025),
                                     [](sycl::group<1> g) { const sycl::private_memory<int> own(g); });
  });
  CHECK(mentions(failure_of([&] { queue.wait_and_throw(); }), "at most 1024 work-items"));
}

TEST_CASE("work-item queries agree in a range kernel, with a reduction too, and in a single task") {
  sycl::queue queue;
  const sycl::range<2> extent(7, 301);
  Shared<int> agree(queue, extent.size());
  queue
      .parallel_for(extent,
                    [out = agree.data()](sycl::item<2> item) {
                      out[item.get_linear_id()] =
                          queries_agree(item.get_id(), item.get_range()) && groups_count_right<2>();
                    })
      .wait();
  CHECK_EACH(agree, i, 1);

  Shared<size_t> total(queue, 1);
  queue
      .parallel_for(extent, sycl::reduction(total.data(), sycl::plus<>()),
                    [](sycl::item<2> item, auto& sum) {
                      sum += queries_agree(item.get_id(), item.get_range()) && groups_count_right<2>();
                    })
      .wait();
  CHECK(total[0] == extent.size());

  CHECK(on_device([] { return queries_agree(sycl::id(0), sycl::range(1)) && groups_count_right<1>(); }));
}

TEST_CASE("a Hadamard transform, which keeps more conditions than NVIDIA's GPUs have registers for") {
  constexpr size_t items = 256;
  constexpr size_t each = 8;
  skip_without_sub_groups_of(16);
  sycl::queue queue;
  Shared<float> cells(queue, items * each);
  for (size_t i = 0; i < items * each; ++i) cells[i] = i % items == 0x45 ? 1 : 0;
  queue
      .submit([&](sycl::handler& group) {
        const sycl::local_accessor<float> shared(items * each, group);
        group.parallel_for(sycl::nd_range<1>(items, items),
                           [=, all = cells.data()](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
                             const int own = static_cast<int>(item.get_local_id(0));
                             std::array<float, each> values;
                             for (size_t i = 0; i < each; ++i) values[i] = all[i * items + own];
#pragma unroll
                             for (int bit = 1; bit < 16; bit *= 2)
                               for (float& value : values) {
                                 const float other = sycl::permute_group_by_xor(item.get_sub_group(), value, bit);
                                 value = (own & bit) == 0 ? other + value : other - value;
                               }
#pragma unroll
                             for (int bit = 16; bit < int{items}; bit *= 2) {
                               for (size_t i = 0; i < each; ++i) shared[i * items + own] = values[i];
                               sycl::group_barrier(item.get_group());
                               for (size_t i = 0; i < each; ++i) {
                                 const float other = shared[i * items + (own ^ bit)];
                                 values[i] = (own & bit) == 0 ? other + values[i] : other - values[i];
                               }
                               sycl::group_barrier(item.get_group());
                             }
                             for (size_t i = 0; i < each; ++i) all[i * items + own] = values[i];
                           });
      })
      .wait();
  CHECK_EACH(cells, i, std::popcount(i & 0x45) % 2 == 0 ? 1 : -1);
}
