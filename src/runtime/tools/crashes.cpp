// These signal handlers allocate and lock. That is safe only because they do so at an address that is known to be USM.
// For SIGABRT, see driver_aborts.hpp.
#include "runtime/tools/crashes.hpp"

#include "diagnostic/log.hpp"
#include "runtime/memory/usm.hpp"
#include "runtime/tools/driver_aborts.hpp"
#include "runtime/tools/kernel_faults.hpp"

#include <csignal>

namespace candor::runtime {
namespace {

constexpr int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

constexpr struct sigaction default_action{};
struct sigaction earlier_actions[NSIG];
std::atomic<const candor_host_threads*> kernel_threads = nullptr;

/// Several threads may run into the same fault. The others wait until the first has printed it.
enum class Printing { not_yet, now, done };
std::atomic<Printing> printing = Printing::not_yet;

Report on_host(const UsmAllocation& allocation, const siginfo_t& info, const void* context) {
  const bool is_shared = allocation.kind == sycl::usm::alloc::shared;
  return allocation.device->about(
      Report(Code::device_memory_on_host, "the host {} {}", access_verb(context),
             is_shared ? "malloc_shared memory while the device has it" : "malloc_device memory")
          .note("memory", "byte {} of {}", reinterpret_cast<uintptr_t>(info.si_addr) - allocation.address,
                describe(allocation))
          .fix("{}", is_shared ? "wait for the device's kernels first, or use sycl::malloc_host"
                               : "copy it with queue::memcpy, or allocate it with sycl::malloc_shared"));
}

bool is_handler(const struct sigaction& action) { return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN; }

template <class Describe> void print_once(const Describe& describe) noexcept {
  Printing expected = Printing::not_yet;
  if (!printing.compare_exchange_strong(expected, Printing::now)) return printing.wait(Printing::now);
  try {
    log::unthrowable(describe().diagnostic().text());
  } catch (const std::exception& error) {
    log::unthrowable(error.what());
  }
  printing = Printing::done;
  printing.notify_all();
}

void explain(const siginfo_t& info, const void* context) {
  if (const candor_host_threads* threads = kernel_threads) leave_faulty_kernel(*threads, info, context);
  const std::optional<UsmAllocation> allocation =
      info.si_signo == SIGSEGV || info.si_signo == SIGBUS ? try_find_usm(info.si_addr) : std::nullopt;
  if (!allocation || allocation->kind == sycl::usm::alloc::host) return;
  // Intel's driver moves shared memory in a handler of its own.
  if (allocation->kind == sycl::usm::alloc::device || !is_handler(earlier_actions[info.si_signo]))
    print_once([&] { return on_host(*allocation, info, context); });
}

void handle(int number, siginfo_t* info, void* context) {
  const bool is_fault = info->si_code > 0; // Otherwise `kill` has sent the signal.
  if (is_fault) explain(*info, context);
  const bool is_timeout = number == SIGABRT && info->si_code == SI_TIMER; // `explain_abort` sets that timer.
  if (number == SIGABRT && !is_timeout) explain_abort();
  const struct sigaction earlier = is_timeout ? default_action : earlier_actions[number];
  if (is_handler(earlier)) {
    if (earlier.sa_flags & SA_RESETHAND) earlier_actions[number] = {};
    return earlier.sa_flags & SA_SIGINFO ? earlier.sa_sigaction(number, info, context) : earlier.sa_handler(number);
  }
  if (earlier.sa_handler == SIG_IGN && !is_fault) return;
  std::signal(number, SIG_DFL); // A fault happens again when this handler returns.
  if (!is_fault) std::raise(number);
}

void install_handler(int number, int more_flags) {
  sigaction(number, nullptr, &earlier_actions[number]);
  struct sigaction action = earlier_actions[number]; // This keeps its mask and some of its flags.
  action.sa_sigaction = handle;
  action.sa_flags = (action.sa_flags & (SA_NODEFER | SA_RESTART)) | SA_SIGINFO | SA_ONSTACK | more_flags;
  sigaction(number, &action, nullptr);
}

} // namespace

void watch_for_crashes(const Device& device) {
  if (device.adapter.host_threads) kernel_threads = device.adapter.host_threads;
  static std::once_flag installed;
  std::call_once(installed, [] {
    find_usm(nullptr); // This makes the table, which a signal handler must not do.
    for (const int number : signals) install_handler(number, 0);
  });
  static std::once_flag installed_for_aborts;
  if (device.aborts_on_fault())
    std::call_once(installed_for_aborts, [] {
      prepare_for_aborts();
      install_handler(SIGABRT, SA_NODEFER);
    });
}

} // namespace candor::runtime
