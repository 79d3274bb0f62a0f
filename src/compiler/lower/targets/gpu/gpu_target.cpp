#include "compiler/lower/targets/gpu/gpu_target.hpp"

#include "compiler/lower/targets/gpu/unsupported.hpp"

namespace candor::lower {

bool GpuTarget::has_fma(const Type& type) const {
  const Type* scalar = type.getScalarType();
  return scalar->isHalfTy() || scalar->isFloatTy() || scalar->isDoubleTy();
}

SyncScope::ID GpuTarget::sync_scope(LLVMContext& context, sycl::memory_scope scope) const {
  if (scope == sycl::memory_scope::system) return SyncScope::System;
  return context.getOrInsertSyncScopeID(scope == sycl::memory_scope::device ? "device" : "block");
}

void GpuTarget::expand_unsupported_operations(Module& module) const { expand_unsupported_gpu_operations(module); }

} // namespace candor::lower
