// A specialization constant gets its value only after lowering has decided where the kernel rounds. So a kernel has the
// same results whether the value is built in or comes as an argument.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Makes each constant that the variant sets a variable whose value LLVM does not know.
void declare_specialization_constants(Job& job);

/// Gives those variables their values, or fills them from implicit arguments.
void define_specialization_constants(Job& job);

} // namespace candor::lower
