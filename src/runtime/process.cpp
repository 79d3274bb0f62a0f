#include "runtime/process.hpp"

#include "runtime/failure.hpp"
#include "runtime/host_pool.hpp"
#include "runtime/stream.hpp"

#include <dlfcn.h>
#include <filesystem>
#include <pthread.h>

namespace candor::runtime {
namespace {

bool forked = false;
std::atomic<bool> exiting = false;

void finish_work() {
  if (forked || on_host_worker()) return;
  wait_for_host_pool();
  Stream::drain_all();
  exiting = true;
}

} // namespace

const std::string& private_folder() {
  return immortal([] {
    Dl_info library{};
    dladdr(&forked, &library);
    return new std::string(std::filesystem::absolute(library.dli_fname).parent_path() / "candor");
  });
}

void watch_process() {
  // Handlers run in reverse order, so each call puts one before those of the driver that has just started.
  std::atexit(finish_work);
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
}

bool is_forked() { return forked; }

bool is_exiting() { return exiting; }

void check_not_forked(source_location where) {
  if (forked)
    raise(Report(Code::forked, "SYCL cannot be used in a child of fork, since the parent had already used a device")
              .at(where)
              .fix("start the child with exec or posix_spawn, or fork before the first use of a device"));
}

} // namespace candor::runtime
