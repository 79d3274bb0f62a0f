#pragma once

#include "compiler/lower/ir/target_info.hpp"

namespace candor::lower {

/// The answers that are common to PTX, AMD's code and SPIR-V.
class GpuTarget : public TargetInfo {
public:
  bool has_fma(const Type& type) const override;

  /// Returns the names of PTX, which the SPIR-V target understands too.
  SyncScope::ID sync_scope(LLVMContext& context, sycl::memory_scope scope) const override;

  void expand_unsupported_operations(Module& module) const override;
};

} // namespace candor::lower
