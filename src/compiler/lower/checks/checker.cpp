// Implements the class Checker, and the passes of checked mode.
#include "compiler/lower/checks/checker.hpp"

#include "compiler/lower/checks/accesses.hpp"
#include "compiler/lower/checks/checked_mode.hpp"
#include "compiler/lower/checks/convergence.hpp"
#include "compiler/lower/checks/groups.hpp"
#include "compiler/lower/checks/guards.hpp"
#include "compiler/lower/ir/linking.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

constexpr StringLiteral failure_name = "candor_check_fail";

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

SmallVector<Access> accesses_of(Function& kernel) {
  SmallVector<Access> all;
  for (Instruction* instruction : all_of_type<Instruction>(kernel)) {
    const auto add = [&](Value* pointer, Type* type) {
      Value* bytes =
          ConstantInt::get(Type::getInt64Ty(kernel.getContext()), kernel.getDataLayout().getTypeStoreSize(type));
      all.push_back({instruction, pointer, bytes, !isa<StoreInst>(instruction), !isa<LoadInst>(instruction)});
    };
    if (isa<LoadInst, StoreInst>(instruction))
      add(getLoadStorePointerOperand(instruction), getLoadStoreType(instruction));
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
      add(instruction->getOperand(0), instruction->getOperand(1)->getType());
    if (auto* copy = dyn_cast<MemTransferInst>(instruction))
      all.push_back({copy, copy->getRawSource(), copy->getLength(), true, false});
    if (auto* set = dyn_cast<MemIntrinsic>(instruction))
      all.push_back({set, set->getRawDest(), set->getLength(), false, true});
  }
  return all;
}

/// Drops the built-in by which accessors report their subscripts.
void drop_subscripts(Module& module) {
  for (CallInst* call : calls_of(module, Builtin::subscript)) replace(*call, call->getArgOperand(0));
}

void link_checks(Module& module) {
  link_library(module, "checks.bc");
  for (Function& function : module) {
    if (!is_check_function(function.getName())) continue;
    function.setAttributes({});
    function.addFnAttr(Attribute::NoInline);
    function.setDoesNotThrow();
    function.setWillReturn();
    if (function.getName() == "candor_check_find") function.setOnlyReadsMemory();
  }
}

} // namespace

Checker::Checker(Job& job)
    : IRBuilder(job.module->getContext()), job(job),
      uses_guards_(job.target->runs_group_on_one_thread() && job.facts.kind == KernelKind::nd_range &&
                   !calls_of(*job.module, Builtin::barrier).empty()) {
  BasicBlock* body = &job.kernel->getEntryBlock();
  SetInsertPoint(BasicBlock::Create(getContext(), "", job.kernel, body));
  SetInsertPoint(start = CreateBr(body));
  for (AllocaInst* variable : all_of_type<AllocaInst>(*job.kernel)) variable->moveBefore(start->getIterator());
  for (CallInst* variable : calls_of(*job.module, Builtin::local_variable)) variable->moveBefore(start->getIterator());
  record = CreateLoad(getPtrTy(), CreatePtrAdd(job.kernel->getArg(0), getInt64(offsetof(abi::LaunchHeader, trap))));
}

Value* Checker::field(Type* type, size_t offset) {
  IRBuilder<> entry(cast<Instruction>(record)->getNextNode());
  LoadInst* value = entry.CreateLoad(type, entry.CreatePtrAdd(record, getInt64(offset)));
  value->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(getContext(), {}));
  return value;
}

FunctionCallee Checker::declare(StringRef name, Type* result, ArrayRef<Value*> arguments) {
  SmallVector<Type*> parameters;
  for (const Value* argument : arguments) parameters.push_back(argument->getType());
  return job.module->getOrInsertFunction(name, FunctionType::get(result, parameters, false));
}

CallInst* Checker::call(StringRef name, Type* result, ArrayRef<Value*> arguments) {
  return CreateCall(declare(name, result, arguments), arguments);
}

