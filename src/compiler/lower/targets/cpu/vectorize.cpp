// Emits the control flow of the vectorised function. Masks, phis and values that cross blocks are kept in variables,
// which LLVM then puts back into SSA form.
#include "compiler/lower/targets/cpu/vectorize.hpp"

#include "compiler/lower/passes/outlining.hpp"
#include "compiler/lower/targets/cpu/item.hpp"
#include "compiler/lower/targets/cpu/widen.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace candor::lower {
namespace {

class Vectorizer {
public:
  Vectorizer(Function& item, const LanePlan& plan, unsigned width, const VectorMath& math, Callees& callees)
      : item_(item), plan_(plan), width_(width), math_(math), callees_(callees), builder_(item.getContext()),
        widener_(builder_, width, math), mask_type_(widener_.wide_type(builder_.getInt1Ty())) {}

  Function* run(bool partial) {
    declare();
    builder_.SetInsertPoint(new_block());
    for (size_t i = 0; i < plan_.steps().size(); ++i) starts_.push_back(new_block());
    for (Argument& argument : item_.args()) {
      Value* given = wide_->getArg(argument.getArgNo());
      if (argument.getArgNo() == item_parameter::lane && !is_out_of_line(item_)) given = builder_.getInt32(0);
      values_[&argument] = widener_.parameter(given, plan_.shape(&argument));
    }
    entry_masks_[nullptr] =
        partial ? static_cast<Value*>(wide_->getArg(item_.arg_size())) : Constant::getAllOnesValue(mask_type_);
    builder_.CreateBr(starts_[0]);

    for (const auto& [step, start] : zip(plan_.steps(), starts_)) {
      builder_.SetInsertPoint(start);
      if (step.block)
        emit_block(step);
      else
        emit_iteration_end(*step.loop);
    }
    DominatorTree dominators(*wide_);
    PromoteMemToReg(variables_.getArrayRef(), dominators);
    return wide_;
  }

private:
  using Step = LanePlan::Step;

  void declare() {
    SmallVector<Type*> parameters;
    for (const Argument& argument : item_.args())
      parameters.push_back(plan_.shape(&argument).kind == Shape::varying ? widener_.wide_type(argument.getType())
                                                                         : argument.getType());
    parameters.push_back(mask_type_);
    Type* result = item_.getReturnType()->isVoidTy() ? builder_.getVoidTy() : widener_.wide_type(item_.getReturnType());
    const bool is_callee = is_out_of_line(item_);
    wide_ = Function::Create(FunctionType::get(result, parameters, false), GlobalValue::InternalLinkage,
                             is_callee ? item_.getName() + ".vector" : Twine("sub_group"), item_.getParent());
    // The first parameter of the item function is the kernel's arguments, whose attributes hold for all lanes.
    wide_->setAttributes(AttributeList::get(item_.getContext(), item_.getAttributes().getFnAttrs(), {},
                                            {is_callee ? AttributeSet() : item_.getAttributes().getParamAttrs(0)}));
  }

  BasicBlock* new_block() { return BasicBlock::Create(builder_.getContext(), "", wide_); }

  /// Creates a variable that is reset to `initial` at the start of each iteration of `level`, so that no stale value
  /// seems to be live around the loop.
  AllocaInst* variable(Constant* initial, const Loop* level) {
    BasicBlock& entry = wide_->getEntryBlock();
    AllocaInst* slot = IRBuilder<>(&entry, entry.begin()).CreateAlloca(initial->getType());
    BasicBlock* start = starts_[level ? plan_.step_of(level->getHeader()) : 0];
    IRBuilder<>(start, start->begin()).CreateStore(initial, slot);
    variables_.insert(slot);
    return slot;
  }

  /// Stores a value of the loop `level` so that later steps can read it. Its block may no longer dominate them.
  Value* keep(Value* value, const Loop* level) {
    if (!isa_and_present<Instruction>(value) || isa<AllocaInst>(value)) return value;
    AllocaInst* slot = variable(PoisonValue::get(value->getType()), level);
    builder_.CreateStore(value, slot);
    return slot;
  }

  Value* read(Value* kept) {
    auto* slot = dyn_cast_or_null<AllocaInst>(kept);
    return slot && variables_.contains(slot) ? builder_.CreateLoad(slot->getAllocatedType(), slot) : kept;
  }

