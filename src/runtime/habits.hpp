#pragma once

#include "runtime/command.hpp"

#include "compiler/format/protocol.hpp"

namespace candor::runtime {

/// What holds for the arguments of a launch whose captures are bound. It leaves `many` to the caller.
Habits habits_of(const Command& command);

} // namespace candor::runtime
