// The accessors in a kernel's closure.
#pragma once

#include "runtime/command.hpp"

namespace candor::runtime {

/// Throws unless each belongs to this launch.
void check_bindings(const Command& command);

/// Once checked, gives each the address or the parameter of its memory on the device.
void bind_captures(Command& command);

/// Adds to the arguments what `Lowered::atomic_captures` of the launch's binary asks for.
void bind_device_spans(Command& command);

} // namespace candor::runtime
