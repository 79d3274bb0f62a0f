#include "runtime/process.hpp"

#include "runtime/failure.hpp"
#include "runtime/host_pool.hpp"
#include "runtime/poller.hpp"
#include "runtime/stream.hpp"

#include <dlfcn.h>
#include <filesystem>
#include <pthread.h>

namespace candor::runtime {
namespace {

/// Both in one word, since each launch looks at them.
enum ProcessFlag : unsigned {
  forked = 1,
  work_is_finished = 2 ///< by an exit handler, and no further one is registered for work that comes later
};

std::atomic<unsigned> process_flags = 0;
std::atomic<bool> is_watched = false;
std::atomic<bool> exiting = false;

/// The C library lets an exit handler call `exit`: the remaining handlers still run, and the new status holds.
void replace_success(int status, void*) {
  if (status == EXIT_SUCCESS) std::exit(EXIT_FAILURE);
}

/// It runs after the static destructors and exit handlers of the program and of its libraries, which may still collect
/// errors. Only a handler learns the exit status, and one that is registered now runs next.
[[gnu::destructor]] void fail_for_lost_errors() {
  if (!is_watched || is_forked()) return;
  ErrorSink::print_all_uncollected();
  if (has_lost_failure()) on_exit(replace_success, nullptr);
}

[[gnu::noinline]] void handle_unusual_use(source_location where) {
  if (is_forked())
    raise(Report(Code::forked, "SYCL cannot be used in a child of fork, since the parent had already used a device")
              .at(where)
              .fix("start the child with exec or posix_spawn, or fork before the first use of a device"));
  // A static destructor or an exit handler is using SYCL. What it submits finishes when it has returned.
  if (!on_host_worker() && (process_flags.fetch_and(~work_is_finished) & work_is_finished)) std::atexit(finish_work);
}

} // namespace

const std::string& private_folder() {
  return never_destroyed([] {
    Dl_info library{};
    dladdr(&exiting, &library);
    return new std::string(std::filesystem::absolute(library.dli_fname).parent_path() / "candor");
  });
}

void finish_work() {
  if (is_forked()) return;
  if (on_host_worker()) return stop_polling(); // a host task that calls `exit` cannot wait for itself
  wait_for_host_pool();
  // A deleter that the streams hand to a worker may submit more.
  do Stream::drain_all();
  while (wait_for_host_pool());
  stop_polling();
  exiting = true;
  process_flags |= work_is_finished;
}

void watch_process() {
  // Handlers run in reverse order, so each call puts one before those of the driver that has just started.
  std::atexit(finish_work);
  if (!is_watched.exchange(true)) pthread_atfork(nullptr, nullptr, [] { process_flags |= forked; });
}

bool is_forked() { return (process_flags.load(std::memory_order_relaxed) & forked) != 0; }

bool is_exiting() { return exiting; }

void check_not_forked(source_location where) {
  if (process_flags.load(std::memory_order_relaxed) != 0) [[unlikely]]
    handle_unusual_use(where);
}

} // namespace candor::runtime
