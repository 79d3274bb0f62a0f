// A kernel cannot unwind. Where the source would throw or abort, the work-item traps: it writes an abi::TrapRecord and
// returns from the kernel.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Turns each `throw`, failed assertion and `abort` into a trap, which inlining then carries into the kernel.
void mark_traps(Module& module);

/// Replaces the instruction `before` and the rest of its block by a trap.
void add_trap(Instruction& before, const TrapSite& site);

/// Turns each trap that has been inlined into the kernel so far into a report and a return, and lists it in
/// `job.lowered`.
void number_traps(Job& job);

/// Returns whether an instruction is such a report.
bool is_trap_report(const Instruction& instruction);

/// Replaces those reports by the code that writes the record.
void expand_trap_reports(Job& job);

} // namespace candor::lower
