#pragma once

#include "compiler/lower/cpu/lane_plan.hpp"
#include "compiler/lower/cpu/vector_math.hpp"

namespace candor::lower {

/// Makes a function that runs `width` work-items of `item` at once, which is also what a sub-group is.
/// A varying parameter becomes a vector, and a strided one takes lane 0's value. A last parameter is added for the
/// mask of the lanes that exist; unless `partial`, all do and it is ignored. Work-group barriers stay as calls.
Function* vectorize(Function& item, const LanePlan& plan, unsigned width, bool partial, const VectorMath& math);

} // namespace candor::lower