  WideValue read(const WideValue& kept) { return {kept.shape, read(kept.scalar), read(kept.vector), read(kept.exact)}; }

  WideValue wide_value_of(Value* value) {
    return isa<Instruction, Argument>(value) ? read(values_.at(value)) : WideValue{{Shape::uniform}, value};
  }

  void define(const Instruction& instruction, WideValue lanes) {
    if (const BasicBlock* block = instruction.getParent(); instruction.isUsedOutsideOfBlock(block))
      for (Value** part : {&lanes.scalar, &lanes.vector, &lanes.exact}) *part = keep(*part, plan_.loop_of(block));
    values_[&instruction] = lanes;
  }

  /// Returns the variables of a phi, which the edges into its block write.
  WideValue inputs_of(const PHINode& phi) {
    auto [found, fresh] = phi_inputs_.try_emplace(&phi);
    if (!fresh) return found->second;
    const Loop* level = plan_.loop_of(phi.getParent());
    if (level && level->getHeader() == phi.getParent()) level = level->getParentLoop();
    const auto slot = [&](bool needed, Type* type) {
      return needed ? variable(PoisonValue::get(type), level) : nullptr;
    };
    const Shape shape = plan_.shape(&phi);
    return found->second = {shape, slot(shape.kind != Shape::varying, phi.getType()),
                            slot(!shape.is_uniform(), widener_.wide_type(phi.getType())),
                            slot(shape.is_strided(), builder_.getInt1Ty())};
  }

  /// Returns the variable for the mask of the lanes that are due at a block. For a loop's header, those are the lanes
  /// of the next iteration.
  AllocaInst* due_at(const BasicBlock* block) {
    AllocaInst*& slot = due_[block];
    if (!slot) slot = variable(Constant::getNullValue(mask_type_), plan_.loop_of(block));
    return slot;
  }

  /// Returns the variable for the mask of the lanes that began the current iteration of a divergent loop.
  AllocaInst* live_in(const Loop* loop) {
    AllocaInst*& slot = live_[loop];
    if (!slot) slot = variable(Constant::getNullValue(mask_type_), loop->getParentLoop());
    return slot;
  }

  Value* mask_of(const Step& step) {
    if (const Loop* left = plan_.loop_left_at(step.block)) return read(entry_masks_.at(left));
    if (step.others_wait) return read(due_at(step.block));
    return read(plan_.diverges(step.loop) ? live_in(step.loop) : entry_masks_.at(step.loop));
  }

  void emit_block(const Step& step) {
    Value* mask = mask_of(step);
    if (step.may_be_empty) {
      BasicBlock* body = new_block();
      builder_.CreateCondBr(widener_.any(mask), body, starts_[step.if_empty]);
      builder_.SetInsertPoint(body);
    }
    for (Instruction& instruction : make_range(step.block->begin(), step.block->getTerminator()->getIterator())) {
      builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
      if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
        define(instruction, read(inputs_of(*phi)));
      } else if (Callees::Form* form = callees_.form_called_by(instruction, plan_)) {
        define(instruction, emit_call(cast<CallInst>(instruction), *form, mask));
      } else {
        const auto operands = map_to_vector(instruction.operand_values(), [&](Value* v) { return wide_value_of(v); });
        define(instruction, widener_.widen(instruction, plan_.shape(&instruction), operands, mask));
      }
    }
    builder_.SetCurrentDebugLocation(step.block->getTerminator()->getDebugLoc());
    emit_branch(step, mask);
  }

  WideValue emit_call(const CallInst& call, Callees::Form& form, Value* mask) {
    if (!form.vectorized)
      form.vectorized = vectorize(*form.scalar, *form.plan, width_, /*partial=*/true, math_, callees_);
    SmallVector<Value*> arguments;
    for (Value* argument : call.args()) {
      const WideValue value = wide_value_of(argument);
      arguments.push_back(value.shape.is_uniform() ? value.scalar : value.vector);
    }
    arguments.push_back(mask);
    return {{Shape::varying}, nullptr, builder_.CreateCall(form.vectorized, arguments)};
  }

