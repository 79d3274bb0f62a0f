// Group loads and stores, and user-defined reductions.
#include "support/testing.hpp"

#include <numeric>

namespace {

namespace ext = sycl::ext::oneapi::experimental;

TEST_CASE("group_load and group_store place elements blocked or striped") {
  constexpr size_t items = 12;
  constexpr size_t each = 3;
  sycl::queue queue;
  Shared<int> input(queue, 2 * items * each);
  std::iota(input.begin(), input.end(), 0);
  Shared<float> blocked(queue, input.size());
  Shared<short> transposed(queue, input.size());
  const auto kernel = [in = input.data(), own_out = blocked.data(), out = transposed.data()](sycl::nd_item<2> item) {
    const sycl::group<2> group = item.get_group();
    const size_t start = group.get_group_linear_id() * items * each;
    float own[each];
    ext::group_load(group, in + start, sycl::span{own});
    std::copy_n(own, each, own_out + start + group.get_local_linear_id() * each);

    sycl::int3 column;
    ext::group_load(group, in + start, column, ext::properties{ext::data_placement_striped, ext::full_group});
    ext::group_store(group, column, out + start, ext::properties{ext::data_placement_blocked});
  };
  queue.parallel_for(sycl::nd_range<2>({6, 4}, {3, 4}), kernel).wait();
  CHECK_EACH(blocked, i, i);
  CHECK_EACH(transposed, i, i / 36 * 36 + i % each * items + i % 36 / each);
}

TEST_CASE("a sub-group loads what it has just stored in another placement") {
  constexpr size_t items = 64;
  sycl::queue queue;
  Shared<int> memory(queue, 2 * items);
  Shared<int> found(queue, items);
  Shared<int> size(queue, 1);
  const auto kernel = [memory = memory.data(), out = found.data(), size = size.data()](sycl::nd_item<1> item) {
    const sycl::sub_group lanes = item.get_sub_group();
    const int id = static_cast<int>(item.get_local_id(0));
    const size_t first = id - lanes.get_local_linear_id();
    ext::group_store(lanes, sycl::int2(id, -id), memory + 2 * first);
    int value = 0;
    ext::group_load(lanes, memory + 2 * first, value);
    ext::group_store(lanes, value, out + first);
    if (id == 0) *size = static_cast<int>(lanes.get_local_linear_range());
  };
  queue.parallel_for(sycl::nd_range<1>(items, items), kernel).wait();
  CHECK_EACH(found, i, (i % size[0] % 2 ? -1 : 1) * static_cast<int>(i - i % size[0] + i % size[0] / 2));
}

TEST_CASE("a user-defined reduction combines structures") {
  struct Span {
    int low;
    int high;
  };
  sycl::queue queue;
  Shared<Span> spans(queue, 42);
  for (int i = 0; i < 40; ++i) spans[i] = {i * 7 % 40 - 3, i * 11 % 40};
  const auto kernel = [data = spans.data()](sycl::nd_item<1> item) {
    const auto merge = [](Span a, Span b) { return Span{std::min(a.low, b.low), std::max(a.high, b.high)}; };
    const ext::group_with_scratchpad helper(item.get_group(), sycl::span<std::byte>());
    const Span of_group = ext::reduce_over_group(helper, data[item.get_local_id(0) + 1], merge);
    const Span of_all = ext::joint_reduce(helper, data, data + 40, Span{0, 50}, merge);
    if (item.get_local_id(0) != 0) return;
    data[40] = of_group;
    data[41] = of_all;
  };
  queue.parallel_for(sycl::nd_range<1>(4, 4), kernel).wait();
  CHECK(std::pair(spans[40].low, spans[40].high) == std::pair(4, 33));
  CHECK(std::pair(spans[41].low, spans[41].high) == std::pair(-3, 50));
}

} // namespace
