// Workarounds for the bugs of particular drivers. Each one changes a valid kernel into another valid kernel.
#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/ir/origins.hpp"
#include "compiler/lower/passes/outlining.hpp"
#include "compiler/lower/targets/spirv/passes.hpp"
#include "format/launch_abi.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower::spirv {
namespace {

/// Intel's CPU compiler merges stores of equal bytes to a private array into a memset. When it vectorises, it runs the
/// memset for only one work-item. It leaves volatile stores alone.
void make_private_fills_volatile(Function& function) {
  for (StoreInst* store : all_of_type<StoreInst>(function))
    if (isa<Constant>(store->getValueOperand()) &&
        isBytewiseValue(store->getValueOperand(), function.getDataLayout()) &&
        (!is_kernel(function) || isa<AllocaInst>(getUnderlyingObjectAggressive(store->getPointerOperand()))))
      store->setVolatile(true);
}

/// Intel's CPU runtime may put a variable at any multiple of 16 bytes, and still rely on the alignment that the
/// variable states.
void limit_alignments(Function& function) {
  for (Instruction& each : instructions(function)) {
    if (auto* variable = dyn_cast<AllocaInst>(&each))
      variable->setAlignment(std::min(variable->getAlign(), trusted_alignment));
    if (isa<LoadInst, StoreInst>(each))
      setLoadStoreAlignment(&each, std::min(getLoadStoreAlignment(&each), trusted_alignment));
  }
}

/// Returns the instructions that `value` is computed from. It follows the operands of only those for which `looks_past`
/// holds.
SetVector<Instruction*> sources_of(Value* value, function_ref<bool(const Instruction&)> looks_past) {
  SetVector<Instruction*> sources;
  if (auto* first = dyn_cast<Instruction>(value)) sources.insert(first);
  for (size_t next = 0; next < sources.size(); ++next) {
    if (!looks_past(*sources[next])) continue;
    for (Value* operand : sources[next]->operands())
      if (auto* source = dyn_cast<Instruction>(operand)) sources.insert(source);
  }
  return sources;
}

bool is_id(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  return call && callee_of(*call).contains("BuiltIn") && !callee_of(*call).contains("WorkgroupId");
}

/// Returns whether an instruction is an id, or may get one from another function.
bool may_bring_id(const Instruction* source) {
  const bool uses_parameter = !is_kernel(*source->getFunction()) && any_of(source->operand_values(), IsaPred<Argument>);
  return is_id(source) || uses_parameter || out_of_line_callee(*source);
}

/// Returns whether the result has a constant stride between work-items if the operands have one.
bool keeps_stride(const Instruction& step) {
  const auto* bits = dyn_cast<PossiblyDisjointInst>(&step);
  return isa<OverflowingBinaryOperator, TruncInst, SExtInst, ZExtInst, PHINode, SelectInst>(step) ||
         (bits && bits->isDisjoint());
}

bool may_wrap(const Instruction* step) {
  const auto* truncation = dyn_cast<TruncInst>(step);
  if (!truncation) return isa<OverflowingBinaryOperator>(step) && !step->hasNoSignedWrap();
  return !truncation->hasNoSignedWrap() && !(truncation->getType()->isIntegerTy(32) && is_id(step->getOperand(0)));
}

/// Intel's CPU compiler assumes that the sign extension of a multiple of an id has a constant stride, even where the
/// multiple wraps around. It handles a zero extension correctly, so this uses one, and subtracts the weight of the sign
/// bit.
void extend_wrapping_ids_by_zeros(Function& function) {
  for (SExtInst* extension : all_of_type<SExtInst>(function)) {
    Value* narrow = extension->getOperand(0);
    const SetVector<Instruction*> sources = sources_of(narrow, keeps_stride);
    if (none_of(sources, may_bring_id) || none_of(sources, may_wrap)) continue;
    IRBuilder<> builder(extension);
    const unsigned bits = narrow->getType()->getIntegerBitWidth();
    Value* wide = builder.CreateZExt(narrow, extension->getType());
    replace(*extension, builder.CreateSub(wide, builder.CreateShl(builder.CreateLShr(wide, bits - 1), bits)));
  }
}

/// Intel's GPU compiler 22.43 crashes, for Data Center Max, on a switch over a small remainder that has 64 bits.
void compare_small_remainders_in_32_bits(Function& function) {
  const auto is_small = [](const Value* value) {
    const auto* known = dyn_cast<ConstantInt>(value);
    return known && known->getValue().ule(INT32_MAX);
  };
  for (BinaryOperator* remainder : all_of_type<BinaryOperator>(function)) {
    if (remainder->getOpcode() != Instruction::URem || !remainder->getType()->isIntegerTy(64) ||
        !is_small(remainder->getOperand(1)))
      continue;
    const auto is_case = [&](const User* user) { return isa<ICmpInst>(user) && is_small(user->getOperand(1)); };
    SmallVector<User*> cases;
    copy_if(remainder->users(), std::back_inserter(cases), is_case);
    if (cases.size() < 2) continue;
    IRBuilder<> builder(remainder->getNextNode());
    Value* narrow = builder.CreateTrunc(remainder, builder.getInt32Ty());
    for (User* comparison : cases) {
      comparison->setOperand(0, narrow);
      comparison->setOperand(1, builder.CreateTrunc(comparison->getOperand(1), builder.getInt32Ty()));
    }
  }
}

Value* word_at(IRBuilder<>& builder, Value* address, size_t offset) {
  return builder.CreateLoad(builder.getInt64Ty(), builder.CreatePtrAdd(address, builder.getInt64(offset)));
}

/// Returns a zero that a driver's compiler cannot know, because it is computed from the launch's header.
Value* opaque_zero(Function& function) {
  if (!is_kernel(function)) return function.getArg(0);
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  return builder.CreateLShr(word_at(builder, function.getArg(0), offsetof(abi::LaunchHeader, groups)), 58);
}

void pass_opaque_zero(Function& function) {
  for (CallInst* call : all_of_type<CallInst>(function))
    if (out_of_line_callee(*call)) call->setArgOperand(0, opaque_zero(function));
}

/// Returns whether the function is a kernel with barriers, or is called by one.
bool has_barriers(const Function& function) {
  return any_of(*function.getParent(), [](const Function& each) { return each.getName().contains("ControlBarrier"); });
}

/// In a kernel with barriers, Intel's CPU compiler may crash on a loop whose exit condition is a select of booleans.
void exit_loops_by_bitwise_conditions(Function& function) {
  using namespace PatternMatch;
  if (!has_barriers(function)) return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (BranchInst* branch : all_of_type<BranchInst>(function)) {
    const Loop* loop = loops.getLoopFor(branch->getParent());
    if (!loop || !loop->isLoopExiting(branch->getParent())) continue;
    auto* condition = dyn_cast<SelectInst>(branch->getCondition());
    Value* first = nullptr;
    Value* second = nullptr;
    if (!condition || !match(condition, m_LogicalOp(m_Value(first), m_Value(second)))) continue;
    IRBuilder<> builder(condition);
    const auto operation = match(condition, m_LogicalOr()) ? Instruction::Or : Instruction::And;
    replace(*condition, builder.CreateBinOp(operation, first, builder.CreateFreeze(second)));
  }
  remove_freezes(function);
}

/// LLVM writes `n - 1 - id` with the complement of the id. If that stands in several branches, Intel's CPU compiler may
/// store to wrong addresses. A subtraction from a hidden -1 is compiled right, and still has a known stride.
void subtract_ids_instead_of_complementing(Function& function) {
  using namespace PatternMatch;
  Value* zero = nullptr;
  for (BinaryOperator* complement : all_of_type<BinaryOperator>(function)) {
    Value* operand = nullptr;
    if (!is_native_width(complement->getType()) || !match(complement, m_Not(m_Value(operand))) ||
        none_of(
            sources_of(complement, [&](const Instruction& step) { return &step == complement || keeps_stride(step); }),
            may_bring_id))
      continue;
    if (!zero) zero = opaque_zero(function);
    IRBuilder<> builder(complement);
    Value* minus_one =
        builder.CreateSub(builder.CreateTrunc(zero, operand->getType()), ConstantInt::get(operand->getType(), 1));
    replace(*complement, builder.CreateSub(minus_one, operand));
  }
}

/// In a kernel with barriers, Intel's CPU compiler may give all work-items the first one's result of a floating-point
/// negation. So the sign is flipped as a bit, with a hidden mask, since it would make a negation of that again.
void negate_by_flipping_bits(Function& function) {
  if (!has_barriers(function)) return;
  Value* zero = nullptr;
  for (UnaryOperator* negation : all_of_type<UnaryOperator>(function)) {
    if (!zero) zero = opaque_zero(function);
    IRBuilder<> builder(negation);
    IntegerType* bits = builder.getIntNTy(negation->getType()->getScalarSizeInBits());
    Value* sign =
        builder.CreateLShr(builder.getInt(APInt::getSignMask(bits->getBitWidth())), builder.CreateTrunc(zero, bits));
    Value* flipped = builder.CreateXor(builder.CreateBitCast(negation->getOperand(0), bits), sign);
    replace(*negation, builder.CreateBitCast(flipped, negation->getType()));
  }
}

/// In a branch that no work-item of a vector takes, Intel's CPU compiler skips a load or a division. But it still reads
/// a private array at the index that would have resulted, and crashes. So such an index is compared with the array's
/// length. The length is opaque, since the compiler would otherwise delete the comparison.
void bound_indices_of_private_memory(Function& function) {
  const auto may_be_skipped = [](const Instruction* source) { return isa<LoadInst>(source) || source->isIntDivRem(); };
  const DataLayout& layout = function.getDataLayout();
  Value* zero = nullptr;
  for (GetElementPtrInst* address : all_of_type<GetElementPtrInst>(function)) {
    const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObjectAggressive(address));
    Value* index = address->getOperand(1);
    if (!variable || none_of(sources_of(index, [](const Instruction&) { return true; }), may_be_skipped)) continue;
    if (!zero) zero = opaque_zero(function);
    IRBuilder<> builder(address);
    const uint64_t length = layout.getTypeAllocSize(variable->getAllocatedType()) /
                            layout.getTypeAllocSize(address->getSourceElementType());
    index = builder.CreateSExt(index, builder.getInt64Ty());
    Value* is_near = builder.CreateICmpULT(builder.CreateAdd(index, builder.getInt64(length)),
                                           builder.CreateLShr(builder.getInt64(2 * length + 1), zero));
    address->setOperand(1, builder.CreateSelect(is_near, index, builder.getInt64(0)));
  }
}

