// Throwing a Diagnostic.
#pragma once

#include "adapter/table.h"
#include "diagnostic/report.hpp"
#include "support/tsan.hpp"

#include <sycl/exception.hpp>

#include <optional>

namespace candor::runtime {

[[noreturn]] void raise(const Report& report);

/// What an adapter returned, with the backend's name and the driver's number, name and call.
Report report_of(const candor_error& error, std::string_view backend, std::optional<Code> code = {});

/// The exception that is being handled, with what `add` says if it is Candor's. A `std::bad_alloc` becomes one.
std::exception_ptr explained(void (*add)(const void* context, Report&), const void* context) noexcept;

template <class Add> std::exception_ptr explained(const Add& add) noexcept {
  return explained([](const void* self, Report& report) { (*static_cast<const Add*>(self))(report); }, &add);
}

/// In a handler: throws what it has caught again, as a Diagnostic with the user's line.
[[noreturn]] void rethrow_at(source_location where);

/// For when there is no memory even to say so. The first call makes it.
const std::exception_ptr& spare_failure();

/// Prints an exception where nothing can be thrown. It allocates nothing.
void print_unthrowable(std::string_view occasion, const std::exception_ptr& error) noexcept;

/// Runs `action`, and lets `add` say more in any failure that leaves it.
template <class Action, class Add> decltype(auto) adding(const Add& add, const Action& action) {
  try {
    return action();
  } catch (const std::exception&) {
    std::rethrow_exception(explained(add));
  }
}

/// The same, for the user's line.
template <class Action> decltype(auto) called_at(source_location where, const Action& action) {
  return adding([&](Report& report) { report.at(where); }, action);
}

/// An object that is never destroyed: users' static objects and worker threads may need it to the very end.
/// There is one for each type of `make`, which returns it from `new`.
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
