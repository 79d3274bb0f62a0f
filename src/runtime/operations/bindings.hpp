// Connects the accessors in a kernel's closure to the memory of their buffers.
#pragma once

#include "runtime/operations/launch_builder.hpp"

namespace candor::runtime {

/// Throws unless each captured accessor belongs to this launch.
void check_bindings(const Operation& operation, const LaunchBuilder& launch);

/// Gives each captured accessor the address of its memory on the device, or a parameter for it. `check_bindings` must
/// have accepted the launch.
void bind_captures(Operation& operation);

/// Appends to the arguments the bounds of the allocations that `Lowered::atomic_captures` asks for.
void bind_device_spans(Operation& operation, const Binary& binary);

/// Appends the words of `Lowered::implicit_arguments`. That of a `device_global` is left 0 for the command group to
/// set.
void bind_implicit_arguments(Operation& operation, LaunchBuilder& launch, std::span<const Specialization> constants);

} // namespace candor::runtime
