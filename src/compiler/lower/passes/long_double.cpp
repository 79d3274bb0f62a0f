#include "compiler/lower/passes/long_double.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

#include <cmath>
#include <cstring>

namespace candor::lower {
namespace {

bool is_long(const Value* value) { return value->getType()->isX86_FP80Ty(); }

bool touches_long(const Instruction& instruction) {
  return is_long(&instruction) || any_of(instruction.operand_values(), is_long);
}

/// Folds logarithms of constants at full precision. `std::generate_canonical` truncates a quotient of logarithms to
/// count its draws, and would count wrongly with doubles.
void fold_logarithms(Module& module) {
  for (const StringRef name : {"logl", "llvm.log.f80"})
    for (CallInst* call : calls_of(module, name)) {
      const auto* argument = dyn_cast<ConstantFP>(call->getArgOperand(0));
      if (!argument) continue;
      constexpr size_t significant_bytes = 10;
      long double value = 0;
      std::memcpy(&value, argument->getValue().bitcastToAPInt().getRawData(), significant_bytes);
      value = std::log(value);
      uint64_t words[2] = {};
      std::memcpy(words, &value, significant_bytes);
      replace(*call, ConstantFP::get(call->getType(), APFloat(APFloat::x87DoubleExtended(), APInt(80, words))));
    }
}

/// Emits the operation of `old` on `operands`, in which doubles stand for long doubles. Returns null if there is no
/// such operation.
Value* narrowed(IRBuilder<>& builder, Instruction& old, ArrayRef<Value*> operands) {
  Type* type = is_long(&old) ? builder.getDoubleTy() : old.getType();
  if (isa<FPExtInst, FPTruncInst>(old)) return builder.CreateFPCast(operands[0], type);
  if (auto* call = dyn_cast<CallInst>(&old)) {
    const ArrayRef<Value*> arguments = operands.drop_back();
    if (call->getIntrinsicID() != Intrinsic::not_intrinsic)
      return builder.CreateIntrinsic(type, call->getIntrinsicID(), arguments);
    StringRef name = callee_of(*call);
    if (!name.consume_back("l") || !call->getCalledFunction()->isDeclaration()) return nullptr;
    const auto parameters = map_to_vector(arguments, [](Value* argument) { return argument->getType(); });
    return builder.CreateCall(old.getModule()->getOrInsertFunction(name, FunctionType::get(type, parameters, false)),
                              arguments);
  }
  if (!isa<BinaryOperator, UnaryOperator, FCmpInst, SelectInst, FreezeInst, SIToFPInst, UIToFPInst, FPToSIInst,
           FPToUIInst>(old))
    return nullptr;
  Instruction* copy = old.clone();
  copy->mutateType(type);
  for (const auto& [index, operand] : enumerate(operands)) copy->setOperand(index, operand);
  return builder.Insert(copy);
}

/// Narrows one instruction, and puts conversions around it. LLVM later cancels those, even around a loop's phi.
void narrow(Instruction& old) {
  IRBuilder<> builder(&old);
  Type* long_type = Type::getX86_FP80Ty(old.getContext());
  Value* result = nullptr;
  if (auto* phi = dyn_cast<PHINode>(&old)) {
    PHINode* copy = builder.CreatePHI(builder.getDoubleTy(), phi->getNumIncomingValues());
    for (BasicBlock* from : phi->blocks()) {
      // All edges from one block must bring the same value.
      if (copy->getBasicBlockIndex(from) >= 0) {
        copy->addIncoming(copy->getIncomingValueForBlock(from), from);
        continue;
      }
      IRBuilder<> at_end(from->getTerminator());
      copy->addIncoming(at_end.CreateFPTrunc(phi->getIncomingValueForBlock(from), copy->getType()), from);
    }
    builder.SetInsertPoint(old.getParent()->getFirstInsertionPt());
    result = copy;
  } else {
    result = narrowed(builder, old, map_to_vector(old.operand_values(), [&](Value* operand) {
                        return is_long(operand) ? builder.CreateFPTrunc(operand, builder.getDoubleTy()) : operand;
                      }));
  }
  if (result) replace(old, is_long(&old) ? builder.CreateFPExt(result, long_type) : result);
}

} // namespace

void narrow_long_double(Job& job) {
  Module& module = *job.module;
  if (none_of(all_of_type<Instruction>(module), [](const Instruction* i) { return touches_long(*i); })) return;
  constexpr StringLiteral simplify = "function(instcombine<no-verify-fixpoint>,simplifycfg)";
  fold_logarithms(module);
  run_passes(module, simplify);
  for (Instruction* instruction : all_of_type<Instruction>(module))
    if (touches_long(*instruction)) narrow(*instruction);
  run_passes(module, simplify);
}

} // namespace candor::lower
