// Run under CANDOR_CHECK=1.
#include "checks/arena.hpp"

TEST_CASE("an update of one element by several work-items needs an atomic") {
  skip_unless(is_cpu(), "only the CPU checks for races on global memory");
  sycl::queue queue;
  Shared<int> bins(queue, 16);
  for (const bool is_atomic : {true, false, true}) {
    queue.parallel_for(100'000, [=, bins = bins.data()](sycl::id<1> i) {
      if (is_atomic)
        sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(bins[i % 16]) += 1;
      else
        bins[i % 16] += 1;
    });
    if (is_atomic)
      CHECK_SILENT(queue);
    else
      CHECK(message_of(queue, "global-race").find("of `bins`, which another work-item") != std::string::npos);
  }
}

TEST_CASE("a stencil in place races, also through a second capture") {
  skip_unless(is_cpu(), "only the CPU checks for races on global memory");
  sycl::queue queue;
  Shared<char> first(queue, 100);
  Shared<char> second(queue, 100);
  const auto smooth = [&](const char* in, char* out, size_t reach) {
    queue.parallel_for(99, [=](sycl::id<1> i) { out[i] = static_cast<char>(in[i] + in[i + reach]); });
  };
  smooth(first.data(), second.data(), 1);
  CHECK_SILENT(queue);
  smooth(first.data(), first.data(), 0);
  CHECK_SILENT(queue);
  smooth(first.data(), first.data(), 1);
  CHECK(message_of(queue, "global-race") ==
        "write of element 1 of `out`, which another work-item reads with nothing to order them");
}

TEST_CASE("a barrier orders global memory within a group only") {
  skip_unless(is_cpu(), "only the CPU checks for races on global memory");
  sycl::queue queue;
  sycl::buffer<int> cells(128);
  Shared<int> out(queue, 128);
  for (const size_t partner : {63, 64}) {
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor a(cells, group);
      group.parallel_for(sycl::nd_range<1>(128, 64), [=, out = out.data()](sycl::nd_item<1> item) {
        const size_t own = item.get_global_id(0);
        a[own] = 1;
        sycl::group_barrier(item.get_group());
        out[own] = a[own ^ partner];
      });
    });
    CHECK(outcome(queue).code == (partner == 63 ? "no failure" : "global-race"));
  }
}

TEST_CASE("work-items may all store the same value") {
  sycl::queue queue;
  Shared<int> flag(queue, 1);
  queue.parallel_for(1000, [flag = flag.data()](sycl::id<1>) { *flag = 1; });
  CHECK_SILENT(queue);
  if (!is_cpu()) return;
  queue.parallel_for(1000, [flag = flag.data()](sycl::id<1> i) { *flag = static_cast<int>(i); });
  CHECK(message_of(queue, "global-race").starts_with("write of element 0 of `flag`, which another work-item writes"));
}

TEST_CASE("a division by zero, and that of the lowest integer by -1") {
  sycl::queue queue;
  Shared<int> out(queue, 8);
  const auto divide = [&](int dividend, int zero_at) {
    queue.parallel_for(8,
                       [=, out = out.data()](sycl::id<1> i) { out[i] = dividend / (static_cast<int>(i) - zero_at); });
  };
  divide(100, 9);
  CHECK_SILENT(queue);
  divide(100, 5);
  const candor::Diagnostic failure = outcome(queue);
  CHECK(failure.message == "an integer is divided by zero");
  CHECK(failure.fact("work_item") == "5");
  divide(INT_MIN, 8);
  CHECK(message_of(queue, "bad-division") == "the lowest integer, -2147483648, is divided by -1");
}
