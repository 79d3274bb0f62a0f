// The interface between the shared passes and a target. No shared pass looks at the family of a target.
#pragma once

#include "compiler/lower/ir/matrix_unit.hpp"

#include <sycl/memory_model.hpp>

namespace candor::lower {

struct Job;

/// Answers what the shared passes need to know about one target, and generates its code.
class TargetInfo {
public:
  virtual ~TargetInfo() = default;

  /// Returns whether one thread runs all work-items of a work-group, and its sub-groups in the order of their ids.
  virtual bool runs_group_on_one_thread() const { return false; }

  /// Returns the size of the kernel's sub-groups.
  virtual uint32_t sub_group_size(const Job& job) const = 0;

  /// Returns whether the target has what only the host's processor has, such as `__float128` and 128-bit atomics.
  virtual bool has_host_operations() const { return false; }

  /// Returns whether a kernel can read a cycle counter.
  virtual bool has_clock() const { return true; }

  /// Returns whether a kernel can call any function, including a recursive one. Otherwise it can call only those of
  /// passes/outlining.hpp.
  virtual bool calls_any_function() const { return true; }

  /// Returns whether some work-items may end while the others go on to a barrier.
  virtual bool allows_early_returns() const { return true; }

  /// Returns whether the binary keeps its line tables if the kernel was compiled with debug information.
  virtual bool keeps_line_tables() const { return false; }

  /// Returns whether a fused multiply-add of this type is an instruction, and not a call of a library.
  virtual bool has_fma(const Type& type) const = 0;

  /// Returns the back end's name for a memory scope.
  virtual SyncScope::ID sync_scope(LLVMContext& context, sycl::memory_scope scope) const = 0;

  /// Returns whether the back end ignores the ordering of a read-modify-write, so that fences must provide it.
  virtual bool drops_read_modify_write_ordering() const { return false; }

  /// Returns whether `generate_code` expands a built-in that the shared passes have left in the kernel. By default it
  /// is true for the ids, barriers, shuffles, ballots and local memory, which every target must expand.
  virtual bool expands(Builtin builtin) const;

  /// Rewrites the operations that the back end lacks, or for which it would call a library that the device lacks.
  virtual void expand_unsupported_operations(Module& module) const = 0;

  /// Replaces the operations that may be approximate by the target's faster forms, if it has any.
  virtual void approximate_math(Job&) const {}

  /// Returns null if the target has no matrix instructions.
  virtual const MatrixUnit* matrix_unit() const { return nullptr; }

  virtual bool has_counting_barrier() const { return false; }

  /// Emits a work-group barrier that ignores work-items that have ended, and returns the number of those whose `vote`
  /// is true as a 32-bit value. By default it throws a Failure.
  virtual Value* counting_barrier(IRBuilderBase& builder, bool vote) const;

  /// Returns the binary for the target's adapter, and completes `job.lowered`. The shared passes have flattened the
  /// kernel, and it calls no built-ins but those that the target `expands`.
  virtual std::string generate_code(Job& job) const = 0;
};

} // namespace candor::lower
