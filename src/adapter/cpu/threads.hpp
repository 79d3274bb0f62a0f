// The threads that run kernels: their scratch memory, which launch each is in, and the way out of a kernel.
#pragma once

#include "adapter/table.h"

#include <atomic>
#include <csetjmp>
#include <cstddef>
#include <sys/types.h>

namespace candor::adapter::cpu {

/// The record of one thread. It is never freed, and passes to another thread when its own has ended.
class KernelThread {
public:
  static KernelThread& own() { return own_ ? *own_ : claim(); }

  /// Returns memory of at least this size, which is valid until the next call.
  std::byte* scratch(uint64_t bytes) { return bytes <= scratch_bytes_ ? scratch_ : grow_scratch(bytes); }

  /// Calls `kernel`, which `candor_host_threads::leave` may cut short. It must hold nothing that needs releasing.
  template <class Kernel> void run(candor_host_run& launch, const Kernel& kernel) {
    if (sigsetjmp(exit_, /*savemask=*/0) == 0) {
      launch_.store(&launch, std::memory_order_release);
      kernel();
    }
    launch_.store(nullptr, std::memory_order_relaxed);
  }

  static const candor_host_threads entries;

  /// Updates the records in the child of a `fork`, where this is the only thread.
  static void restart_all();

private:
  static KernelThread& claim();
  static void give_back(void* record);
  static uint32_t signal_all(int number);
  std::byte* grow_scratch(uint64_t bytes);

  /// This uses static thread-local storage, since a signal handler must not make the dynamic loader allocate.
  [[gnu::tls_model("initial-exec")]] static inline thread_local KernelThread* own_ = nullptr;
  static inline std::atomic<KernelThread*> first_ = nullptr;

  KernelThread* next_ = nullptr;
  std::atomic<pid_t> id_ = 0; ///< This is 0 while no thread has the record.
  alignas(64) std::atomic<candor_host_run*> launch_ = nullptr;
  std::byte* scratch_ = nullptr;
  uint64_t scratch_bytes_ = 0;
  sigjmp_buf exit_{};
};

} // namespace candor::adapter::cpu
