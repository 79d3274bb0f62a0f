// Reuses objects, together with the capacity of their vectors, so that a launch allocates nothing.
#pragma once

#include <array>
#include <memory>
#include <pthread.h>

namespace candor {

/// One thread's unused objects of type `T`.
///
/// `T::take_vectors()` gives up the object's emptied vectors, and a constructor of `T` takes them back. Everything else
/// is destroyed and constructed anew, so no member has to be reset by hand.
///
/// The list has no destructor. Finding it then needs no guard, and it still works for the program's static objects,
/// which are destroyed after the main thread's `thread_local` objects.
template <class T> class FreeList {
public:
  /// Returns an object in its initial state.
  static T* take() {
    FreeList& list = of_thread;
    if (list.count_ == 0) [[unlikely]]
      return new T;
    return list.objects_[--list.count_];
  }

  /// Resets an object from `take`, which may come from another thread, and keeps it if there is room.
  static void give(T* object) noexcept {
    auto vectors = object->take_vectors();
    std::destroy_at(object);
    std::construct_at(object, std::move(vectors));
    FreeList& list = of_thread;
    if (list.count_ == list.capacity_ && !list.open()) [[unlikely]]
      delete object;
    else
      list.objects_[list.count_++] = object;
  }

private:
  /// Arranges for `close` to run when the thread ends. Returns false if the list is open already, or cannot be opened.
  [[gnu::noinline]] bool open() {
    static const pthread_key_t key = [] {
      pthread_key_t made = -1;
      pthread_key_create(&made, [](void* self) { static_cast<FreeList*>(self)->close(); });
      return made;
    }();
    if (capacity_ != 0 || pthread_setspecific(key, this) != 0) return false;
    capacity_ = objects_.size();
    return true;
  }

  void close() {
    while (count_ > 0) delete objects_[--count_];
    capacity_ = 0;
  }

  static constinit thread_local FreeList of_thread;

  std::array<T*, 32> objects_{};
  size_t count_ = 0;
  size_t capacity_ = 0;
};

template <class T> constinit thread_local FreeList<T> FreeList<T>::of_thread{};

} // namespace candor
