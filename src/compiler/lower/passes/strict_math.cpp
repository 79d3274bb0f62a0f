#include "compiler/lower/passes/strict_math.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

Value* instruction_for(IRBuilder<>& builder, unsigned opcode, const ConstrainedFPIntrinsic& strict,
                       ArrayRef<Value*> operands) {
  if (const auto* comparison = dyn_cast<ConstrainedFPCmpIntrinsic>(&strict))
    return builder.CreateFCmp(comparison->getPredicate(), operands[0], operands[1]);
  if (Instruction::isCast(opcode))
    return builder.CreateCast(static_cast<Instruction::CastOps>(opcode), operands[0], strict.getType());
  return builder.CreateNAryOp(opcode, operands);
}

Value* plain_form(const ConstrainedFPIntrinsic& strict, IRBuilder<>& builder) {
  const SmallVector<Value*> operands(strict.arg_begin(), strict.arg_begin() + strict.getNonMetadataArgCount());
  switch (strict.getIntrinsicID()) {
#define INSTRUCTION(name, count, rounds, intrinsic)                                                                    \
  case Intrinsic::intrinsic: return instruction_for(builder, Instruction::name, strict, operands);
#define FUNCTION(name, count, rounds, intrinsic)                                                                       \
  case Intrinsic::intrinsic: return builder.CreateIntrinsic(strict.getType(), Intrinsic::name, operands);
#include <llvm/IR/ConstrainedOps.def> // NOLINT(bugprone-branch-clone): both kinds of comparison become one
  default: llvm_unreachable("every constrained intrinsic is in that list");
  }
}

} // namespace

void relax_strict_math(Module& module) {
  for (ConstrainedFPIntrinsic* strict : all_of_type<ConstrainedFPIntrinsic>(module)) {
    IRBuilder<> builder(strict);
    replace(*strict, plain_form(*strict, builder));
  }
}

} // namespace candor::lower
