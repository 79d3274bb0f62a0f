// The targets that `candor precompile` accepts.
#pragma once

#include "format/facts.hpp"
#include "format/protocol.hpp"

namespace candor::cli {

/// Returns the target of that name. Throws a `std::exception` that lists the valid names if there is none.
Target target_named(std::string_view name);

/// Returns the variants that cover every launch without specialization constants. They assume nothing about the
/// arguments.
std::vector<LowerRequest> requests_for(const KernelFacts& facts, uint64_t index, Target target);

} // namespace candor::cli
