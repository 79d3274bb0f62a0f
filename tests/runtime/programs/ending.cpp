// The end of the process, and its children.
#include "cases.hpp"

#include <cassert>
#include <csignal>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>

namespace {

struct AtDestruction {
  ~AtDestruction() {
    if (action) action();
  }
  void (*action)() = nullptr;
};

AtDestruction global; // it is older than the drivers
thread_local AtDestruction of_thread;

/// Only the second value takes several threads, so their pool starts late.
template <int Value> void compute() {
  constexpr size_t count = Value == 1 ? 1 : 1 << 20;
  sycl::queue queue;
  EXPECT(!sycl::malloc_shared(size_t{1} << 60, queue) && candor::last_allocation_failure()->code == "out-of-memory");
  int* const cells = sycl::malloc_shared<int>(count, queue);
  queue.parallel_for(count, [=](size_t i) { cells[i] = Value; }).wait();
  std::printf("%d", cells[count - 1]);
  sycl::free(cells, queue);
}

void submit_and_leave() {
  sycl::queue queue = in_order_queue();
  on_host(queue, [] { usleep(100000); });
  queue.single_task([] { sycl::ext::oneapi::experimental::printf("2"); });
}

void fail_assertion(sycl::queue& queue) {
  queue.parallel_for(4, [](size_t i) { assert(i != 2); });
}

std::atomic<int> child_signals = 0;

void use_helpers() {
  setenv("CANDOR_CACHE_MIB", "0", 1);
  compute<1>();
  EXPECT(code_of([] { sycl::device(sycl::accelerator_selector_v).get_platform(); }) == "no-device"); // it runs probes
}

void expect_only_own_child() {
  char name[] = "true";
  char* arguments[] = {name, nullptr};
  pid_t child = 0;
  EXPECT(posix_spawnp(&child, name, nullptr, nullptr, arguments, environ) == 0);
  EXPECT(wait(nullptr) == child);
  EXPECT(wait(nullptr) == -1 && errno == ECHILD);
}

const Cases& cases() {
  static const auto* const all = new Cases{
      {"static_destructor", [] { compute<1>(), global.action = compute<2>; }},
      {"first_use_in_static_destructor", [] { std::atexit(compute<1>), global.action = compute<2>; }},
      {"exit_handler", [] { std::atexit(compute<2>), compute<1>(); }},
      {"thread_local_destructor", [] { of_thread.action = compute<2>, compute<1>(); }},
      {"destructor_in_another_thread", [] { std::jthread([] { of_thread.action = compute<2>, compute<1>(); }); }},
      {"no_wait_in_static_destructor", [] { compute<1>(), global.action = submit_and_leave; }},

      {"uncollected",
       [] {
         sycl::queue queue;
         fail_assertion(queue);
       }},
      {"uncollected_in_leaked_queue", [] { fail_assertion(*new sycl::queue); }},
      {"uncollected_in_static_destructor", [] { global.action = [] { fail_assertion(*new sycl::queue); }; }},
      {"uncollected_with_own_status", [] { fail_assertion(*new sycl::queue), std::exit(7); }},
      {"rethrown_at_end_of_queue",
       [] {
         sycl::queue queue([](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); });
         fail_assertion(queue);
         queue.wait();
       }},
      {"collected_in_static_destructor",
       [] {
         static auto* const queue = new sycl::queue;
         fail_assertion(*queue);
         global.action = [] { std::printf("%s", code_of([] { queue->wait(); }).c_str()); };
       }},

      {"wait_for_children", [] { use_helpers(), expect_only_own_child(); }},
      {"subreaper", [] { prctl(PR_SET_CHILD_SUBREAPER, 1), use_helpers(), expect_only_own_child(); }},
      {"child_signal_ignored",
       [] {
         std::signal(SIGCHLD, SIG_IGN);
         use_helpers();
         EXPECT(wait(nullptr) == -1 && errno == ECHILD);
       }},
      {"child_signal_handled", [] {
         std::signal(SIGCHLD, [](int) { ++child_signals; });
         use_helpers();
         EXPECT(child_signals == 0 && waitpid(-1, nullptr, WNOHANG) == -1);
       }}};
  return *all;
}

} // namespace

int main(int, char** argv) { run_case(cases(), argv[1]); }
