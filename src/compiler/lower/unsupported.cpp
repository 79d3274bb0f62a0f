// What Clang emits for the host's processor, but a device's back end would stop at, gets a form that it takes.
#include "compiler/lower/conversions.hpp"
#include "compiler/lower/llvm_passes.hpp"
#include "compiler/lower/steps.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

/// A GPU has no frames that a kernel could inspect, no instruction cache that it could write, and one rounding mode.
void fold_host_intrinsics(Module& module) {
  constexpr unsigned to_nearest = 1;
  for (IntrinsicInst* call : all_of_type<IntrinsicInst>(module)) switch (call->getIntrinsicID()) {
    case Intrinsic::annotation:
    case Intrinsic::ptr_annotation: replace(*call, call->getArgOperand(0)); break;
    case Intrinsic::returnaddress:
    case Intrinsic::frameaddress: replace(*call, Constant::getNullValue(call->getType())); break;
    case Intrinsic::get_rounding: replace(*call, ConstantInt::get(call->getType(), to_nearest)); break;
    case Intrinsic::clear_cache: call->eraseFromParent(); break;
    default: break;
    }
}

/// Whether it works on a vector in a way that lowering expands, or finds in a library, only for a scalar.
bool needs_scalars(const Instruction* instruction) {
  if (instruction->getNumOperands() == 0 || !instruction->getOperand(0)->getType()->isVectorTy()) return false;
  Type* source = instruction->getOperand(0)->getType()->getScalarType();
  Type* result = instruction->getType()->getScalarType();
  if (source->isBFloatTy() || result->isBFloatTy()) return true;
  if (isa<CastInst>(instruction)) return std::max(source->getScalarSizeInBits(), result->getScalarSizeInBits()) > 64;
  return source->isFloatingPointTy() && (isa<CallInst>(instruction) || instruction->getOpcode() == Instruction::FRem);
}

/// A back end takes the distance modulo the width, which for a wide and odd one would be a call of a library.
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

/// This is for the atomics of the standard library and the compiler. PTX has no scope of one thread, and LLVM's back
/// end drops the ordering of a read-modify-write, so that comes from fences on both sides.
void adapt_atomics_to_ptx(Module& module) {
  for (Instruction* atomic : all_of_type<Instruction>(module))
    if (getAtomicSyncScopeID(atomic) == SyncScope::SingleThread)
      setAtomicSyncScopeID(atomic, module.getContext().getOrInsertSyncScopeID("block"));
  for (AtomicRMWInst* change : all_of_type<AtomicRMWInst>(module)) {
    const AtomicOrdering ordering = change->getOrdering();
    if (isReleaseOrStronger(ordering)) IRBuilder<>(change).CreateFence(ordering, change->getSyncScopeID());
    if (isAcquireOrStronger(ordering))
      IRBuilder<>(change->getNextNode()).CreateFence(AtomicOrdering::AcquireRelease, change->getSyncScopeID());
    change->setOrdering(AtomicOrdering::Monotonic);
  }
}

} // namespace

void expand_unsupported_operations(Job& job) {
  Module& module = *job.module;
  const TargetFamily family = job.request.target.family;
  if (family == TargetFamily::cpu) return expand_bfloat_arithmetic(module); // an older libgcc has no functions for it
  fold_host_intrinsics(module);
  if (family == TargetFamily::ptx) adapt_atomics_to_ptx(module);
  if (any_of(all_of_type<Instruction>(module), needs_scalars)) run_passes(module, "function(scalarizer)");
  expand_wide_conversions(module);
  expand_odd_funnel_shifts(module);
}

} // namespace candor::lower