  void emit_branch(const Step& step, Value* mask) {
    const auto* branch = dyn_cast<BranchInst>(step.block->getTerminator());
    if (!branch) {
      // The function has one return, at which all lanes arrive together.
      Value* result = cast<ReturnInst>(step.block->getTerminator())->getReturnValue();
      builder_.Insert(
          ReturnInst::Create(builder_.getContext(), result ? widener_.vector(wide_value_of(result)) : nullptr));
      return;
    }
    const auto take = [&](unsigned side) {
      emit_edge(step, branch->getSuccessor(side), mask);
      builder_.CreateBr(starts_[step.next[side]]);
    };
    if (branch->isUnconditional()) return take(0);

    const WideValue condition = wide_value_of(branch->getCondition());
    if (condition.shape.is_uniform()) {
      const std::array sides{new_block(), new_block()};
      builder_.CreateCondBr(condition.scalar, sides[0], sides[1]);
      for (const unsigned side : {0, 1}) {
        builder_.SetInsertPoint(sides[side]);
        take(side);
      }
      return;
    }
    Value* taken = builder_.CreateFreeze(condition.vector); // Inactive lanes may hold poison.
    emit_edge(step, branch->getSuccessor(0), builder_.CreateAnd(mask, taken));
    emit_edge(step, branch->getSuccessor(1), builder_.CreateAnd(mask, builder_.CreateNot(taken)));
    builder_.CreateBr(starts_[step.next[0]]);
  }

  /// Sends the lanes in `mask` to a successor.
  void emit_edge(const Step& from, const BasicBlock* to, Value* mask) {
    for (const PHINode& phi : to->phis()) {
      const WideValue slots = inputs_of(phi);
      const WideValue value = wide_value_of(phi.getIncomingValueForBlock(from.block));
      if (slots.scalar) builder_.CreateStore(value.scalar, slots.scalar);
      if (slots.exact) builder_.CreateStore(value.exact, slots.exact);
      if (!slots.vector) continue;
      Value* vector = widener_.vector(value);
      builder_.CreateStore(plan_.blends_phis(to) ? widener_.blend(mask, vector, read(slots.vector)) : vector,
                           slots.vector);
    }

    const Loop* target_loop = plan_.loop_of(to);
    if (target_loop && target_loop->getParentLoop() == from.loop) { // The edge enters a loop.
      entry_masks_[target_loop] = keep(mask, from.loop);
      builder_.CreateStore(mask, live_in(target_loop));
    } else if (target_loop == from.loop) {
      builder_.CreateStore(builder_.CreateOr(read(due_at(to)), mask), due_at(to));
    }
  }

  void emit_iteration_end(const Loop& loop) {
    const BasicBlock* exit = loop.getUniqueExitBlock();
    // The branches of a uniform loop go straight to its header and its exit, so this step is never reached.
    if (!plan_.diverges(&loop) || !exit) {
      builder_.CreateUnreachable();
      return;
    }
    Value* again = read(due_at(loop.getHeader()));
    builder_.CreateStore(again, live_in(&loop));
    builder_.CreateCondBr(widener_.any(again), starts_[plan_.step_of(loop.getHeader())], starts_[plan_.step_of(exit)]);
  }

  Function& item_;
  const LanePlan& plan_;
  unsigned width_;
  const VectorMath& math_;
  Callees& callees_;
  IRBuilder<> builder_;
  Widener widener_;
  Type* mask_type_;
  Function* wide_ = nullptr;
  std::vector<BasicBlock*> starts_; ///< This holds the first block of each step.
  SetVector<AllocaInst*> variables_;
  DenseMap<const Value*, WideValue> values_;
  DenseMap<const PHINode*, WideValue> phi_inputs_;
  DenseMap<const BasicBlock*, AllocaInst*> due_;
  DenseMap<const Loop*, AllocaInst*> live_;
  /// This holds the mask with which each loop was entered. The key null stands for the function.
  DenseMap<const Loop*, Value*> entry_masks_;
};

} // namespace

Function* vectorize(Function& item, const LanePlan& plan, unsigned width, bool partial, const VectorMath& math,
                    Callees& callees) {
  return Vectorizer(item, plan, width, math, callees).run(partial);
}

} // namespace candor::lower
