#include "compiler/lower/targets/cpu/resumable.hpp"

#include "compiler/lower/analysis/lane_plan.hpp"
#include "compiler/lower/targets/cpu/lanes_below.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

/// The longest chain of instructions that is recomputed after a barrier. Longer ones are spilled.
constexpr unsigned max_recompute_depth = 8;

/// Returns the values that are the same in all sub-groups of a work-group, or nothing unless all sub-groups are known
/// to reach each barrier. Loads from one address count as the same, since a difference would be a race. That does not
/// hold for atomic loads, so a function that has any gets nothing.
std::optional<SmallPtrSet<const Value*, 32>> group_uniform_values(Function& function, ArrayRef<Shape> shapes) {
  const SmallVector<CallInst*> barriers = calls_of(*function.getParent(), Builtin::barrier);
  if (shapes.empty() || barriers.empty() || any_of(all_of_type<LoadInst>(function), std::mem_fn(&LoadInst::isAtomic)))
    return std::nullopt;
  prepare_for_plan(*function.getParent());
  const LanePlan plan(function, shapes);
  SmallPtrSet<const Value*, 32> common;
  for (const Instruction& instruction : instructions(function)) {
    const bool is_converged = plan.is_converged(instruction.getParent());
    if (!is_converged && builtin_of(instruction) == Builtin::barrier) return std::nullopt;
    if (is_converged && plan.shape(&instruction).is_uniform()) common.insert(&instruction);
  }
  return common;
}

/// Splits a function at its barriers.
class Splitter {
public:
  Splitter(Function& old, ArrayRef<Shape> shapes)
      : builder_(old.getContext()), common_(group_uniform_values(old, shapes)) {
    function_ = append_parameters(old, builder_.getInt32Ty(),
                                  {builder_.getPtrTy(), builder_.getPtrTy(), builder_.getInt32Ty()});
    frame_.start = function_->getArg(function_->arg_size() - 3);
    state_.start = function_->getArg(function_->arg_size() - 2);
  }

  Resumable run() {
    for (ReturnInst* end : all_of_type<ReturnInst>(*function_)) stop_at(*end, Resumable::finished);
    BasicBlock* first = &function_->getEntryBlock();
    builder_.SetInsertPoint(BasicBlock::Create(builder_.getContext(), "resume", function_, first));
    SwitchInst* resume = builder_.CreateSwitch(function_->getArg(function_->arg_size() - 1), first);
    move_variables();

    uint32_t point = Resumable::start;
    for (CallInst* barrier : all_of_type<CallInst>(*function_)) {
      if (builtin_of(*barrier) != Builtin::barrier) continue;
      BasicBlock* before = barrier->getParent();
      resume->addCase(builder_.getInt32(++point), before->splitBasicBlock(barrier));
      stop_at(*before->getTerminator(), point);
      barrier->eraseFromParent();
    }
    if (point != Resumable::start) carry_values();
    return {function_, point - Resumable::start, alignTo(frame_.size, frame_.alignment), common_.has_value(),
            state_.size};
  }

private:
  struct Memory {
    Value* start = nullptr;
    uint64_t size = 0;
    Align alignment{sizeof(uint32_t)};
  };

  void stop_at(Instruction& terminator, uint32_t point) {
    ReplaceInstWithInst(&terminator, ReturnInst::Create(builder_.getContext(), builder_.getInt32(point)));
  }

  /// Reserves bytes in the frame or the state, and returns their address, which is computed at the function's start.
  Value* allocate(Memory& memory, uint64_t bytes, Align align) {
    memory.alignment = std::max(memory.alignment, align);
    const uint64_t offset = alignTo(memory.size, align);
    memory.size = offset + bytes;
    IRBuilder<> entry(function_->getEntryBlock().getTerminator());
    return entry.CreateInBoundsPtrAdd(memory.start, entry.getInt64(offset));
  }

  /// Moves the private variables into the frame. This is needed even without barriers, because the arrays of all lanes
  /// may not fit a thread's stack.
  void move_variables() {
    for (IntrinsicInst* marker : all_of_type<IntrinsicInst>(*function_))
      if (marker->isLifetimeStartOrEnd()) marker->eraseFromParent();
    for (AllocaInst* variable : all_of_type<AllocaInst>(*function_)) {
      const TypeSize bytes = variable->getAllocationSize(function_->getDataLayout()).value_or(TypeSize::getZero());
      replace(*variable, allocate(frame_, bytes, variable->getAlign()));
    }
  }

