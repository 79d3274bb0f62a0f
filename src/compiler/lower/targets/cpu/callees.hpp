// The out-of-line functions that vectorised code calls. Each is vectorised once for each pattern of uniform and varying
// arguments that it gets.
#pragma once

#include "compiler/lower/analysis/lane_plan.hpp"

#include <map>

namespace candor::lower {

class Callees {
public:
  /// One function, for one pattern of arguments.
  struct Form {
    Function* scalar = nullptr;
    std::unique_ptr<LanePlan> plan;
    Function* vectorized = nullptr; ///< The vectoriser sets this at the first call.
  };

  /// Returns the form that an instruction of the function planned by `caller` calls, or null if it calls no out-of-line
  /// function. It is null for a uniform call too, which stays scalar.
  Form* form_called_by(const Instruction& instruction, const LanePlan& caller);

private:
  /// The key says which arguments are uniform.
  std::map<std::pair<Function*, std::vector<bool>>, Form> forms_;
};

} // namespace candor::lower
