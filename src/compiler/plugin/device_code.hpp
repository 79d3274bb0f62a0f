// Finds the device code in a module, and copies it into kernel images.
#pragma once

#include "format/facts.hpp"

#include <llvm/ADT/SetVector.h>

#include <optional>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace candor {

class ReachableGlobals;

/// The device code of one source file. It refers to symbols by name, since the module that it is embedded in may come
/// from another parse.
struct DeviceCode {
  /// A `device_global` that the code uses.
  struct Global {
    std::string name;
    uint64_t key;
    uint64_t bytes;
  };
  std::vector<std::string> images;      ///< They hold the kernels in order, and the first has the exports.
  std::vector<std::string> definitions; ///< No other file may define these SYCL_EXTERNAL functions.
  /// This has the name and the key of each specialization_id.
  std::vector<std::pair<std::string, uint64_t>> constants;
  std::vector<Global> globals;
};

/// The functions that the front-end half of the plugin has marked in a module.
struct Roots {
  struct Kernel {
    llvm::Function* entry;
    KernelFacts facts;
  };

  std::vector<Kernel> kernels;
  /// These are the SYCL_EXTERNAL functions, whether defined or only declared.
  llvm::SmallSetVector<llvm::Function*, 8> externals;

  /// If the file has had a device parse, these take the place of `kernels`.
  std::optional<DeviceCode> device_parse;
  /// Each entry comes with its kernel's position in the images.
  std::vector<std::pair<llvm::Function*, size_t>> host_entries;
};

/// Reads Candor's annotations, and removes them from the module.
Roots take_roots(llvm::Module& module);

/// Returns all globals that the roots use.
ReachableGlobals reachable_from(const Roots& roots);

DeviceCode copy_device_code(llvm::Module& source, const Roots& roots);

} // namespace candor
