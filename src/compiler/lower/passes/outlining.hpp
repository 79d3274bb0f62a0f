// Chooses the functions of a very large kernel that are not inlined. Inlining everything gives the best code, but it
// copies a function for each path that calls it, and LLVM's time grows faster than the size of a function.
//
// An out-of-line function is self-contained: neither it nor its callees use a work-item's ids, communicate, trap or
// contain anything that lowering could refuse. So the other passes find all such things in the kernel itself.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Marks the functions that stay out of line. It must run before anything that depends on the
/// variant's checks, so that all variants round in the same places.
void choose_out_of_line_functions(Job& job);

inline bool is_out_of_line(const Function& function) { return function.hasFnAttribute("candor-out-of-line"); }

/// Marks a self-contained function as out of line.
void keep_out_of_line(Function& function);

/// Returns the function that an instruction calls if that is out of line, and otherwise null.
Function* out_of_line_callee(const Instruction& instruction);

/// Removes the marks, so that `flatten` would inline those functions.
void forget_out_of_line_functions(Module& module);

} // namespace candor::lower
