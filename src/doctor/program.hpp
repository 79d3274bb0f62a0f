// Inspects the program of `candor doctor --for PROGRAM`, without running it.
#pragma once

#include "doctor/child.hpp"

namespace candor::doctor {

struct Program {
  EnvironmentChanges changes; ///< the environment that gives a probe the program's libraries and search path
  bool has_address_sanitizer = false;
};

/// `name` is a path, or a command on the PATH. For a script, its interpreter is inspected. Throws a `std::exception`
/// unless that is a dynamically linked program. `helper_folder` holds candor-supervisor.
Program inspect_program(const std::string& name, const std::string& helper_folder);

} // namespace candor::doctor
