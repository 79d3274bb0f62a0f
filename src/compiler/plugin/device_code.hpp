// Finding the device code in a module, and copying it into images.
#pragma once

#include "format/facts.hpp"

#include <llvm/ADT/SetVector.h>

#include <optional>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace candor {

class Reach;

/// It names the symbols that it refers to, since the module that it is embedded in may be that of another parse.
struct DeviceCode {
  std::vector<std::string> images;      ///< They hold the kernels in order, and the first has the exports.
  std::vector<std::string> definitions; ///< the SYCL_EXTERNAL functions that no other file may define
  std::vector<std::pair<std::string, uint64_t>> constants; ///< each specialization_id, with its key
};

/// What the front-end half has marked in a module.
struct Roots {
  struct Kernel {
    llvm::Function* entry;
    KernelFacts facts;
  };

  std::vector<Kernel> kernels;
  llvm::SmallSetVector<llvm::Function*, 8> externals; ///< SYCL_EXTERNAL functions, defined or only declared

  /// If the file has had a device parse, these take the place of `kernels`.
  std::optional<DeviceCode> device_parse;
  std::vector<std::pair<llvm::Function*, size_t>> host_entries; ///< each with its kernel's position in the images
};

/// roots.cpp. Reads Candor's annotations and removes them from the module.
Roots take_roots(llvm::Module& module);

/// All that the roots use.
Reach reach_of(const Roots& roots);

DeviceCode copy_device_code(llvm::Module& source, const Roots& roots);

} // namespace candor
