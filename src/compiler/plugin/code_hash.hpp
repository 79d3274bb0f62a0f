// The hash of a kernel's code. It tells apart two kernels with the same symbol, as two shared libraries may hold. The
// copies of one kernel in several source files get the same hash, so the runtime treats them as one kernel.
#pragma once

#include "compiler/plugin/reachable_globals.hpp"

#include <llvm/ADT/StableHashing.h>

namespace candor {

/// Hashes everything that can change what code does. It leaves out the names and numbers that depend on the rest of the
/// file.
class CodeHasher {
public:
  uint64_t hash(const ReachableGlobals& reachable);

private:
  /// The hash of one global's own contents, which refer to other globals by their positions in `uses`.
  struct Contents {
    llvm::stable_hash hash = 0;
    llvm::SmallSetVector<const llvm::GlobalValue*, 4> uses;
  };
  class Writer;

  llvm::DenseMap<const llvm::GlobalValue*, Contents> globals_;
  /// This caches the hashes of types, attribute lists and metadata.
  llvm::DenseMap<const void*, llvm::stable_hash> shared_;
};

} // namespace candor
