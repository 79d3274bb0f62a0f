// Finds oneMath, which takes the place of oneMKL. That one was built by DPC++, and cannot take Candor's queues.
#pragma once

#include <string>
#include <vector>

namespace candor {

struct OneMathFlags {
  std::vector<std::string> compiling;
  std::vector<std::string> linking;
};

/// Returns the flags for the installed oneMath. If there is none, it throws if one `is_required`, and otherwise returns
/// no flags. `prefix` is the folder that Candor is installed in.
OneMathFlags onemath_flags(const std::string& prefix, bool is_required);

} // namespace candor
