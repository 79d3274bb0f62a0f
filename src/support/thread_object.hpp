#pragma once

#include <pthread.h>

namespace candor {

/// Returns the calling thread's object of type `T`. A `thread_local` would be destroyed before the program's static
/// objects and its older `thread_local` objects, whose destructors may still call the runtime. This object is destroyed
/// after all of those, and never on the thread that calls `exit`.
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

} // namespace candor
