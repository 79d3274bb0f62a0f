// One kernel on its way through lowering.
#pragma once

#include "compiler/lower/ir/target_info.hpp"
#include "format/facts.hpp"
#include "format/protocol.hpp"

namespace candor::lower {

struct Job {
  LowerRequest request;
  const TargetInfo* target = nullptr;
  KernelFacts facts;
  std::unique_ptr<Module> module;
  Function* kernel = nullptr; ///< This is `void (ptr arguments)`, where the arguments start with an abi::LaunchHeader.
  Lowered lowered;            ///< The passes fill this in for the runtime.
  uint64_t local_variable_bytes = 0; ///< The variables of `group_local_memory` take this many bytes.
  bool leader_only = false;          ///< The leader does the work of its whole group, as in a hierarchical kernel.
  bool waits = false;                ///< A work-item may wait in a loop for another (passes/waiting.hpp).
  uint32_t warp_size = 0;            ///< On a GPU, this many threads run in step. A sub-group may be a part of them.

  /// Returns the number of work-items in a work-group, or the largest possible number if the variant does not fix it.
  uint64_t group_size_bound() const;

  uint32_t required_sub_group_size_or(uint32_t otherwise) const {
    return facts.required_sub_group_size != 0 ? facts.required_sub_group_size : otherwise;
  }

  /// Returns the size of the kernel's block of arguments.
  uint64_t argument_bytes() const;

  SyncScope::ID device_scope() const { return target->sync_scope(module->getContext(), sycl::memory_scope::device); }
};

/// Returns the offset in the closure from which a load reads, if that is known.
std::optional<uint64_t> closure_offset_of(const Job& job, const LoadInst& load);

} // namespace candor::lower
