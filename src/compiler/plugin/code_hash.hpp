// Tells two kernels of one symbol apart, as two shared libraries may hold. The copies of a kernel in several source
// files get the same hash, so that the runtime knows them as one kernel.
#pragma once

#include "compiler/plugin/reach.hpp"

#include <llvm/ADT/StableHashing.h>

namespace candor {

/// It hashes all that can change what code does. It leaves out names and numbers that depend on the rest of the file.
class CodeHasher {
public:
  uint64_t hash(const Reach& reach);

private:
  /// A global's own contents. They refer to other globals by their positions in `uses`.
  struct Contents {
    llvm::stable_hash hash = 0;
    llvm::SmallSetVector<const llvm::GlobalValue*, 4> uses;
  };
  class Writer;

  llvm::DenseMap<const llvm::GlobalValue*, Contents> globals_;
  llvm::DenseMap<const void*, llvm::stable_hash> shared_; ///< of types, lists of attributes and metadata
};

} // namespace candor
