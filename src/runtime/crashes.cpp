// These handlers allocate and lock, which is safe only because of where they do: in a kernel, which holds no lock of
// the C library's, or at an address that is known to be USM. For SIGABRT, see driver_aborts.hpp.
#include "runtime/crashes.hpp"

#include "diagnostic/log.hpp"
#include "runtime/checks/mode.hpp"
#include "runtime/driver_aborts.hpp"
#include "runtime/kernel.hpp"
#include "runtime/pointers.hpp"

#include <csignal>
#include <cstring>
#include <ucontext.h>

namespace candor::runtime {
namespace {

struct LaunchTrailer {
  const Kernel* kernel;
  const Device* device;
  source_location where;
};

constexpr int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

constexpr struct sigaction default_action{};
struct sigaction earlier_actions[NSIG];
std::atomic<const candor_adapter*> cpu_adapter = nullptr;

/// Several threads may run into the same fault. The others wait until the first has told it.
enum class Telling { not_yet, now, done };
std::atomic<Telling> telling = Telling::not_yet;

std::string_view deed_of(const void* context) {
  constexpr greg_t write_bit = 2;
  return static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & write_bit ? "writes to" : "reads from";
}

Report in_kernel(std::span<const std::byte> arguments, const siginfo_t& info, const void* context) {
  LaunchTrailer launch{};
  std::memcpy(&launch, arguments.last(sizeof launch).data(), sizeof launch);
  const bool has_address = (info.si_signo == SIGSEGV || info.si_signo == SIGBUS) && info.si_code != SI_KERNEL;
  Report report(Code::device_fault, "a kernel {}",
                has_address ? format("{} the address {}, which it may not", deed_of(context), info.si_addr)
                : info.si_signo == SIGFPE ? "divides an integer by zero, or the lowest one by -1"
                : info.si_signo == SIGILL ? "runs an illegal instruction"
                                          : "uses an address that is not one, or is not aligned");
  report.kernel(launch.kernel->facts.name).at(launch.where).fact("signal", sigabbrev_np(info.si_signo));
  if (info.si_signo == SIGFPE) return launch.device->about(report.fix("test the divisor first"));
  name_suspects(report, *launch.kernel, arguments.subspan(abi::closure_offset, launch.kernel->facts.closure_size),
                *launch.device, false);
  if (!checking()) report.fix("run with CANDOR_CHECK=1 to get the line, the variable and the index");
  return launch.device->about(report);
}

Report on_host(const UsmAllocation& allocation, const siginfo_t& info, const void* context) {
  const bool is_shared = allocation.kind == sycl::usm::alloc::shared;
  return allocation.device->about(
      Report(Code::device_memory_on_host, "the host {} {}", deed_of(context),
             is_shared ? "malloc_shared memory while the device has it" : "malloc_device memory")
          .note("memory", "byte {} of {}", reinterpret_cast<uintptr_t>(info.si_addr) - allocation.address,
                describe(allocation))
          .fix("{}", is_shared ? "wait for the device's kernels first, or use sycl::malloc_host"
                               : "copy it with queue::memcpy, or allocate it with sycl::malloc_shared"));
}

bool is_handler(const struct sigaction& action) { return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN; }

template <class Describe> void tell(const Describe& describe) noexcept {
  Telling expected = Telling::not_yet;
  if (!telling.compare_exchange_strong(expected, Telling::now)) return telling.wait(Telling::now);
  try {
    log::unthrowable(describe().diagnostic().text());
  } catch (const std::exception& error) {
    log::unthrowable(error.what());
  }
  telling = Telling::done;
  telling.notify_all();
}

void explain(const siginfo_t& info, const void* context) {
  uint64_t bytes = 0;
  const candor_adapter* cpu = cpu_adapter;
  if (const void* arguments = cpu ? cpu->running_arguments(&bytes) : nullptr)
    return tell([&] { return in_kernel({static_cast<const std::byte*>(arguments), bytes}, info, context); });
  const std::optional<UsmAllocation> allocation =
      info.si_signo == SIGSEGV || info.si_signo == SIGBUS ? try_find_usm(info.si_addr) : std::nullopt;
  if (!allocation || allocation->kind == sycl::usm::alloc::host) return;
  // Intel's driver moves shared memory in a handler of its own.
  if (allocation->kind == sycl::usm::alloc::device || !is_handler(earlier_actions[info.si_signo]))
    tell([&] { return on_host(*allocation, info, context); });
}

void handle(int number, siginfo_t* info, void* context) {
  const bool is_fault = info->si_code > 0; // and not sent by `kill`
  if (is_fault) explain(*info, context);
  const bool is_timeout = number == SIGABRT && info->si_code == SI_TIMER; // of `explain_abort`
  if (number == SIGABRT && !is_timeout) explain_abort();
  const struct sigaction earlier = is_timeout ? default_action : earlier_actions[number];
  if (is_handler(earlier)) {
    if (earlier.sa_flags & SA_RESETHAND) earlier_actions[number] = {};
    return earlier.sa_flags & SA_SIGINFO ? earlier.sa_sigaction(number, info, context) : earlier.sa_handler(number);
  }
  if (earlier.sa_handler == SIG_IGN && !is_fault) return;
  std::signal(number, SIG_DFL); // a fault comes again by itself
  if (!is_fault) std::raise(number);
}

void install_handler(int number, int more_flags) {
  sigaction(number, nullptr, &earlier_actions[number]);
  struct sigaction action = earlier_actions[number]; // with its mask, and its wish to be entered again
  action.sa_sigaction = handle;
  action.sa_flags = (action.sa_flags & (SA_NODEFER | SA_RESTART)) | SA_SIGINFO | SA_ONSTACK | more_flags;
  sigaction(number, &action, nullptr);
}

} // namespace

void add_trailer(Command& command) {
  const LaunchTrailer trailer{command.launch.kernel, command.device, command.where};
  const auto bytes = std::as_bytes(std::span(&trailer, 1));
  command.payload.insert(command.payload.end(), bytes.begin(), bytes.end());
}

void watch_for_crashes(const Device& device) {
  if (device.adapter.running_arguments) cpu_adapter = &device.adapter;
  static std::once_flag installed;
  std::call_once(installed, [] {
    find_usm(nullptr); // makes the table, which a handler must not
    for (const int number : signals) install_handler(number, 0);
  });
  static std::once_flag installed_for_aborts;
  if (driver_may_abort(device))
    std::call_once(installed_for_aborts, [] {
      prepare_for_aborts();
      install_handler(SIGABRT, SA_NODEFER);
    });
}

} // namespace candor::runtime
