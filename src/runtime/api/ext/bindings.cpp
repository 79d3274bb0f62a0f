// Cancelling, exit and fork, for the bindings of other languages.
#include "runtime/api/handles.hpp"
#include "runtime/base/host_pool.hpp"
#include "runtime/base/poller.hpp"
#include "runtime/scheduling/queue.hpp"
#include "runtime/tools/cancellation.hpp"
#include "support/interruption.hpp"

#include <candor/bindings.hpp>
#include <candor/waiting.hpp>

#include <thread>

namespace candor {
namespace {

/// This thread has found the runtime idle before its `fork`, and has paused the poller.
thread_local bool forks_while_idle = false;

bool is_runtime_idle() {
  return std::ranges::all_of(runtime::Stream::ends_on_builtin_cpu(nullptr), &runtime::Stream::Mark::is_passed) &&
         runtime::is_host_pool_idle();
}

} // namespace

void set_interruption_check(bool (*is_interrupted)()) { interruption_check = is_interrupted; }

void cancel(const sycl::queue& target, source_location where) {
  const runtime::Queue& queue = runtime::impl(target);
  runtime::check_not_forked(queue.device, where);
  if (!queue.device.is_builtin_cpu())
    runtime::raise(queue.device.about(Report(Code::not_supported, "only the built-in CPU can stop a running kernel")
                                          .at(where)
                                          .fix("let the kernel test a flag in host memory, or end the process")));
  runtime::cancel_kernels(queue.errors.get());
}

void abandon_work() {
  runtime::cancel_kernels(nullptr);
  // From here on the process treats its devices as the child of a fork does, which never waits for them.
  runtime::cpu_has_survived_fork = false;
  runtime::process_is_forked = true;
}

void prepare_fork() {
  if (runtime::is_forked() && !runtime::cpu_has_survived_fork) return;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (!is_runtime_idle()) {
    if (std::chrono::steady_clock::now() > deadline) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  runtime::pause_polling();
  forks_while_idle = true;
}

void finish_fork(bool is_child) {
  const bool was_idle = std::exchange(forks_while_idle, false);
  if (was_idle) runtime::resume_polling(is_child);
  if (!is_child) return;
  if (was_idle) runtime::forget_host_workers();
  runtime::cpu_has_survived_fork = was_idle;
}

} // namespace candor
