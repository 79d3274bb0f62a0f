// glibc's libmvec, which is on every machine that has glibc.
#pragma once

#include "compiler/lower/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// Replaces the calls for which glibc's code, scalar or vector, is less precise than SYCL asks.
void avoid_imprecise_math(Module& module);

/// libm's lgamma writes the process's variable `signgam`.
void make_lgamma_reentrant(Module& module);

class VectorMath {
public:
  /// `register_bits` is the width of the processor's widest vectors.
  explicit VectorMath(unsigned register_bits) : register_bits_(register_bits) {}

  /// Whether a function is one of libm's that has vector forms.
  bool has(const Function& scalar) const;

  /// Calls it on vectors of at least four lanes, in as many pieces as that takes.
  Value* call(IRBuilderBase& builder, Function& scalar, ArrayRef<Value*> arguments) const;

  /// Tells LLVM's loop vectoriser of the vector forms of the module's calls.
  void offer_to_loops(Module& module) const;

private:
  unsigned register_bits_;
};

/// For AVX-512, whose roots and divisions are slow. Where products may be fused, a whole register's `1 / sqrt(x)`
/// becomes an estimate and a step of Newton's method, which is within 2 units in the last place.
void estimate_inverse_roots(Module& module);

} // namespace candor::lower
