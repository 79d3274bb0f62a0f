#include "support/testing.hpp"

#include <bitset>

namespace {

using sycl::ext::oneapi::group_ballot;
using sycl::ext::oneapi::sub_group_mask;

uint64_t bits_of(sub_group_mask mask) {
  uint64_t bits = 0;
  mask.extract_bits(bits);
  return bits;
}

/// Returns the bits of the work-items in `item`'s sub-group for which `votes` is true.
template <class Votes> uint64_t expected_ballot(size_t item, size_t items, size_t size, const Votes& votes) {
  const size_t first = item - item % size;
  uint64_t bits = 0;
  for (size_t other = first; other < std::min(first + size, items); ++other)
    if (votes(other)) bits |= uint64_t{1} << (other - first);
  return bits;
}

TEST_CASE("a sub_group_mask on the host acts as a bitset of 64") {
  constexpr uint64_t pattern = 0x40f0'1234'8000'0a58;
  const std::bitset<64> model(pattern);
  sub_group_mask mask = pattern;
  CHECK(mask.count() == model.count());
  CHECK(mask.find_low() == 3);
  CHECK(mask.find_high() == 62);
  CHECK(sub_group_mask().find_high() == 64);
  for (const size_t distance : {0, 5, 63, 64, 200}) {
    CHECK(bits_of(mask << distance) == (model << distance).to_ullong());
    CHECK(bits_of(mask >> distance) == (model >> distance).to_ullong());
  }
  CHECK(bits_of((~mask & 0xff) | (mask ^ 1)) == ((~pattern & 0xff) | (pattern ^ 1)));

  mask.insert_bits(int8_t{-2}, 12);
  mask.reset_low();
  mask.reset_high();
  mask[0] = mask[4];
  mask[63].flip();
  CHECK(bits_of(mask) == 0x80f0'1234'800f'ea51);
  sycl::marray<uint16_t, 5> words;
  mask.extract_bits(words, 8);
  CHECK_EACH(words, i, std::array{0x0fea, 0x3480, 0xf012, 0x0080, 0}[i]);
  CHECK(sub_group_mask(words) == mask >> 8);
}

TEST_CASE("group_ballot has a bit for each vote, also in a partial sub-group") {
  constexpr size_t items = 75;
  const auto votes = [](size_t item) { return item * item % 7 < 2; };
  sycl::queue queue;
  Shared<uint64_t> ballots(queue, items);
  Shared<uint32_t> others(queue, items);
  Shared<uint32_t> sizes(queue, 2);
  const auto kernel = [=, out = ballots.data(), others = others.data(), sizes = sizes.data()](sycl::nd_item<1> item) {
    const size_t id = item.get_local_id(0);
    const sub_group_mask mask = group_ballot(item.get_sub_group(), votes(id));
    out[id] = bits_of(mask);
    others[id] = (~mask).count();
    if (id != 0) return;
    sizes[0] = item.get_sub_group().get_max_local_range()[0];
    sizes[1] = mask.size();
  };
  queue.parallel_for(sycl::nd_range<1>(items, items), kernel).wait();
  CHECK(sizes[1] == sizes[0]);
  CHECK_EACH(ballots, i, expected_ballot(i, items, sizes[0], votes));
  CHECK_EACH(others, i, sizes[0] - std::popcount(expected_ballot(i, items, sizes[0], votes)));
}

} // namespace
