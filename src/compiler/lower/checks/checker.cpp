#include "compiler/lower/checks/checker.hpp"

#include "compiler/lower/checks/guards.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

constexpr StringLiteral failure_name = "candor_check_fail";

bool has_group_functions(Function& kernel) {
  return any_of(instructions(kernel), [](const Instruction& instruction) {
    const BuiltinInfo* builtin = builtin_info_of(instruction);
    return builtin && builtin->convergence != BuiltinInfo::Convergence::none;
  });
}

} // namespace

Checker::Checker(Job& job)
    : IRBuilder(job.module->getContext()), job(job),
      can_end_(job.target->allows_early_returns() || !has_group_functions(*job.kernel)),
      goes_on_(!can_end_ || wants(abi::check_continues)),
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

Value* Checker::linear_id(Builtin id, Builtin size) {
  Value* linear = getInt64(0);
  for (unsigned axis = job.facts.dimensions; axis-- > 0;)
    linear = CreateAdd(CreateMul(linear, call_on_axis(*this, size, axis)), call_on_axis(*this, id, axis));
  return linear;
}

Value* Checker::barriers_passed() {
  if (!passed_) {
    IRBuilder<> builder(&job.kernel->getEntryBlock().front());
    passed_ = builder.CreateAlloca(getInt32Ty());
    IRBuilder<>(cast<Instruction>(record)).CreateStore(getInt32(0), passed_);
    for (CallInst* barrier : calls_of(*job.module, Builtin::barrier)) {
      builder.SetInsertPoint(barrier->getNextNode());
      builder.CreateStore(builder.CreateAdd(builder.CreateLoad(getInt32Ty(), passed_), getInt32(1)), passed_);
    }
  }
  return CreateLoad(getInt32Ty(), passed_);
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
  SmallVector<Value*> operands{value, bound, declare(failure_name, getInt32Ty(), report).getCallee()};
  append_range(operands, report);
  Function* function = call(guard_name, getVoidTy(), operands)->getCalledFunction();
  function->setDoesNotThrow();
  function->setOnlyAccessesInaccessibleMemory();
}

SmallVector<Value*> Checker::report_arguments(uint32_t site, Value* first, Value* second) {
  SmallVector<Value*> all{record, getInt32(site), first, second};
  for (unsigned axis = 0; axis < 3; ++axis) all.push_back(call_on_axis(*this, Builtin::global_id, axis));
  return all;
}

CallInst* Checker::report(uint32_t site, Value* first, Value* second) {
  CallInst* earlier = call(failure_name, getInt32Ty(), report_arguments(site, first, second));
  earlier->addFnAttr(Attribute::Cold);
  earlier->addFnAttr(Attribute::NoMerge); // A shared call would have its arguments computed on the hot path.
  return earlier;
}

void Checker::report_if(Value* failed, uint32_t site, Value* first, Value* second) {
  Instruction* next = &*GetInsertPoint();
  SetInsertPoint(SplitBlockAndInsertIfThen(failed, next, false, MDBuilder(getContext()).createUnlikelyBranchWeights()));
  report(site, first, second);
  SetInsertPoint(next);
}

void Checker::skip_if(Value* failed, Instruction& culprit, uint32_t site, Value* first, Value* second) {
  Instruction* skipped = nullptr;
  Instruction* done = nullptr;
  SplitBlockAndInsertIfThenElse(failed, &culprit, &skipped, &done,
                                MDBuilder(getContext()).createUnlikelyBranchWeights());
  SetInsertPoint(skipped);
  Value* is_endless = CreateICmpUGE(report(site, first, second), getInt32(abi::most_skips));
  if (can_end_)
    ReplaceInstWithInst(SplitBlockAndInsertIfThen(is_endless, skipped, true), ReturnInst::Create(getContext()));
  if (!culprit.getType()->isVoidTy()) {
    SetInsertPoint(&culprit);
    PHINode* result = CreatePHI(culprit.getType(), 2);
    culprit.replaceAllUsesWith(result);
    result->addIncoming(Constant::getNullValue(culprit.getType()), skipped->getParent());
    result->addIncoming(&culprit, done->getParent());
  }
  culprit.moveBefore(done->getIterator());
  SetInsertPoint(&culprit);
}

void Checker::stop_if(Value* failed, Instruction* culprit, uint32_t site, Value* first, Value* second) {
  if (goes_on_)
    return culprit ? skip_if(failed, *culprit, site, first, second) : report_if(failed, site, first, second);
  if (uses_guards_) return guard(failed, report_arguments(site, first, second));
  Instruction* next = &*GetInsertPoint();
  Instruction* end =
      SplitBlockAndInsertIfThen(failed, next, false, MDBuilder(getContext()).createUnlikelyBranchWeights());
  SetInsertPoint(end);
  report(site, first, second);
  ReplaceInstWithInst(end, ReturnInst::Create(getContext()));
  SetInsertPoint(next);
}

} // namespace candor::lower
