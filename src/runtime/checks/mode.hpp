// CANDOR_CHECK.
#pragma once

#include "runtime/device.hpp"

namespace candor::runtime {

enum class CheckMode { off, memory, all };

CheckMode check_mode() noexcept;
inline bool checking() noexcept { return check_mode() != CheckMode::off; }

/// Whether checked mode, if it is on, covers the kernels of that device.
bool can_check_kernels_of(const Device& device);

/// Whether its kernels are lowered with checks. Elsewhere, only the calls on the host are checked.
bool checks_kernels_of(const Device& device);

/// Throws if the setting makes no sense.
void check_the_setting(source_location where);

/// Guards what checked mode knows of commands and allocations. Only the table of allocations is locked inside it.
std::mutex& checks_mutex();

} // namespace candor::runtime
