#include "runtime/tools/kernel_faults.hpp"

#include "runtime/base/check_mode.hpp"
#include "runtime/memory/pointers.hpp"
#include "runtime/operations/launch_trailer.hpp"
#include "runtime/streams/stream.hpp"

#include <ucontext.h>

namespace candor::runtime {
namespace {

struct Fault {
  int number;
  int code;
  const void* address;
  uint64_t writes;
};

bool is_write(const void* context) {
  constexpr greg_t write_bit = 2;
  return (static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & write_bit) != 0;
}

std::string_view verb_for(bool writes) { return writes ? "writes to" : "reads from"; }

/// Returns what the kernel has done, as the rest of a sentence.
std::string describe_fault(const Fault& fault) {
  if (fault.number == SIGFPE) return "divides an integer by zero, or the lowest one by -1";
  if (fault.number == SIGILL) return "runs an illegal instruction";
  if (fault.code == SI_KERNEL) return "uses an address that is not one, or is not aligned";
  return format("{} the address {}, which it may not", verb_for(fault.writes != 0), fault.address);
}

void report_fault(const candor_host_run* run) noexcept {
  const LaunchTrailer launch = LaunchTrailer::of(*run);
  const KernelFacts& facts = launch.kernel->facts;
  const std::span closure(static_cast<const std::byte*>(run->arguments) + abi::closure_offset, facts.closure_size);
  reset_scratch(*run);
  Stream::fail_on(run->stream, [&] {
    const auto fault = std::bit_cast<Fault>(run->reason);
    Report report(Code::device_fault, "a kernel {}", describe_fault(fault));
    report.kernel(facts.name).at(launch.where).fact("signal", fault.number);
    if (fault.number == SIGFPE)
      report.fix("test the divisor before the division");
    else
      note_bad_captures(report, facts, closure, *launch.device, false);
    if (checking())
      report.fix("look at the kernel's recursive functions, which are not checked");
    else
      report.fix("run with CANDOR_CHECK=1 to get the line{}",
                 fault.number == SIGFPE ? " and the work-item" : ", the variable and the index");
    return launch.device->about(report);
  });
}

} // namespace

void reset_scratch(const candor_host_run& run) {
  if (!LaunchTrailer::of(run).has_scratch) return;
  uint64_t* scratch = nullptr;
  std::memcpy(static_cast<void*>(&scratch), static_cast<const std::byte*>(run.arguments) + abi::closure_offset,
              sizeof scratch);
  *scratch = 0;
}

std::string_view access_verb(const void* context) { return verb_for(is_write(context)); }

void leave_faulty_kernel(const candor_host_threads& threads, const siginfo_t& info, const void* context) {
  candor_host_run* run = threads.current();
  if (!run) return;
  decltype(run->on_stopped) none = nullptr;
  if (std::atomic_ref(run->on_stopped).compare_exchange_strong(none, report_fault)) {
    const Fault fault{info.si_signo, info.si_code, info.si_addr, is_write(context)};
    std::memcpy(run->reason, &fault, sizeof run->reason);
  }
  pthread_sigmask(SIG_SETMASK, &static_cast<const ucontext_t*>(context)->uc_sigmask, nullptr);
  threads.leave();
}

} // namespace candor::runtime
