#pragma once

#include <pthread.h>

namespace candor::runtime {

/// The calling thread's object of a type, for what a `thread_local` cannot hold: that one is destroyed before the
/// program's static objects and older `thread_local`s, whose destructors may still call the runtime. This one goes
/// after all of them, and not at all on the thread that calls `exit`.
template <class T> T& thread_object() {
  constinit thread_local T* object = nullptr;
  static const pthread_key_t key = [] {
    pthread_key_t made = -1;
    pthread_key_create(&made, [](void* own) {
      object = nullptr;
      delete static_cast<T*>(own);
    });
    return made;
  }();
  if (!object) pthread_setspecific(key, object = new T);
  return *object;
}

} // namespace candor::runtime
