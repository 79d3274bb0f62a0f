// Tells ThreadSanitizer of orders that it cannot see. A user's program may be built with it while Candor is not, and
// then it notices Candor's mutexes, and neither its atomics nor oneTBB's.
#pragma once

extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void* address);
[[gnu::weak, gnu::visibility("default")]] void __tsan_release(void* address);
}

namespace candor::tsan {

/// What this thread has done so far comes before what follows a later `acquire` of the same address.
inline void release(const void* address) {
  if (__tsan_release) [[unlikely]]
    __tsan_release(const_cast<void*>(address));
}

inline void acquire(const void* address) {
  if (__tsan_acquire) [[unlikely]]
    __tsan_acquire(const_cast<void*>(address));
}

/// For the value of an acquiring load.
template <class T> T acquired(const void* address, T loaded) {
  acquire(address);
  return loaded;
}

} // namespace candor::tsan
