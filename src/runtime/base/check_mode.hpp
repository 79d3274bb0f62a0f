// The setting CANDOR_CHECK. The checks themselves are in tools/checks.
#pragma once

#include <candor/source_location.hpp>

namespace candor::runtime {

enum class CheckMode { off, memory, all };

/// Returns `off` for a setting that is not understood.
CheckMode check_mode() noexcept;

inline bool checking() noexcept { return check_mode() != CheckMode::off; }

/// Returns whether the setting has turned checked mode on, so that it has seen all allocations, and stays on.
bool checks_whole_run() noexcept;

/// Returns whether a mistake is printed, and the program goes on.
bool checks_continue() noexcept;

/// Turns checked mode on or off, unless it `checks_whole_run`.
void switch_checks(bool on) noexcept;

/// Throws if the setting is not understood.
void validate_check_mode(source_location where);

} // namespace candor::runtime
