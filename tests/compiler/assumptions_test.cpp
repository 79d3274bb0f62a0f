// Lowering assumes what it sees at a kernel's first launch. Each test then breaks one such assumption.
#include "support/testing.hpp"

#include <numeric>

namespace {

/// If `from` may be `to`, it has to be read again after each write.
void add_thrice(sycl::queue& queue, int* to, const int* from, std::ptrdiff_t shift) {
  queue.parallel_for(64, [=](sycl::id<1> id) {
    const std::ptrdiff_t i = id;
    for (int round = 0; round < 3; ++round) to[i] += from[i + shift];
  });
  queue.wait();
}

struct CountsInMember {
  void operator()(sycl::id<1> i) const {
    total += i[0];
    for (int round = 0; round < rounds[0]; ++round) total += round;
    out[i] = total;
  }

  mutable int64_t total;
  const int* rounds;
  sycl::accessor<int64_t> out;
};

} // namespace

TEST_CASE("each work-item changes its own copy of a mutable member") {
  sycl::queue queue;
  const Shared<int> rounds(queue, 1, 3);
  sycl::buffer<int64_t> totals(64);
  queue.submit(
      [&](sycl::handler& group) { group.parallel_for(64, CountsInMember{5, rounds.data(), {totals, group}}); });
  CHECK_EACH(totals.get_host_access(), i, 8 + i);
}

TEST_CASE("pointers that were apart may alias, also by way of an end") {
  sycl::queue queue;
  Shared<int> a(queue, 64, 1);
  const Shared<int> b(queue, 64, 1);
  add_thrice(queue, a.data(), b.data(), 0);
  CHECK_EACH(a, i, 4);
  add_thrice(queue, a.data(), a.data(), 0);
  CHECK_EACH(a, i, 32);
  add_thrice(queue, a.data(), a.data() + 64, -64);
  CHECK_EACH(a, i, 256);
}

TEST_CASE("accessors that were to two buffers may be to one") {
  sycl::queue queue;
  const auto add = [&](sycl::buffer<int>& to_buffer, sycl::buffer<int>& from_buffer) {
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor to(to_buffer, group);
      const sycl::accessor from(from_buffer, group, sycl::read_only);
      group.parallel_for(64, [=](sycl::id<1> i) {
        for (int round = 0; round < 3; ++round) to[i] += from[i];
      });
    });
    return to_buffer.get_host_access()[63];
  };
  const std::vector ones(64, 1);
  sycl::buffer<int> a(ones.begin(), ones.end());
  sycl::buffer<int> b(ones.begin(), ones.end());
  CHECK(add(a, b) == 4);
  CHECK(add(a, a) == 32);
}

TEST_CASE("a number that was small may be large or negative") {
  sycl::queue queue;
  Shared<int64_t> out(queue, 2);
  for (const int64_t number : {int64_t{5}, int64_t{INT32_MAX}, int64_t{1} << 31, int64_t{1} << 40, int64_t{-7}}) {
    queue.parallel_for(2, [number, out = out.data()](sycl::id<1> i) { out[i] = number / 3; }).wait();
    CHECK(out[1] == number / 3);
  }
}

TEST_CASE("pointers that were aligned may not be") {
  sycl::queue queue;
  Shared<int> in(queue, 260);
  std::iota(in.begin(), in.end(), 0);
  Shared<int> sums(queue, 64);
  for (const int shift : {0, 1}) {
    queue.parallel_for(64, [in = in.data() + shift, sums = sums.data()](size_t i) {
      sums[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
    });
    queue.wait();
    CHECK_EACH(sums, i, 16 * i + 6 + 4 * shift);
  }
}

TEST_CASE("local accessors may change their shapes, more often than there are variants") {
  sycl::queue queue;
  Shared<size_t> out(queue, 2);
  for (size_t width = 1; width < 12; ++width) {
    queue.submit([&, out = out.data()](sycl::handler& group) {
      const sycl::local_accessor<size_t, 2> first({2, width}, group);
      const sycl::local_accessor<size_t> second(2, group);
      group.parallel_for(sycl::nd_range<1>(2, 2), [=](sycl::nd_item<1> item) {
        const size_t own = item.get_local_id(0);
        second[own] = 100;
        sycl::group_barrier(item.get_group());
        for (size_t column = 0; column < width; ++column) first[own][column] = column + own;
        sycl::group_barrier(item.get_group());
        out[own] = first[1 - own][width - 1] + second[own];
      });
    });
    queue.wait();
    CHECK_EACH(out, i, width + 100 - i);
  }
}

TEST_CASE("a range that was large may be small, and each work-item runs once") {
  sycl::queue queue;
  const auto count_visits = [&](auto range) {
    Shared<char> visits(queue, range.size() + 1);
    queue.parallel_for(range, [visits = visits.data()](auto item) {
      if (item[decltype(range)::dimensions - 1] != 1) ++visits[item.get_linear_id()];
    });
    queue.wait();
    CHECK_EACH(visits, i, i < range.size() && i % range[range.dimensions - 1] != 1);
  };
  for (const size_t side : {1451, 3}) {
    count_visits(sycl::range(side * side));
    count_visits(sycl::range(side, side));
    count_visits(sycl::range(3, side, side / 3));
  }
}
