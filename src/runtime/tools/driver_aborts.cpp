#include "runtime/tools/driver_aborts.hpp"

#include "diagnostic/log.hpp"
#include "runtime/streams/stream.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <ctime>
#include <dlfcn.h>
#include <execinfo.h>

namespace candor::runtime {
namespace {

bool is_in_driver(void* code) {
  static constexpr std::string_view drivers[] = {"libhsa-runtime64", "libamdhip64", "libLLVMOffload", "libze_",
                                                 "libigdrcl"};
  Dl_info found{};
  if (dladdr(code, &found) == 0) return false;
  const std::string_view file = basename(found.dli_fname);
  return std::ranges::any_of(drivers, [&](std::string_view driver) { return file.starts_with(driver); });
}

/// A failed `assert` of the program's own, or an uncaught exception, has nothing to do with its kernels.
bool is_called_by_driver() {
  std::array<void*, 32> frames{};
  const int count = backtrace(frames.data(), frames.size());
  return std::ranges::any_of(std::span(frames).first(count), is_in_driver);
}

} // namespace

void prepare_for_aborts() {
  void* frame = nullptr;
  backtrace(&frame, 1);
}

void explain_abort() noexcept {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGABRT;
  constexpr itimerspec limit{.it_value = {.tv_sec = 5}};
  timer_t timer = nullptr;
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return;
  timer_settime(timer, 0, &limit, nullptr);
  try {
    if (is_called_by_driver())
      for (const Report& report : Stream::report_all_in_flight()) log::unthrowable(report.diagnostic().text());
  } catch (const std::exception& error) {
    log::unthrowable(error.what());
  }
  timer_delete(timer);
}

} // namespace candor::runtime
