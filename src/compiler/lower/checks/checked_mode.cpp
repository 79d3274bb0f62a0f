#include "compiler/lower/checks/checked_mode.hpp"

#include "compiler/lower/checks/accesses.hpp"
#include "compiler/lower/checks/barriers.hpp"
#include "compiler/lower/checks/convergence.hpp"
#include "compiler/lower/checks/races.hpp"
#include "compiler/lower/ir/linking.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

void make_pure(Function& function) {
  function.setDoesNotThrow();
  function.setWillReturn();
  function.setDoesNotAccessMemory();
}

/// Removes the attributes that say that a reference is valid. They would let LLVM move a load out of the branch that
/// checks it.
void drop_validity_attributes(Module& module) {
  AttributeMask promises = AttributeFuncs::getUBImplyingAttributes();
  promises.addAttribute(Attribute::NonNull);
  const auto without = [&](AttributeList list, unsigned parameters) {
    for (unsigned index = 0; index < parameters; ++index)
      list = list.removeParamAttributes(module.getContext(), index, promises);
    return list.removeRetAttributes(module.getContext(), promises);
  };
  for (Function& function : module)
    if (!function.isIntrinsic() && function.getName() != abi::entry)
      function.setAttributes(without(function.getAttributes(), function.arg_size()));
  for (Instruction* instruction : all_of_type<Instruction>(module)) {
    if (auto* call = dyn_cast<CallInst>(instruction))
      call->setAttributes(without(call->getAttributes(), call->arg_size()));
    for (const unsigned kind : {LLVMContext::MD_dereferenceable, LLVMContext::MD_nonnull})
      instruction->setMetadata(kind, nullptr);
  }
}

/// Replaces the start of each local accessor by a placeholder, so that LLVM cannot merge it with the indices that are
/// added to it.
void mark_local_parts(Module& module) {
  run_passes(module, "function(sroa)");
  for (CallInst* start : calls_of(module, Builtin::local_memory))
    for (User* user : to_vector(start->users())) {
      auto* step = dyn_cast<GetElementPtrInst>(user);
      if (!step || step->getNumIndices() != 1 || !step->getSourceElementType()->isIntegerTy(8)) continue;
      IRBuilder<> builder(step);
      FunctionCallee part = module.getOrInsertFunction(local_part_name, builder.getPtrTy(), builder.getInt64Ty());
      make_pure(*cast<Function>(part.getCallee()));
      replace(*step, builder.CreateCall(part, step->getOperand(1)));
    }
}

SmallVector<Access> accesses_of(const Job& job) {
  SmallVector<Access> all;
  for (Instruction* instruction : all_of_type<Instruction>(*job.kernel)) {
    const auto add = [&](Value* pointer, Value* bytes, MaybeAlign alignment, bool reads, bool writes) {
      all.push_back({instruction, pointer, bytes, alignment.valueOrOne(), reads, writes, origins_of(job, pointer)});
    };
    const auto size_of = [&](Type* type) {
      return ConstantInt::get(Type::getInt64Ty(type->getContext()), job.module->getDataLayout().getTypeStoreSize(type));
    };
    if (isa<LoadInst, StoreInst>(instruction))
      add(getLoadStorePointerOperand(instruction), size_of(getLoadStoreType(instruction)),
          getLoadStoreAlignment(instruction), isa<LoadInst>(instruction), isa<StoreInst>(instruction));
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
      ConstantInt* bytes = size_of(instruction->getOperand(1)->getType());
      add(instruction->getOperand(0), bytes, Align(bytes->getZExtValue()), true, true);
    }
    if (auto* copy = dyn_cast<MemTransferInst>(instruction))
      add(copy->getRawSource(), copy->getLength(), copy->getSourceAlign(), true, false);
    if (auto* set = dyn_cast<MemIntrinsic>(instruction))
      add(set->getRawDest(), set->getLength(), set->getDestAlign(), false, true);
  }
  return all;
}

SmallVector<BinaryOperator*> divisions_of(Function& kernel) {
  SmallVector<BinaryOperator*> all = all_of_type<BinaryOperator>(kernel);
  erase_if(all, [](const BinaryOperator* each) {
    return !each->isIntDivRem() || each->getType()->isVectorTy() || isa<Constant>(each->getOperand(1));
  });
  return all;
}

void check_division(Checker& checker, BinaryOperator& division) {
  checker.SetInsertPoint(&division);
  const bool is_signed = is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
  Value* dividend = division.getOperand(0);
  Value* divisor = division.getOperand(1);
  Value* failed = checker.CreateIsNull(divisor);
  if (is_signed) {
    Value* lowest = checker.getInt(APInt::getSignedMinValue(division.getType()->getIntegerBitWidth()));
    Value* overflows = checker.CreateAnd(checker.CreateICmpEQ(checker.CreateFreeze(dividend), lowest),
                                         checker.CreateICmpEQ(divisor, Constant::getAllOnesValue(divisor->getType())));
    failed = checker.CreateOr(failed, overflows);
  }
  const auto as_word = [&](Value* value) { return checker.CreateIntCast(value, checker.getInt64Ty(), is_signed); };
  checker.stop_if(failed, &division, checker.add_site({CheckSite::Kind::division, place_of(division)}),
                  as_word(dividend), as_word(divisor));
}

/// Drops the built-in by which accessors report their subscripts.
void drop_subscripts(Module& module) {
  for (CallInst* call : calls_of(module, Builtin::subscript)) replace(*call, call->getArgOperand(0));
}

} // namespace

void prepare_checks(Job& job) {
  if (job.request.variant.checks == 0) return drop_subscripts(*job.module);
  drop_validity_attributes(*job.module);
  mark_local_parts(*job.module);
}

void add_checks(Job& job) {
  if (job.request.variant.checks == 0) return;
  const SmallVector<Access> accesses = accesses_of(job);
  const SmallVector<BinaryOperator*> divisions = divisions_of(*job.kernel);
  const SmallVector<Origin> own = own_memory(job);
  for (const Function& function : *job.module)
    job.lowered.has_unchecked_code |=
        &function != job.kernel && !function.isDeclaration() && !is_check_function(function.getName());
  // Barriers that all work-items provably reach need no check. But a counting barrier is also what lets a work-item
  // return early after a finding.
  const bool checks_barriers = !calls_of(*job.module, Builtin::barrier).empty() &&
                               (job.target->has_counting_barrier() ||
                                ((job.request.variant.checks & abi::check_barriers) && !all_reach_each_barrier(job)));
  const RacePlan races(job, accesses);

  Checker checker(job);
  for (const Access& access : accesses) check_bounds(checker, access, own);
  for (BinaryOperator* division : divisions) check_division(checker, *division);
  check_races(checker, races);
  if (checks_barriers) check_barriers(checker);

  drop_subscripts(*job.module);
  for (CallInst* part : calls_of(*job.module, local_part_name)) {
    checker.SetInsertPoint(part);
    replace(*part, checker.CreatePtrAdd(checker.local_memory(), part->getArgOperand(0)));
  }
  link_check_functions(*job.module, /*inlines=*/!job.target->calls_any_function());
}

} // namespace candor::lower
