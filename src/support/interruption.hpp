// Lets the binding of another language end a wait for a compiler, as Python does at Ctrl-C.
#pragma once

#include <atomic>
#include <chrono>
#include <stdexcept>

namespace candor {

/// See `set_interruption_check` in <candor/bindings.hpp>.
inline std::atomic<bool (*)()> interruption_check = nullptr;

/// A thread that waits for a helper process checks this often.
inline constexpr std::chrono::milliseconds time_between_interruption_checks(50);

inline void throw_if_interrupted() {
  if (const auto is_interrupted = interruption_check.load(); is_interrupted && is_interrupted())
    throw std::runtime_error("the wait for a compiler was interrupted");
}

} // namespace candor
