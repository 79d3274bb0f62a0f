#include "compiler/lower/targets/gpu/unsupported.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/passes/conversions.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

/// Replaces the intrinsics that ask about the host's processor by constants. A GPU has no stack frames that a kernel
/// could inspect, no instruction cache that it could write, and only one rounding mode.
void fold_host_intrinsics(Module& module) {
  constexpr unsigned to_nearest = 1;
  for (IntrinsicInst* call : all_of_type<IntrinsicInst>(module)) {
    switch (call->getIntrinsicID()) {
    case Intrinsic::annotation:
    case Intrinsic::ptr_annotation: replace(*call, call->getArgOperand(0)); break;
    case Intrinsic::returnaddress:
    case Intrinsic::frameaddress: replace(*call, Constant::getNullValue(call->getType())); break;
    case Intrinsic::get_rounding: replace(*call, ConstantInt::get(call->getType(), to_nearest)); break;
    case Intrinsic::clear_cache: call->eraseFromParent(); break;
    default: break;
    }
  }
}

/// Returns whether an instruction is a vector operation that lowering can expand, or find in a library, only for
/// scalars.
bool needs_scalars(const Instruction* instruction) {
  if (instruction->getNumOperands() == 0 || !instruction->getOperand(0)->getType()->isVectorTy()) return false;
  Type* source = instruction->getOperand(0)->getType()->getScalarType();
  Type* result = instruction->getType()->getScalarType();
  if (source->isBFloatTy() || result->isBFloatTy()) return true;
  if (isa<CastInst>(instruction)) return std::max(source->getScalarSizeInBits(), result->getScalarSizeInBits()) > 64;
  return source->isFloatingPointTy() && (isa<CallInst>(instruction) || instruction->getOpcode() == Instruction::FRem);
}

/// Expands the funnel shifts whose width is above 64 and no power of two. A back end takes the distance modulo the
/// width, and would call a library for that.
void expand_odd_funnel_shifts(Module& module) {
  for (IntrinsicInst* call : all_of_type<IntrinsicInst>(module)) {
    const bool left = call->getIntrinsicID() == Intrinsic::fshl;
    const unsigned width = call->getType()->getScalarSizeInBits();
    if ((!left && call->getIntrinsicID() != Intrinsic::fshr) || width <= 64 || isPowerOf2_32(width)) continue;
    IRBuilder<> builder(call);
    const auto widen = [&](Value* value) { return builder.CreateZExt(value, call->getType()->getExtendedType()); };
    Value* both =
        builder.CreateOr(builder.CreateShl(widen(call->getArgOperand(0)), width), widen(call->getArgOperand(1)));
    Value* distance = widen(builder.CreateURem(call->getArgOperand(2), ConstantInt::get(call->getType(), width)));
    Value* moved =
        left ? builder.CreateLShr(builder.CreateShl(both, distance), width) : builder.CreateLShr(both, distance);
    replace(*call, builder.CreateTrunc(moved, call->getType()));
  }
}

} // namespace

void expand_unsupported_gpu_operations(Module& module) {
  fold_host_intrinsics(module);
  if (any_of(all_of_type<Instruction>(module), needs_scalars)) run_passes(module, "function(scalarizer)");
  expand_wide_conversions(module);
  expand_odd_funnel_shifts(module);
}

} // namespace candor::lower
