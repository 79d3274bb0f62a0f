#include "adapter/cpu/threads.hpp"

#include "adapter/support.hpp"
#include "format/launch_abi.hpp"
#include "support/thread_id.hpp"
#include "support/tsan.hpp"

#include <sys/syscall.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace candor::adapter::cpu {

constexpr candor_host_threads KernelThread::entries{
    [] { return own_ ? own_->launch_.load(std::memory_order_relaxed) : nullptr; },
    [] {
      own_->launch_.store(nullptr, std::memory_order_relaxed);
      siglongjmp(own_->exit_, 1);
    },
    signal_all};

KernelThread& KernelThread::claim() {
  // A thread_local object would be destroyed before static objects, which may still wait for kernels. A key's
  // destructor does not run at exit.
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    if (const int error = pthread_key_create(&made, give_back))
      throw std::system_error(error, std::generic_category(), "pthread_key_create");
    return made;
  }();
  const auto id = thread_id();
  KernelThread* record = tsan::acquired(&first_, first_.load());
  for (pid_t none = 0; record && !record->id_.compare_exchange_strong(none, id); none = 0) record = record->next_;
  if (!record) {
    record = new KernelThread;
    record->id_ = id;
    do tsan::release(&first_);
    while (!first_.compare_exchange_weak(record->next_, record));
  }
  tsan::acquire(record);
  pthread_setspecific(key, record);
  return *(own_ = record);
}

void KernelThread::give_back(void* record) {
  auto& self = *static_cast<KernelThread*>(record);
  std::free(std::exchange(self.scratch_, nullptr));
  self.scratch_bytes_ = 0;
  own_ = nullptr;
  tsan::release(record);
  self.id_ = 0;
}

void KernelThread::restart_all() {
  for (KernelThread* each = first_; each; each = each->next_) {
    each->launch_ = nullptr;
    each->id_ = each == own_ ? thread_id() : 0;
  }
}

uint32_t KernelThread::signal_all(int number) {
  uint32_t count = 0;
  for (const KernelThread* each = tsan::acquired(&first_, first_.load()); each; each = each->next_) {
    if (!each->launch_) continue;
    ++count;
    if (number != 0) syscall(SYS_tgkill, getpid(), each->id_.load(), number);
  }
  return count;
}

std::byte* KernelThread::grow_scratch(uint64_t bytes) {
  void* larger = nullptr;
  if (posix_memalign(&larger, abi::work_alignment, bytes) != 0)
    throw Error{CANDOR_ERROR_OUT_OF_MEMORY,
                "a work-group needs " + std::to_string(bytes) + " bytes for its private and local memory"};
  std::free(std::exchange(scratch_, static_cast<std::byte*>(larger)));
  scratch_bytes_ = bytes;
  return scratch_;
}

} // namespace candor::adapter::cpu
