// Finds an access outside an array before the kernel is launched (see format/access_model.hpp).
#pragma once

#include "runtime/operations/launch_builder.hpp"

namespace candor::runtime {

/// Throws if the kernel would leave an array whose size `candor::bound_argument` has given. If it would leave USM or a
/// buffer, this prints a warning, once for each kernel. The operation's header must be in place.
void check_for_overruns(const Operation& operation, const LaunchBuilder& launch, const Lowered& lowered);

} // namespace candor::runtime
