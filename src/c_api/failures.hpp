// No exception leaves a C function: it becomes the thread's latest failure.
#pragma once

#include "diagnostic/report.hpp"

#include <sycl/exception.hpp>
#include <syclinterface/dpctl_error_handler_type.h>

#include <utility>

namespace candor::c_api {

using candor::Code;
using candor::Report;

[[noreturn]] void refuse(const Report& report);

/// In a `catch`.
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

/// A failure gives null, 0 or false.
template <class Action> auto guarded(const char* function, const Action& action) noexcept {
  try {
    return action();
  } catch (...) {
    record_failure(function);
    return decltype(action())();
  }
}

/// Unlike a plain `thread_local`, it is made again for the exit handlers that run after its thread's objects are gone.
template <class T> T& of_this_thread() {
  thread_local T* object = nullptr;
  thread_local const struct Owner {
    ~Owner() { delete std::exchange(object, nullptr); }
  } owner;
  if (!object) object = new T;
  return *object;
}

/// Empty for null.
sycl::async_handler handler_for(error_handler_callback* callback);

} // namespace candor::c_api

/// The body of a C function that is one expression.
#define ANSWER(...) return guarded(__func__, [&] { return __VA_ARGS__; })
