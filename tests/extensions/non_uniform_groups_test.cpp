#include "support/testing.hpp"

namespace {

namespace ext = sycl::ext::oneapi::experimental;

int value_of(size_t item) { return static_cast<int>(item * item % 23) + 1; }

/// What the group functions give one work-item.
struct Results {
  uint32_t rank;
  uint32_t size;
  int sum;
  int sum_before;
  int of_leader;
  int of_next; ///< This is 0 for the last work-item.
  bool has_large;

  bool operator==(const Results&) const = default;
};

template <class Group> Results results_in(Group group, int value) {
  const uint32_t rank = group.get_local_linear_id();
  const uint32_t size = group.get_local_linear_range();
  const int next = sycl::shift_group_left(group, value);
  return {rank,
          size,
          sycl::reduce_over_group(group, value, sycl::plus<>()),
          sycl::exclusive_scan_over_group(group, value, sycl::plus<>()),
          sycl::group_broadcast(group, value),
          rank + 1 < size ? next : 0,
          sycl::any_of_group(group, value > 16)};
}

/// Returns the results of `item`, whose group is made of the work-items for which `label` gives the same as for it.
template <class Label> Results expected_for(size_t item, size_t items, const Label& label) {
  Results expected{};
  for (size_t other = 0; other < items; ++other) {
    if (label(other) != label(item)) continue;
    if (expected.size++ == 0) expected.of_leader = value_of(other);
    expected.sum += value_of(other);
    expected.has_large |= value_of(other) > 16;
    if (other < item) {
      ++expected.rank;
      expected.sum_before += value_of(other);
    } else if (other > item && expected.of_next == 0) {
      expected.of_next = value_of(other);
    }
  }
  return expected;
}

template <uint32_t Size> constexpr ext::properties width{ext::sub_group_size<Size>};

bool is_picked(size_t item) { return item * 5 % 7 < 3; }

TEST_CASE_TEMPLATE("fragments communicate in branches that the rest of the sub-group does not take", Size,
                   std::integral_constant<uint32_t, 8>, std::integral_constant<uint32_t, 32>) {
  skip_without_sub_groups_of(Size::value);
  constexpr size_t items = 75; // The last sub-group is partial.
  sycl::queue queue;
  Shared<Results> results(queue, items);
  const auto kernel = [out = results.data()](sycl::nd_item<1> item) {
    const size_t id = item.get_local_id(0);
    const auto half = ext::binary_partition(item.get_sub_group(), is_picked(id));
    if (half.get_group_linear_id() == 1) {
      out[id] = results_in(half, value_of(id));
      return;
    }
    const auto quarter = ext::binary_partition(half, id % 3 == 0);
    out[id] = results_in(quarter, value_of(id));
  };
  queue.parallel_for(sycl::nd_range<1>(items, items), width<Size::value>, kernel).wait();
  const auto label = [](size_t id) { return std::pair(id / Size::value, is_picked(id) ? 2 : id % 3 == 0); };
  CHECK_EACH(results, i, expected_for(i, items, label));
}

TEST_CASE("chunks communicate each in a loop of its own length") {
  skip_without_sub_groups_of(16);
  constexpr size_t items = 48;
  sycl::queue queue;
  Shared<Results> results(queue, items);
  Shared<int> totals(queue, items);
  Shared<int> ones(queue, items, 1);
  const auto kernel = [out = results.data(), totals = totals.data(), ones = ones.data()](sycl::nd_item<1> item) {
    const size_t id = item.get_local_id(0);
    const auto eight = ext::chunked_partition<8>(item.get_sub_group());
    const auto four = ext::chunked_partition<4>(eight);
    out[id] = results_in(four, value_of(id));
    int total = static_cast<int>(100 * eight.get_group_linear_id() + 1000 * four.get_group_linear_id());
    for (size_t round = 0; round < id / 4; ++round) total += sycl::permute_group_by_xor(four, value_of(id), 3);
    totals[id] = total + sycl::joint_reduce(four, ones, ones + id / 4, 0, sycl::plus<>());
  };
  queue.parallel_for(sycl::nd_range<1>(items, items), width<16>, kernel).wait();
  CHECK_EACH(results, i, expected_for(i, items, [](size_t id) { return id / 4; }));
  CHECK_EACH(totals, i, i % 16 / 8 * 100 + i % 8 / 4 * 1000 + i / 4 * (value_of(i ^ 3) + 1));
}

TEST_CASE("an opportunistic group hands out slots with one atomic operation") {
  constexpr size_t items = 256;
  sycl::queue queue;
  Shared<int> slots(queue, items, -1);
  Shared<uint32_t> used(queue, 1);
  const auto kernel = [slots = slots.data(), used = used.data()](sycl::nd_item<1> item) {
    const size_t id = item.get_global_id(0);
    if (!is_picked(id)) return;
    const auto group = ext::this_kernel::get_opportunistic_group();
    const sycl::atomic_ref<uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device> next(*used);
    const uint32_t first = group.leader() ? next.fetch_add(group.get_local_linear_range()) : 0;
    slots[sycl::group_broadcast(group, first) + group.get_local_linear_id()] = static_cast<int>(id);
  };
  queue.parallel_for(sycl::nd_range<1>(items, 64), kernel).wait();
  std::vector<int> picked;
  for (size_t id = 0; id < items; ++id)
    if (is_picked(id)) picked.push_back(static_cast<int>(id));
  REQUIRE(used[0] == picked.size());
  std::sort(slots.begin(), slots.begin() + used[0]);
  CHECK_EACH(picked, i, slots[i]);
}

} // namespace