/// Returns whether an address is only used to load and to store, directly or at an offset.
bool is_only_accessed(const Value* address) {
  return all_of(address->uses(), [](const Use& use) {
    const User* user = use.getUser();
    if (isa<GetElementPtrInst>(user)) return is_only_accessed(user);
    return isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

/// In a kernel with barriers, PoCL gives all work-items one copy of a variable, unless it sees that the variable
/// differs between them and is used on both sides of a barrier. It does not see the accesses through an address that
/// has been stored, chosen or passed on. So such a variable gets the work-item's id at the start, and is read at the
/// end.
void keep_escaping_variables_private(Function& kernel) {
  if (!has_barriers(kernel)) return;
  const SmallVector<ReturnInst*> ends = all_of_type<ReturnInst>(kernel);
  for (AllocaInst* variable : all_of_type<AllocaInst>(kernel)) {
    if (is_only_accessed(variable)) continue;
    IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value* ids = builder.getInt64(0);
    for (unsigned axis = 0; axis < 3; ++axis)
      ids = builder.CreateAdd(
          instruction(builder, "BuiltInLocalInvocationId", builder.getInt64Ty(), {builder.getInt32(axis)}), ids);
    builder.CreateStore(builder.CreateTrunc(ids, builder.getInt8Ty()), variable, /*isVolatile=*/true);
    for (ReturnInst* end : ends) IRBuilder<>(end).CreateLoad(builder.getInt8Ty(), variable, /*isVolatile=*/true);
  }
}

/// Returns whether an address is only used to load from constant offsets.
bool is_read_at_constant_offsets(const Value* address) {
  return all_of(address->users(), [](const User* user) {
    const auto* step = dyn_cast<GetElementPtrInst>(user);
    return isa<LoadInst>(user) || (step && step->hasAllConstantIndices() && is_read_at_constant_offsets(step));
  });
}

/// Intel's GPU driver makes USM resident for a kernel only if its compiler finds an indirect access: an address that is
/// an integer in the arguments, or is loaded from memory. The search misses an address that passes through a private
/// array which is later kept in registers. So a kernel with any but the simplest addresses gets a store through a
/// loaded pointer, in a branch that never runs.
void show_indirect_access(Function& kernel) {
  Argument* arguments = kernel.getArg(0);
  const auto is_captured = [&](const IntToPtrInst* pointer) {
    const auto* load = dyn_cast<LoadInst>(pointer->getOperand(0));
    return load && getUnderlyingObject(load->getPointerOperand()) == arguments;
  };
  if (none_of(*kernel.getParent(), is_out_of_line) && is_read_at_constant_offsets(arguments) &&
      all_of(all_of_type<IntToPtrInst>(kernel), is_captured))
    return;

  IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* has_no_groups = builder.CreateIsNull(word_at(builder, arguments, offsetof(abi::LaunchHeader, groups)));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(has_no_groups, builder.GetInsertPoint(), false));
  Type* global = builder.getPtrTy(global_space);
  Value* record = builder.CreateIntToPtr(word_at(builder, arguments, offsetof(abi::LaunchHeader, trap)), global);
  builder.CreateStore(builder.getInt32(0), builder.CreateIntToPtr(word_at(builder, record, 0), global));
}

} // namespace

bool may_displace_local_memory(const Job& job) {
  if (job.facts.kind != KernelKind::nd_range) return false;
  const auto may_be_local = [](const Origin& origin) {
    return origin.is_local() || origin.kind == Origin::Kind::trusted || origin.kind == Origin::Kind::unknown;
  };
  return any_of(instructions(*job.kernel), [&](Instruction& access) {
    if (!access.isAtomic() || isa<FenceInst>(access)) return false;
    const bool is_store = isa<StoreInst>(access);
    const Value* value = isa<LoadInst>(access) ? &access : access.getOperand(is_store ? 0 : 1);
    return access.getDataLayout().getTypeSizeInBits(value->getType()) == 64 &&
           any_of(origins_of(job, access.getOperand(is_store ? 1 : 0)), may_be_local);
  });
}

void work_around_drivers(Function& function) {
  // Intel's CPU compiler does not vectorise a loop that has several entries. It then emulates sub-groups, and that
  // loses values across barriers.
  run_passes(function, "fix-irreducible");
  exit_loops_by_bitwise_conditions(function);
  subtract_ids_instead_of_complementing(function);
  make_private_fills_volatile(function);
  limit_alignments(function);
  bound_indices_of_private_memory(function);
  extend_wrapping_ids_by_zeros(function);
  compare_small_remainders_in_32_bits(function);
  negate_by_flipping_bits(function);
  pass_opaque_zero(function);
  if (!is_kernel(function)) return;
  keep_escaping_variables_private(function);
  show_indirect_access(function);
}

} // namespace candor::lower::spirv
