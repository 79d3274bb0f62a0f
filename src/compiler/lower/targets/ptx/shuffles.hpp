#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Gives shifts and butterflies their own modes of the shuffle instruction. These take the distance as a constant, so
/// no register has to hold the other lane's id. `members` emits the mask of the sub-group's threads.
void use_shuffle_modes(Job& job, function_ref<Value*(IRBuilderBase&)> members);

} // namespace candor::lower
