// The names that `candor precompile` takes.
#pragma once

#include "format/facts.hpp"
#include "format/protocol.hpp"

namespace candor::cli {

/// Throws a `std::exception` that lists the names if it is none of them.
Target target_named(std::string_view name);

/// Enough for every launch of a kernel that sets no specialization constant. They assume nothing of the arguments.
std::vector<LowerRequest> requests_for(const KernelFacts& facts, uint64_t index, Target target);

} // namespace candor::cli