  bool is_recomputable(const Value* value, unsigned depth = 0) const {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || instruction->getParent()->isEntryBlock()) return true;
    if (depth == max_recompute_depth || instruction->isIntDivRem()) return false;
    // Shuffles freeze the vectors of ids. A parameter is never poison, so each copy of that freeze has the same value.
    if (isa<FreezeInst>(instruction) && isa_and_present<Argument>(getSplatValue(instruction->getOperand(0))))
      return true;
    const auto* load = dyn_cast<LoadInst>(instruction);
    const bool is_arithmetic = isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst, InsertElementInst,
                                   ShuffleVectorInst, MinMaxIntrinsic>(instruction);
    const bool reads_arguments = load && getUnderlyingObject(load->getPointerOperand()) == function_->getArg(0);
    const bool pure = is_arithmetic || reads_arguments || callee_of(*instruction).starts_with(lanes_below_name);
    return pure && all_of(instruction->operand_values(), [&](const Value* v) { return is_recomputable(v, depth + 1); });
  }

  Value* recompute(Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || instruction->getParent()->isEntryBlock()) return value;
    Instruction* copy = instruction->clone();
    for (Use& operand : copy->operands()) operand.set(recompute(operand));
    return builder_.Insert(copy);
  }

  /// Recomputes or spills each value that is live across a barrier. After a resume, its definition no longer dominates
  /// its uses.
  void carry_values() {
    const DominatorTree dominators(*function_);
    SmallVector<std::tuple<Instruction*, bool, SmallVector<Use*>>> crossing;
    for (Instruction& instruction : instructions(*function_)) {
      // What alias analysis knew of one work-item does not hold between work-items.
      if (instruction.mayReadOrWriteMemory()) instruction.dropUnknownNonDebugMetadata();
      SmallVector<Use*> cut_off;
      for (Use& use : instruction.uses())
        if (!dominators.dominates(&instruction, use)) cut_off.push_back(&use);
      if (!cut_off.empty()) crossing.emplace_back(&instruction, is_recomputable(&instruction), cut_off);
    }
    // Recomputing comes first, while the chains that it copies contain no loads from the frame.
    for (auto& [value, recomputable, uses] : crossing)
      if (recomputable) rewrite(uses, [&] { return recompute(value); });
    for (auto& [value, recomputable, uses] : crossing)
      if (!recomputable) spill(*value, uses);
  }

  void spill(Instruction& value, ArrayRef<Use*> uses) {
    const DataLayout& layout = function_->getDataLayout();
    const Align align = std::min(layout.getPrefTypeAlign(value.getType()), Align(64));
    Value* slot = allocate(common_ && common_->contains(&value) ? state_ : frame_,
                           layout.getTypeAllocSize(value.getType()), align);
    BasicBlock* block = value.getParent();
    builder_.SetInsertPoint(block, isa<PHINode>(value) ? block->getFirstInsertionPt() : std::next(value.getIterator()));
    builder_.CreateAlignedStore(&value, slot, align);
    rewrite(uses, [&] { return builder_.CreateAlignedLoad(value.getType(), slot, align); });
  }

  void rewrite(ArrayRef<Use*> uses, function_ref<Value*()> fetch) {
    for (Use* use : uses) {
      auto* user = cast<Instruction>(use->getUser());
      auto* phi = dyn_cast<PHINode>(user);
      if (phi) {
        builder_.SetInsertPoint(phi->getIncomingBlock(*use)->getTerminator());
        phi->setIncomingValueForBlock(phi->getIncomingBlock(*use), fetch());
      } else {
        builder_.SetInsertPoint(user);
        use->set(fetch());
      }
    }
  }

  IRBuilder<> builder_;
  std::optional<SmallPtrSet<const Value*, 32>> common_;
  Function* function_;
  Memory frame_{.size = sizeof(uint32_t)};
  Memory state_;
};

} // namespace

Resumable make_resumable(Function& function, ArrayRef<Shape> shapes) { return Splitter(function, shapes).run(); }

} // namespace candor::lower
