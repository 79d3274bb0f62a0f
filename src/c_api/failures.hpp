// No exception may leave a C function. It is recorded as the thread's latest failure instead.
#pragma once

#include "diagnostic/report.hpp"

#include <sycl/exception.hpp>
#include <syclinterface/dpctl_error_handler_type.h>

#include <utility>

namespace candor::c_api {

using candor::Code;
using candor::Report;

[[noreturn]] void refuse(const Report& report);

/// Records the current exception as the thread's latest failure. Call it inside a `catch` block.
void record_failure(const char* function) noexcept;

template <class Result, class Action>
Result guarded(const char* function, Result on_failure, const Action& action) noexcept {
  try {
    return action();
  } catch (...) {
    record_failure(function);
    return on_failure;
  }
}

/// Runs the action. If it throws, this records the failure and returns null, 0 or false.
template <class Action> auto guarded(const char* function, const Action& action) noexcept {
  try {
    return action();
  } catch (...) {
    record_failure(function);
    return decltype(action())();
  }
}

/// Returns this thread's object of type `T`. Unlike a plain `thread_local`, it is created again if an exit handler
/// needs it after the thread's objects have been destroyed.
template <class T> T& of_this_thread() {
  thread_local T* object = nullptr;
  thread_local const struct Owner {
    ~Owner() { delete std::exchange(object, nullptr); }
  } owner;
  if (!object) object = new T;
  return *object;
}

/// Wraps a C callback as an async handler. A null callback gives an empty handler.
sycl::async_handler handler_for(error_handler_callback* callback);

} // namespace candor::c_api

/// Forms the body of a C function that returns one expression, and records any exception as its failure.
#define RETURN_GUARDED(...) return guarded(__func__, [&] { return __VA_ARGS__; })