void Checker::when(Value* condition, function_ref<void()> body) {
  Instruction* next = &*GetInsertPoint();
  SetInsertPoint(SplitBlockAndInsertIfThen(condition, next, false));
  body();
  SetInsertPoint(next);
}

uint32_t Checker::add_site(CheckSite site) {
  job.lowered.checks.push_back(std::move(site));
  return job.lowered.checks.size() - 1;
}

void Checker::guard(Value* failed, ArrayRef<Value*> report) {
  using namespace PatternMatch;
  Value* value = nullptr;
  Value* bound = nullptr;
  if (!match(failed, m_SpecificICmp(CmpInst::ICMP_UGE, m_Value(value), m_Value(bound))) &&
      !match(failed, m_Not(m_SpecificICmp(CmpInst::ICMP_ULT, m_Value(value), m_Value(bound))))) {
    value = CreateZExt(failed, getInt64Ty());
    bound = getInt64(1);
  }
  SmallVector<Value*> operands{value, bound, declare(failure_name, getVoidTy(), report).getCallee()};
  append_range(operands, report);
  Function* function = call(guard_name, getVoidTy(), operands)->getCalledFunction();
  function->setDoesNotThrow();
  function->setOnlyAccessesInaccessibleMemory();
}

void Checker::report_if(Value* failed, abi::Rank rank, uint32_t site, uint32_t capture, Value* first, Value* second) {
  const auto arguments = [&] {
    SmallVector<Value*> all{record, getInt32(static_cast<uint32_t>(rank)), getInt32(site), getInt32(capture), first,
                            second};
    for (unsigned axis = 0; axis < 3; ++axis) all.push_back(call_on_axis(*this, Builtin::global_id, axis));
    return all;
  };
  if (uses_guards_ && rank != abi::Rank::race) return guard(failed, arguments());
  Instruction* next = &*GetInsertPoint();
  Instruction* end =
      SplitBlockAndInsertIfThen(failed, next, false, MDBuilder(getContext()).createUnlikelyBranchWeights());
  SetInsertPoint(end);
  CallInst* report = call(failure_name, getVoidTy(), arguments());
  report->addFnAttr(Attribute::Cold);
  report->addFnAttr(Attribute::NoMerge); // A shared call would have its arguments computed on the hot path.
  if (rank != abi::Rank::race) ReplaceInstWithInst(end, ReturnInst::Create(getContext()));
  SetInsertPoint(next);
}

void prepare_checks(Job& job) {
  if (job.request.variant.checks == 0) return drop_subscripts(*job.module);
  drop_validity_attributes(*job.module);
  mark_local_parts(*job.module);
}

void add_checks(Job& job) {
  if (job.request.variant.checks == 0) return;
  const SmallVector<Access> accesses = accesses_of(*job.kernel);
  const SmallVector<Origin> own = own_memory(job);
  for (const Function& function : *job.module)
    job.lowered.uses_unknown_pointers |= &function != job.kernel && !function.isDeclaration();
  // Barriers that all work-items provably reach need no check. A GPU still needs it, because its counting barrier is
  // also what lets a work-item return early after a finding.
  const bool barriers_are_sound =
      job.target->runs_group_on_one_thread() && job.facts.kind == KernelKind::nd_range && all_reach_each_barrier(job);
  Checker checker(job);
  for (const Access& access : accesses) check_bounds(checker, access, own);
  if (job.facts.kind == KernelKind::nd_range) check_groups(checker, accesses, barriers_are_sound);

  drop_subscripts(*job.module);
  for (CallInst* part : calls_of(*job.module, local_part_name)) {
    checker.SetInsertPoint(part);
    replace(*part, checker.CreatePtrAdd(checker.local_memory(), part->getArgOperand(0)));
  }
  link_checks(*job.module);
}

} // namespace candor::lower
