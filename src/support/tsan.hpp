// Tells ThreadSanitizer about synchronisation that it cannot see. A user's program may be built with it while Candor is
// not. It then sees Candor's mutexes, but neither Candor's atomics nor oneTBB's.
#pragma once

extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void* address);
[[gnu::weak, gnu::visibility("default")]] void __tsan_release(void* address);
}

namespace candor::tsan {

/// Says that everything this thread has done so far happens before whatever follows a later `acquire` of the same
/// address.
inline void release(const void* address) {
  if (__tsan_release) [[unlikely]]
    __tsan_release(const_cast<void*>(address));
}

inline void acquire(const void* address) {
  if (__tsan_acquire) [[unlikely]]
    __tsan_acquire(const_cast<void*>(address));
}

/// Calls `acquire`, and returns `loaded`, which is the value of an acquiring load from `address`.
template <class T> T acquired(const void* address, T loaded) {
  acquire(address);
  return loaded;
}

} // namespace candor::tsan
