#include "support/testing.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace {

bool is_complete(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>() == sycl::info::event_command_status::complete;
}

/// `*cell = *cell * 10 + digit`, so that the result spells the order of the commands.
sycl::event append(sycl::queue& queue, long* cell, int digit, const std::vector<sycl::event>& after = {}) {
  return queue.single_task(after, [=] { *cell = *cell * 10 + digit; });
}

sycl::event append_on_host(sycl::queue& queue, long* cell, int digit, const std::vector<sycl::event>& after = {}) {
  return queue.submit([&](sycl::handler& group) {
    group.depends_on(after);
    group.host_task([=] { *cell = *cell * 10 + digit; });
  });
}

} // namespace

TEST_CASE("an in-order queue keeps kernels, copies and host tasks in order") {
  sycl::queue queue{sycl::property::queue::in_order()};
  Shared<long> cell(queue, 1);
  const long start = 1;
  long end = 0;
  queue.copy(&start, cell.data(), 1);
  append(queue, cell.data(), 2);
  append_on_host(queue, cell.data(), 3);
  append(queue, cell.data(), 4);
  append_on_host(queue, cell.data(), 5);
  append_on_host(queue, cell.data(), 6);
  append(queue, cell.data(), 7);
  queue.copy(cell.data(), &end, 1).wait();
  CHECK(end == 1234567);
}

TEST_CASE("events order commands across queues, and submit never waits for them") {
  sycl::queue first;
  sycl::queue second;
  Shared<long> cell(first, 1);
  std::promise<void> go;
  const sycl::event gate =
      first.submit([&](sycl::handler& group) { group.host_task([open = go.get_future()] { open.wait(); }); });
  const sycl::event one = append(second, cell.data(), 1, {gate});
  const sycl::event two = append(first, cell.data(), 2, {one});
  const sycl::event three = append_on_host(second, cell.data(), 3, {two, sycl::event()});
  const sycl::event four = first.parallel_for(1, {one, three}, [p = cell.data()](size_t) { *p = *p * 10 + 4; });
  CHECK_FALSE(is_complete(one));
  CHECK(two.get_wait_list() == std::vector{one});
  go.set_value();
  four.wait();
  CHECK(cell[0] == 1234);
  CHECK((is_complete(gate) && is_complete(one) && is_complete(three)));
}

TEST_CASE("a long chain of held commands runs once it is let go") {
  sycl::queue queue{sycl::property::queue::in_order()};
  Shared<int> count(queue, 1);
  std::promise<void> go;
  queue.submit([&](sycl::handler& group) { group.host_task([open = go.get_future()] { open.wait(); }); });
  for (int i = 0; i < 100000; ++i) queue.single_task([p = count.data()] { ++*p; });
  go.set_value();
  queue.wait();
  CHECK(count[0] == 100000);
}

TEST_CASE("work runs without anyone waiting, and after its queue is gone") {
  const sycl::queue owner;
  auto* flag = sycl::malloc_host<int>(1, owner);
  *flag = 0;
  const sycl::event event = sycl::queue().single_task([=] { *flag = 1; });
  while (std::atomic_ref(*flag).load() == 0) std::this_thread::yield();
  event.wait();
  CHECK(is_complete(event));
  sycl::free(flag, owner);
}

TEST_CASE("threads may share a queue, or have their own") {
  sycl::queue shared{sycl::property::queue::in_order()};
  Shared<int> counts(shared, 5);
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int t = 1; t <= 4; ++t)
      threads.emplace_back([&, t] {
        sycl::queue own;
        sycl::event last;
        for (int i = 0; i < 2000; ++i) {
          const sycl::event event = shared.single_task([p = counts.data()] { ++*p; });
          last = own.single_task({last, event}, [p = &counts[t]] { ++*p; });
          if (i % 100 == t) last.wait();
        }
        own.wait();
      });
  }
  CHECK_EACH(counts, i, i == 0 ? 8000 : 2000);
}

TEST_CASE("what a host task throws reaches the handler unchanged, once") {
  std::vector<std::string> seen;
  const auto handler = [&](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) try {
        std::rethrow_exception(error);
      } catch (const std::logic_error& mine) {
        seen.emplace_back(mine.what());
      }
  };
  const auto fail = [](sycl::queue& queue, const char* text) {
    return queue.submit([&](sycl::handler& group) { group.host_task([=] { throw std::logic_error(text); }); });
  };
  sycl::queue queue(handler);
  fail(queue, "a").wait();
  CHECK(seen.empty());
  queue.throw_asynchronous();
  fail(queue, "b").wait_and_throw();
  queue.wait_and_throw();
  {
    sycl::queue inherits(sycl::context(sycl::device(), handler), sycl::device());
    fail(inherits, "c").wait();
  }
  CHECK(seen == std::vector<std::string>{"a", "b", "c"});

  sycl::queue plain;
  fail(plain, "d");
  CHECK_THROWS_WITH_AS(plain.wait_and_throw(), "d", std::logic_error);
}

TEST_CASE("with a handler, a kernel's stop goes there, even after many launches that nobody waited for") {
  std::vector<std::string> codes;
  sycl::queue queue(
      [&](const sycl::exception_list& errors) {
        for (const std::exception_ptr& error : errors)
          codes.push_back(failure_of([&] { std::rethrow_exception(error); }).code);
      },
      sycl::property::queue::in_order());
  for (int i = 0; i < 3000; ++i)
    queue.single_task([=] {
      if (i % 1000 == 1) __builtin_trap();
    });
  queue.wait();
  queue.throw_asynchronous();
  CHECK(codes == std::vector<std::string>(3, "kernel-trap"));
}

TEST_CASE("profiling times are in order, and need the property") {
  if (sycl::device().get_backend() == sycl::backend::offload) {
    FAILURE("not-supported", feature_not_supported, sycl::queue{sycl::property::queue::enable_profiling()});
    skip("LLVM Offload has no profiling");
  }
  namespace moment = sycl::info::event_profiling;
  sycl::queue queue({sycl::property::queue::enable_profiling(), sycl::property::queue::in_order()});
  Shared<long> cell(queue, 1);
  for (const sycl::event& event :
       {append(queue, cell.data(), 1), append_on_host(queue, cell.data(), 2), queue.memset(cell.data(), 0, 8)}) {
    CHECK(event.get_profiling_info<moment::command_submit>() > 0);
    CHECK(event.get_profiling_info<moment::command_submit>() <= event.get_profiling_info<moment::command_start>());
    CHECK(event.get_profiling_info<moment::command_start>() <= event.get_profiling_info<moment::command_end>());
  }
  sycl::queue plain;
  const sycl::event event = append(plain, cell.data(), 1);
  event.wait();
  CHECK(
      mentions(FAILURE("no-profiling", invalid, event.get_profiling_info<moment::command_end>()), "enable_profiling"));
}

TEST_CASE("a command group takes one action, and one that fails falls back to the secondary queue") {
  sycl::queue queue;
  Shared<long> cell(queue, 1);
  const auto failure = FAILURE("two-actions", invalid, queue.submit([&](sycl::handler& group) {
    group.memset(cell.data(), 1, 8);
    group.single_task([] {});
  }));
  CHECK(mentions(failure, "memset"));

  int tries = 0;
  queue.submit([&](sycl::handler& group) { group.fill(++tries == 1 ? nullptr : cell.data(), 5L, 1); }, sycl::queue())
      .wait();
  CHECK(cell[0] == 5);
}

TEST_CASE("an event of no command has the default queue's backend") {
  CHECK(sycl::event().get_backend() == sycl::queue().get_backend());
}
