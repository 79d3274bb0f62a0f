// Finding the device code in a host module, and copying it out.
#pragma once

#include "compiler/format/facts.hpp"
#include "compiler/format/image.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace llvm {
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace candor {

struct DeviceRoots {
  struct Kernel {
    llvm::Function* entry;
    KernelFacts facts;
  };

  std::vector<Kernel> kernels;
  llvm::SmallSetVector<llvm::Function*, 8> externals; ///< SYCL_EXTERNAL functions, defined or only declared
};

/// Reads Candor's annotations and removes them from the module.
DeviceRoots take_roots(llvm::Module& host);

struct DeviceCode {
  std::vector<image::Contents> images; ///< they hold the roots' kernels in order, and the first has the exports
  std::vector<llvm::Function*> imports;
  llvm::MapVector<llvm::GlobalValue*, uint64_t> constants; ///< each specialization_id, with its key
  std::vector<llvm::GlobalValue*> reached;
};

DeviceCode copy_device_code(llvm::Module& host, const DeviceRoots& roots);

} // namespace candor
