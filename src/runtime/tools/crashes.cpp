// These signal handlers allocate and lock. That is safe only because they do so in a kernel, which holds no lock of the
// C library's, or at an address that is known to be USM. For SIGABRT, see driver_aborts.hpp.
#include "runtime/tools/crashes.hpp"

#include "diagnostic/log.hpp"
#include "runtime/base/check_mode.hpp"
#include "runtime/memory/pointers.hpp"
#include "runtime/operations/launch.hpp"
#include "runtime/tools/driver_aborts.hpp"

#include <csignal>
#include <cstring>
#include <ucontext.h>

namespace candor::runtime {
namespace {

constexpr int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

constexpr struct sigaction default_action{};
struct sigaction earlier_actions[NSIG];
std::atomic<const candor_adapter*> cpu_adapter = nullptr;

/// Several threads may run into the same fault. The others wait until the first has printed it.
enum class Printing { not_yet, now, done };
std::atomic<Printing> printing = Printing::not_yet;

std::string_view access_verb(const void* context) {
  constexpr greg_t write_bit = 2;
  return static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & write_bit ? "writes to" : "reads from";
}

/// Returns what the kernel has done, as the rest of a sentence.
std::string describe_signal(const siginfo_t& info, const void* context) {
  if (info.si_signo == SIGFPE) return "divides an integer by zero, or the lowest one by -1";
  if (info.si_signo == SIGILL) return "runs an illegal instruction";
  if (info.si_code == SI_KERNEL) return "uses an address that is not one, or is not aligned";
  return format("{} the address {}, which it may not", access_verb(context), info.si_addr);
}

Report in_kernel(std::span<const std::byte> arguments, const siginfo_t& info, const void* context) {
  LaunchTrailer launch{};
  std::memcpy(&launch, arguments.last(sizeof launch).data(), sizeof launch);
  Report report(Code::device_fault, "a kernel {}", describe_signal(info, context));
  report.kernel(launch.kernel->facts.name).at(launch.where).fact("signal", sigabbrev_np(info.si_signo));
  if (info.si_signo == SIGFPE) return launch.device->about(report.fix("test the divisor first"));
  note_bad_captures(report, launch.kernel->facts,
                    arguments.subspan(abi::closure_offset, launch.kernel->facts.closure_size), *launch.device, false);
  if (!checking()) report.fix("run with CANDOR_CHECK=1 to get the line, the variable and the index");
  return launch.device->about(report);
}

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
  uint64_t bytes = 0;
  const candor_adapter* cpu = cpu_adapter;
  if (const void* arguments = cpu ? cpu->running_arguments(&bytes) : nullptr)
    return print_once([&] { return in_kernel({static_cast<const std::byte*>(arguments), bytes}, info, context); });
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
  if (device.adapter.running_arguments) cpu_adapter = &device.adapter;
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
