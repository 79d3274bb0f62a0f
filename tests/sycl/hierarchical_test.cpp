// Hierarchical kernels give the results of running one work-item after another, whether or not lowering shares the
// work-items out among threads.
#include "support/testing.hpp"

#include <candor/checks.hpp>

class Pages;

TEST_CASE("an array of the work-group scope passes values between work-items, round after round") {
  sycl::queue queue;
  Shared<int> out(queue, 3 * 64);
  queue.submit([&](sycl::handler& group) {
    group.parallel_for_work_group(sycl::range<1>(3), sycl::range<1>(64), [out = out.data()](sycl::group<1> own) {
      int cells[2][64];
      own.parallel_for_work_item([&](sycl::h_item<1> item) { cells[0][item.get_local_id(0)] = item.get_global_id(0); });
      for (int round = 0; round < 5; ++round)
        own.parallel_for_work_item([&](sycl::h_item<1> item) {
          const size_t i = item.get_local_id(0);
          cells[(round + 1) % 2][i] = cells[round % 2][(i + 7) % 64] + 1000;
        });
      own.parallel_for_work_item(
          [&](sycl::h_item<1> item) { out[item.get_global_id(0)] = cells[1][item.get_local_id(0)]; });
    });
  });
  queue.wait();
  CHECK_EACH(out, i, i / 64 * 64 + (i + 35) % 64 + 5000);
}

TEST_CASE("the work-group scope writes once, between the work-items' reads") {
  sycl::queue queue;
  Shared<int> counts(queue, 4);
  Shared<int> seen(queue, 4 * 96);
  queue.submit([&](sycl::handler& group) {
    group.parallel_for_work_group(sycl::range<1>(4), sycl::range<1>(96),
                                  [counts = counts.data(), seen = seen.data()](sycl::group<1> own) {
                                    for (int round = 0; round < 3; ++round) {
                                      counts[own.get_group_id(0)] += 5;
                                      own.parallel_for_work_item([&](sycl::h_item<1> item) {
                                        seen[item.get_global_id(0)] += counts[own.get_group_id(0)];
                                      });
                                    }
                                  });
  });
  queue.wait();
  CHECK_EACH(counts, i, 15);
  CHECK_EACH(seen, i, 30);
}

TEST_CASE("a scalar that one work-item sets reaches the others") {
  sycl::queue queue;
  Shared<int> data(queue, 2 * 40);
  std::iota(data.begin(), data.end(), 0);
  queue.submit([&](sycl::handler& group) {
    group.parallel_for_work_group(sycl::range<1>(2), sycl::range<1>(40), [data = data.data()](sycl::group<1> own) {
      int pivot = -1;
      own.parallel_for_work_item([&](sycl::h_item<1> item) {
        if (item.get_local_id(0) == 33) pivot = data[item.get_global_id(0)];
      });
      own.parallel_for_work_item([&](sycl::h_item<1> item) { data[item.get_global_id(0)] = pivot; });
    });
  });
  queue.wait();
  CHECK_EACH(data, i, i / 40 * 40 + 33);
}

TEST_CASE("private memory and a work-item's own array stay with their physical work-item") {
  sycl::queue queue;
  Shared<int> out(queue, 2 * 4 * 6);
  queue.submit([&](sycl::handler& group) {
    group.parallel_for_work_group(sycl::range<2>(2, 1), sycl::range<2>(4, 6), [out = out.data()](sycl::group<2> own) {
      sycl::private_memory<sycl::int2, 2> sums(own);
      own.parallel_for_work_item([&](sycl::h_item<2> item) { sums(item) = sycl::int2(0, 0); });
      own.parallel_for_work_item(sycl::range<2>(9, 7), [&](sycl::h_item<2> item) {
        int table[8] = {};
        table[item.get_logical_local_id(1)] = 1;
        sums(item) += sycl::int2(1, table[6]);
      });
      own.parallel_for_work_item(
          [&](sycl::h_item<2> item) { out[item.get_global().get_linear_id()] = 10 * sums(item)[0] + sums(item)[1]; });
    });
  });
  queue.wait();
  const auto rows = [](size_t i) { return i / 6 % 4 == 0 ? 3 : 2; };
  CHECK_EACH(out, i, i % 6 == 0 ? 21 * rows(i) : 10 * rows(i));
}

TEST_CASE("private memory takes room for the work-items that exist") {
  using Page = std::array<int, 1024>;
  sycl::queue queue;
  Shared<int> out(queue, 8);
  queue.submit([&](sycl::handler& group) {
    group.parallel_for_work_group<Pages>(sycl::range<1>(1), sycl::range<1>(8), [out = out.data()](sycl::group<1> own) {
      sycl::private_memory<Page> pages(own);
      own.parallel_for_work_item(
          [&](sycl::h_item<1> item) { std::iota(pages(item).begin(), pages(item).end(), item.get_local_id(0)); });
      own.parallel_for_work_item(
          [&](sycl::h_item<1> item) { out[item.get_local_id(0)] = pages(item)[out[item.get_local_id(0)] + 100]; });
    });
  });
  queue.wait();
  CHECK_EACH(out, i, 100 + i);
  skip_unless(!candor::is_checking(), "checked mode runs the leader alone");
  const auto bundle = sycl::get_kernel_bundle<Pages, sycl::bundle_state::executable>(queue.get_context());
  const size_t bytes =
      bundle.get_kernel<Pages>().get_info<sycl::info::kernel_device_specific::private_mem_size>(queue.get_device());
  CHECK(bytes <= 8 * sizeof(Page));
}
