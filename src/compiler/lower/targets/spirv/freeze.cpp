// LLVM computes some values before it knows that they are valid, and freezes them before it branches on them. SPIR-V
// has no `freeze`, but drivers translate it back into LLVM's IR, where a branch on poison is undefined. So each
// instruction that a `freeze` depends on is changed to yield no poison.
#include "compiler/lower/passes/conversions.hpp"
#include "compiler/lower/targets/spirv/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower::spirv {
namespace {

void make_poison_free(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  Type* type = instruction.getType();
  instruction.dropPoisonGeneratingAnnotations();
  for (Use& operand : instruction.operands())
    if (isa<UndefValue>(operand)) operand.set(Constant::getNullValue(operand->getType()));
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (call && is_contained({Intrinsic::ctlz, Intrinsic::cttz, Intrinsic::abs}, call->getIntrinsicID()))
    instruction.setOperand(1, builder.getFalse());
  else if (instruction.isShift() && !type->isIntegerTy(1))
    instruction.setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umin, instruction.getOperand(1),
                                                            ConstantInt::get(type, type->getIntegerBitWidth() - 1)));
  else if (isa<FPToSIInst, FPToUIInst>(instruction))
    replace(instruction,
            convert_with_saturation(builder, instruction.getOperand(0), type, isa<FPToSIInst>(instruction)));
}

} // namespace

void remove_freezes(Function& function) {
  const SmallVector<FreezeInst*> freezes = all_of_type<FreezeInst>(function);
  SetVector<Instruction*> sources(freezes.begin(), freezes.end());
  for (size_t next = 0; next < sources.size(); ++next) {
    if (sources[next]->mayReadOrWriteMemory()) continue; // The operands of an access are already valid.
    for (Value* operand : sources[next]->operands())
      if (auto* source = dyn_cast<Instruction>(operand)) sources.insert(source);
  }
  for (Instruction* source : sources) make_poison_free(*source);
  for (FreezeInst* freeze : freezes) replace(*freeze, freeze->getOperand(0));
}

} // namespace candor::lower::spirv
