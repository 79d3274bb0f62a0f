// Finds the variables that live on a device, and gives them names by which lowering knows them (format/image.hpp).
#pragma once

#include "compiler/plugin/device_code.hpp"

#include <llvm/Transforms/Utils/ValueMapper.h>

namespace candor {

bool is_device_global(const llvm::GlobalValue& global);

/// Renames the copy of each `device_global` that has one, and returns those variables.
std::vector<DeviceCode::Global> name_device_globals(llvm::Module& source, llvm::ValueToValueMapTy& copies);

/// Renames the copy of each static `work_group_static`, and turns each automatic one in `device` into a static one.
void name_local_statics(llvm::Module& source, llvm::ValueToValueMapTy& copies, llvm::Module& device);

/// Returns a key that is the same in every file that can name the global.
uint64_t key_of(const llvm::GlobalValue& global);

} // namespace candor
