// Throws Diagnostics, and adds what each layer knows to those that pass through it.
#pragma once

#include "adapter/table.h"
#include "diagnostic/report.hpp"
#include "support/tsan.hpp"

#include <sycl/exception.hpp>

#include <optional>

namespace candor::runtime {

inline constexpr const char* fix_for_threads =
    "raise the limit on processes (ulimit -u, or that of the job or container), or free memory";

/// Returns the report's Diagnostic. If no layer has known a fix for a driver's error, it gets the one for its code.
Diagnostic with_fix(Report report);

/// Throws the report as a `sycl::exception`.
[[noreturn]] void raise(const Report& report);

/// Turns an adapter's error into a report, with the backend's name and the driver's number, name and call.
Report report_of(const candor_error& error, std::string_view backend, std::optional<Code> code = {});

/// Returns the exception that the calling `catch` block handles. If that is a `sycl::exception`, `add` extends its
/// report. A `std::bad_alloc` first becomes a `sycl::exception`.
std::exception_ptr current_failure(void (*add)(const void* context, Report&), const void* context) noexcept;

template <class Add> std::exception_ptr current_failure(const Add& add) noexcept {
  return current_failure([](const void* self, Report& report) { (*static_cast<const Add*>(self))(report); }, &add);
}

/// Rethrows the exception that the calling `catch` block handles, as a Diagnostic with the user's line.
[[noreturn]] void rethrow_at(source_location where);

/// Returns the exception to use when there is not even memory to build a report. The first call allocates it.
const std::exception_ptr& reserved_out_of_memory_failure();

/// Prints an exception in a place that cannot throw, such as a destructor. It allocates nothing.
void print_unthrowable(std::string_view occasion, const std::exception_ptr& error) noexcept;

/// Runs `action`. If that throws, `add` extends the report before the exception goes on.
template <class Action, class Add> decltype(auto) with_context(const Add& add, const Action& action) {
  try {
    return action();
  } catch (const std::exception&) {
    std::rethrow_exception(current_failure(add));
  }
}

/// Runs `action`, and adds the user's line to any failure that has none.
template <class Action> decltype(auto) called_at(source_location where, const Action& action) {
  return with_context([&](Report& report) { report.at(where); }, action);
}

/// Returns an object that is never destroyed, because users' static objects and worker threads may need it until the
/// process ends. `make` creates it with `new`, once for each type of `make`.
template <class Make> auto& never_destroyed(const Make& make) {
  static auto* const object = [&] {
    auto* made = make();
    tsan::release(made);
    return made;
  }();
  return *tsan::acquired(object, object);
}

template <class T> T& never_destroyed() {
  return never_destroyed([] { return new T; });
}

} // namespace candor::runtime
