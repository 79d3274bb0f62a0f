// The vectoriser. It turns the function of one work-item into a function that runs several work-items at once, one in
// each lane of a vector. A sub-group is exactly one such vector.
//
// The work has three parts. analysis/shape.hpp says how each value differs between lanes, and analysis/lane_plan.hpp
// orders the blocks. This file emits the control flow of that plan, and widen.hpp emits the single instructions.
//
// The emitted code has these invariants:
// - Each block has a mask of its active lanes, and the mask is never empty.
// - An inactive lane has no effect. It loads, stores and calls nothing, and its divisors are replaced by 1.
// - An inactive lane may hold poison, so a value is frozen before a mask or a shuffle depends on it.
// - A uniform value is computed once, as a scalar. A strided value has a scalar for lane 0, a vector, and a flag that
// says whether the stride holds. Code that relies on the stride tests the flag, and falls back to the vector.
// - All active lanes finish an instruction before any starts the next one, so a sub-group barrier needs no code.
// - An out-of-line function is vectorised too, and takes the mask of its call.
// - Atomics, volatile accesses and other calls run once for each active lane, in the order of the lanes.
#pragma once

#include "compiler/lower/targets/cpu/callees.hpp"
#include "compiler/lower/targets/cpu/vector_math.hpp"

namespace candor::lower {

/// Returns a new function that runs `width` work-items of `item` at once. A varying parameter becomes a vector, and a
/// strided one takes the value of lane 0. One more parameter is the mask of the lanes that exist, which is ignored
/// unless `partial` is set. A result becomes a vector. Work-group barriers remain as calls.
Function* vectorize(Function& item, const LanePlan& plan, unsigned width, bool partial, const VectorMath& math,
                    Callees& callees);

} // namespace candor::lower
