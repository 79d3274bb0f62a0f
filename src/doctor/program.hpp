// `candor doctor --for PROGRAM`. The program is not run.
#pragma once

#include "doctor/child.hpp"

namespace candor::doctor {

struct Program {
  Changes changes; ///< that give a probe the program's libraries and its search path
  bool has_address_sanitizer = false;
};

/// `name` is a path or a command on the PATH; a script stands for its interpreter. Throws a `std::exception` unless
/// that is a dynamically linked program. `helper_folder` holds candor-supervisor.
Program look_at_program(const std::string& name, const std::string& helper_folder);

} // namespace candor::doctor
