// Vector math from libmvec, which is a part of glibc.
#pragma once

#include "compiler/lower/ir/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// Replaces the calls for which glibc's code, scalar or vector, is less precise than SYCL asks.
void avoid_imprecise_math(Module& module);

/// Replaces `lgamma` by `lgamma_r`, because `lgamma` writes the process's variable `signgam`.
void make_lgamma_reentrant(Module& module);

class VectorMath {
public:
  /// `register_bits` is the width of the processor's widest vectors.
  explicit VectorMath(unsigned register_bits) : register_bits_(register_bits) {}

  /// Returns whether a function is a libm function that has vector forms.
  bool has(const Function& scalar) const;

  /// Repeats a call of such a function on vectors of any length.
  Value* call(IRBuilderBase& builder, const CallInst& scalar, ArrayRef<Value*> arguments) const;

  /// Tells LLVM's loop vectoriser of the vector forms of the module's calls.
  void offer_to_loops(Module& module) const;

  /// Makes each scalar call, and each on a narrow vector, a call of the widest form. The forms round differently, and
  /// a work-item's result must not depend on whether it lies in a whole vector or in the remainder of a row.
  void use_widest_forms(Module& module) const;

private:
  unsigned register_bits_;
};

} // namespace candor::lower
