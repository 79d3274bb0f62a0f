// How a pass refuses a kernel.
#pragma once

#include "diagnostic/report.hpp"

#include <llvm/IR/Instruction.h>

namespace candor::lower {

using candor::format;

/// Only Candor's own passes throw this. It never unwinds through LLVM.
struct Failure {
  Report report;
};

/// Returns the innermost line of the user's own code that leads to an instruction: "main.cpp:12, in `helper`".
std::string place_of(const llvm::Instruction& instruction);

/// Throws `report` as a Failure, and adds the place of `culprit` to it.
[[noreturn]] void fail_at(const llvm::Instruction& culprit, Report report);

} // namespace candor::lower
