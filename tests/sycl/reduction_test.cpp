#include "support/testing.hpp"

using sycl::property::reduction::initialize_to_identity;

TEST_CASE("a sum adds to the variable, over ranges of any size") {
  sycl::queue queue;
  Shared<size_t> sum(queue, 1);
  for (const size_t count : {0, 1, 15, 16, 257, 1000003}) {
    sum[0] = 5;
    queue
        .parallel_for(count, sycl::reduction(sum.data(), sycl::plus<>()),
                      [](sycl::id<1> i, auto& total) { total += i; })
        .wait();
    CHECK(sum[0] == 5 + count * (count - 1) / 2);
  }
}

TEST_CASE("several reductions of different kinds share a kernel of three dimensions") {
  sycl::queue queue;
  Shared<double> least(queue, 1, -100);
  Shared<unsigned> bits(queue, 1);
  sycl::buffer<int> count(1);
  queue
      .submit([&](sycl::handler& group) {
        group.parallel_for(sycl::range(3, 21, 45),
                           sycl::reduction(least.data(), sycl::minimum<>(), initialize_to_identity()),
                           sycl::reduction(bits.data(), sycl::bit_or<unsigned>()),
                           sycl::reduction(count, group, sycl::plus<int>(), initialize_to_identity()),
                           [](sycl::item<3> item, auto& low, auto& seen, auto& items) {
                             low.combine(1000.5 - static_cast<double>(item.get_linear_id()));
                             seen |= 1U << item[1];
                             ++items;
                           });
      })
      .wait();
  CHECK(least[0] == 1000.5 - 2834);
  CHECK(bits[0] == (1U << 21) - 1);
  CHECK(count.get_host_access()[0] == 2835);
}

TEST_CASE("a reduction in an nd_range, even an empty one, and beside barriers") {
  sycl::queue queue;
  Shared<long> sum(queue, 1, 99);
  for (const size_t groups : {0, 1, 3000}) {
    queue
        .parallel_for(sycl::nd_range<2>({groups * 2, 10}, {2, 10}),
                      sycl::reduction(sum.data(), sycl::plus<>(), initialize_to_identity()),
                      [](sycl::nd_item<2> item, auto& total) {
                        total += sycl::reduce_over_group(item.get_group(), 1L, sycl::plus<>());
                      })
        .wait();
    CHECK(sum[0] == static_cast<long>(groups) * 400);
  }
}

TEST_CASE("a reduction of the user's type, with an identity and without") {
  struct Best {
    float value;
    size_t index;
  };
  const auto better = [](const Best& a, const Best& b) { return b.value > a.value ? b : a; };
  sycl::queue queue;
  Shared<Best> best(queue, 2, {-5, 0});
  queue
      .parallel_for(5000, sycl::reduction(best.data(), Best{-1e9, 0}, better), sycl::reduction(best.data() + 1, better),
                    [](size_t i, auto& a, auto& b) {
                      const Best own{-sycl::fabs(static_cast<float>(i) - 1234), i};
                      a.combine(own);
                      if (i > 1236 && i < 1300) b.combine(own);
                    })
      .wait();
  CHECK(best[0].index == 1234);
  CHECK(best[1].index == 1237);
  FAILURE("invalid-argument", invalid, sycl::reduction(best.data(), better, initialize_to_identity()));
}

TEST_CASE("a span is a reduction for each element") {
  sycl::queue queue;
  Shared<int> bins(queue, 7, 1);
  queue
      .parallel_for(7000, sycl::reduction(sycl::span<int, 7>(bins.data(), 7), sycl::plus<>()),
                    [](size_t i, auto& bin) { bin[i % 7] += static_cast<int>(i % 7); })
      .wait();
  CHECK_EACH(bins, i, 1 + 1000 * i);
}

TEST_CASE("reductions in flight together do not mix, and a float sum is the same every time") {
  sycl::queue queue;
  Shared<float> sums(queue, 40);
  for (float& sum : sums)
    queue.parallel_for(100000, sycl::reduction(&sum, sycl::plus<>()),
                       [](size_t i, auto& total) { total += 1 / static_cast<float>(i + 1); });
  queue.wait();
  CHECK(sums[0] == doctest::Approx(12.090146));
  CHECK_EACH(sums, i, sums[0]);
}

TEST_CASE("histograms are right beside a sum, launch after launch") {
  constexpr size_t count = 40'000;
  sycl::queue queue;
  Shared<int> counts(queue, 100, 1);
  Shared<int64_t> least(queue, 5000);
  Shared<int> sum(queue, 1);
  const auto counting = sycl::reduction(sycl::span<int, 100>(counts.data(), 100), sycl::plus<>());
  const auto lowering = sycl::reduction(sycl::span<int64_t, 5000>(least.data(), 5000), sycl::minimum<>(),
                                        sycl::property::reduction::initialize_to_identity());
  const auto summing = sycl::reduction(sum.data(), sycl::plus<>());
  const auto work = [](size_t i, auto& each_count, auto& total, auto& each_least) {
    if (i % 100 != 7) ++each_count[i % 100];
    each_least[i % 4000].combine(-static_cast<int64_t>(i));
    total += 1;
  };
  queue.parallel_for(sycl::range<1>(count), counting, summing, lowering, work).wait();
  queue.parallel_for(sycl::nd_range<2>({200, 200}, {4, 10}), counting, summing, lowering,
                     [=](sycl::nd_item<2> item, auto&... reducers) { work(item.get_global_linear_id(), reducers...); });
  queue.wait();
  CHECK_EACH(counts, i, i == 7 ? 1 : 801);
  CHECK_EACH(least, i, i < 4000 ? -static_cast<int64_t>(36'000 + i) : INT64_MAX);
  CHECK(sum[0] == 2 * count);
}
