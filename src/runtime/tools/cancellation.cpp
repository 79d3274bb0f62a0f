#include "runtime/tools/cancellation.hpp"

#include "runtime/base/libraries.hpp"
#include "runtime/operations/launch_trailer.hpp"
#include "runtime/streams/stream.hpp"
#include "runtime/tools/kernel_faults.hpp"

#include <thread>
#include <ucontext.h>

namespace candor::runtime {
namespace {

/// The default action of this signal is to do nothing, so one that arrives late is harmless.
constexpr int cancellation_signal = SIGURG;

/// What the cancelling thread shares with the signal handler. It is never destroyed, for the same reason.
struct Cancellation {
  std::mutex mutex; ///< This lets one thread cancel at a time.
  std::atomic<const candor_host_threads*> threads = nullptr;
  std::atomic<candor_stream> stream = nullptr;
  std::atomic<bool> wants_report = false;

  // A thread may leave only while it is in the kernel's own code, since a function that the kernel has called may hold
  // a lock. The handler cannot look that code up, so it names the kernel, and the next signal finds the answer here.
  std::atomic<const void*> kernel_in_question = nullptr;
  std::atomic<const Library*> kernel_code = nullptr;
  std::deque<Library> answers;
};

void report_cancellation(const candor_host_run* run) noexcept {
  reset_scratch(*run);
  if (!never_destroyed<Cancellation>().wants_report.exchange(false)) return;
  const LaunchTrailer launch = LaunchTrailer::of(*run);
  Stream::fail_on(run->stream, [&] {
    return launch.device->about(Report(Code::cancelled, "the kernel was cancelled, so its results are incomplete")
                                    .kernel(launch.kernel->facts.name)
                                    .at(launch.where)
                                    .fix("set its memory again before you use that"));
  });
}

void leave_cancelled_kernel(int, siginfo_t*, void* context) {
  Cancellation& state = never_destroyed<Cancellation>();
  candor_host_run* run = state.threads.load()->current();
  if (!run || run->stream != state.stream) return;
  decltype(run->on_stopped) none = nullptr;
  std::atomic_ref(run->on_stopped).compare_exchange_strong(none, report_cancellation);

  const auto& interrupted = *static_cast<const ucontext_t*>(context);
  const Library* code = state.kernel_code;
  if (!code || !code->holds(run->code)) {
    state.kernel_in_question = run->code;
  } else if (code->holds(reinterpret_cast<const void*>(interrupted.uc_mcontext.gregs[REG_RIP]))) {
    pthread_sigmask(SIG_SETMASK, &interrupted.uc_sigmask, nullptr);
    state.threads.load()->leave();
  }
}

} // namespace

void cancel_kernels(const ErrorSink* errors) {
  std::vector<Stream::Mark> ends = Stream::ends_on_builtin_cpu(errors);
  if (ends.empty()) return;
  Cancellation& state = never_destroyed<Cancellation>();
  const std::lock_guard lock(state.mutex);
  state.threads = ends.front().stream->device.adapter.host_threads;
  state.wants_report = errors != nullptr;
  struct sigaction handler{};
  struct sigaction before{};
  handler.sa_sigaction = leave_cancelled_kernel;
  handler.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(cancellation_signal, &handler, &before);
  // One stream may be waiting for another, so they take turns.
  for (size_t turn = 0; std::erase_if(ends, std::mem_fn(&Stream::Mark::is_passed)), !ends.empty(); ++turn) {
    if (const void* kernel = state.kernel_in_question.exchange(nullptr))
      state.kernel_code = &state.answers.emplace_back(kernel);
    state.stream = ends[turn / 2 % ends.size()].stream->handle();
    state.threads.load()->signal_all(cancellation_signal);
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  state.stream = nullptr;
  sigaction(cancellation_signal, &before, nullptr);
}

} // namespace candor::runtime
