// Throwing a Diagnostic.
#pragma once

#include "adapter/table.h"
#include "diagnostic/report.hpp"

#include <sycl/exception.hpp>

#include <optional>

namespace candor::runtime {

[[noreturn]] void raise(const Report& report);

/// What an adapter returned, with the backend's name and the driver's number, name and call.
Report report_of(const candor_error& error, std::string_view backend, std::optional<Code> code = {});

/// The words for an exception that has to be printed.
std::string describe(const std::exception_ptr& error);

/// Runs `action`, and lets `add` say more in any `sycl::exception` that leaves it.
template <class Action, class Add> decltype(auto) adding(const Add& add, const Action& action) {
  try {
    return action();
  } catch (const sycl::exception& error) {
    Report report(error.diagnostic());
    add(report);
    raise(report);
  }
}

/// The same, for the user's line.
template <class Action> decltype(auto) called_at(source_location where, const Action& action) {
  return adding([&](Report& report) { report.at(where); }, action);
}

/// An object that is never destroyed: users' static objects and worker threads may need it to the very end.
template <class T> T& immortal() {
  static T* const object = new T;
  return *object;
}

} // namespace candor::runtime
