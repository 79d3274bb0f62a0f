#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Simplifies each function of which inlining would make many copies. That is then done once and in a small function,
/// and not for each copy in a large one. The functions in `kept` are never inlined.
void simplify_repeated_functions(Job& job, const SmallPtrSetImpl<Function*>& kept,
                                 function_ref<void(Function&)> inline_callees);

} // namespace candor::lower
