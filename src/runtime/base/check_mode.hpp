// The setting CANDOR_CHECK. The checks themselves are in tools/checks.
#pragma once

#include <candor/source_location.hpp>

namespace candor::runtime {

enum class CheckMode { off, memory, all };

/// Returns `off` for a setting that is not understood.
CheckMode check_mode() noexcept;

inline bool checking() noexcept { return check_mode() != CheckMode::off; }

/// Throws if the setting is not understood.
void validate_check_mode(source_location where);

} // namespace candor::runtime
