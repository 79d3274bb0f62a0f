#pragma once

#include "compiler/lower/ir/helpers.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

namespace candor::lower {

/// LLVM's scalar evolution of a function, with the analyses that it needs.
struct Evolution {
  explicit Evolution(Function& function)
      : functions(function.getParent()->getTargetTriple()), library(functions), assumptions(function),
        dominators(function), loops(dominators), scalars(function, library, assumptions, dominators, loops) {}

  TargetLibraryInfoImpl functions;
  TargetLibraryInfo library;
  AssumptionCache assumptions;
  DominatorTree dominators;
  LoopInfo loops;
  ScalarEvolution scalars;
};

} // namespace candor::lower
