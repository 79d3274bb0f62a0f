#include "runtime/base/shutdown.hpp"

#include "runtime/base/error_sink.hpp"
#include "runtime/base/failure.hpp"
#include "runtime/base/host_pool.hpp"
#include "runtime/base/poller.hpp"
#include "runtime/base/process.hpp"

#include <cstdlib>
#include <pthread.h>

namespace candor::runtime {
namespace {

std::atomic<bool> is_watched = false;
std::atomic<bool> exit_has_begun = false;
std::atomic<bool> exiting = false;
std::atomic<void (*)()> device_drain = nullptr;

/// Set when `finish_work` has run and no further exit handler is registered for work that comes later.
std::atomic<bool> work_is_finished = false;

/// The C library lets an exit handler call `exit`: the remaining handlers still run, and the new status holds.
void replace_success(int status, void*) {
  if (status == EXIT_SUCCESS) std::exit(EXIT_FAILURE);
}

/// This runs after the static destructors and exit handlers of the program and its libraries, which may still collect
/// errors. Only an `on_exit` handler learns the exit status, and one that is registered now runs next.
[[gnu::destructor]] void fail_for_lost_errors() {
  if (!is_watched || is_forked()) return;
  ErrorSink::print_all_uncollected();
  if (has_lost_failure()) on_exit(replace_success, nullptr);
}

[[gnu::noinline]] void handle_use_after_fork_or_exit(source_location where) {
  if (is_forked())
    raise(Report(Code::forked, "SYCL cannot be used in a child of fork, since the parent had already used a device")
              .at(where)
              .fix("start the child with exec or posix_spawn, or fork before the first use of a device"));
  // A static destructor or an exit handler is using SYCL. What it submits finishes after it has returned.
  if (!on_host_worker() && work_is_finished.exchange(false)) std::atexit(finish_work);
}

} // namespace

void set_device_drain(void (*drain)()) { device_drain = drain; }

void finish_work() {
  if (is_forked()) return;
  exit_has_begun = true;
  // A host task that calls `exit` cannot wait for itself.
  if (on_host_worker()) return stop_polling();
  wait_for_host_pool();
  // Draining may hand a deleter to a worker, and that deleter may submit more.
  do {
    if (const auto drain = device_drain.load()) drain();
  } while (wait_for_host_pool());
  stop_polling();
  exiting = true;
  work_is_finished = true;
}

void watch_process() {
  // Exit handlers run in reverse order, so this one runs before those of the driver that has just started.
  std::atexit(finish_work);
  if (!is_watched.exchange(true))
    pthread_atfork(nullptr, nullptr, [] {
      process_is_forked = true;
      cpu_has_survived_fork = false;
    });
}

bool has_begun_to_exit() { return exit_has_begun; }

bool is_exiting() { return exiting; }

void check_not_forked(source_location where) {
  if (is_forked() || work_is_finished.load(std::memory_order_relaxed)) [[unlikely]]
    handle_use_after_fork_or_exit(where);
}

} // namespace candor::runtime
