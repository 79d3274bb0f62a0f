#include "compiler/lower/targets/cpu/loops.hpp"

#include "compiler/lower/ir/geometry.hpp"
#include "compiler/lower/targets/cpu/lanes_below.hpp"
#include "compiler/lower/targets/cpu/parallel_loop.hpp"
#include "format/launch_abi.hpp"

namespace candor::lower {
namespace {

namespace parameter = item_parameter;

/// The positions of the parameters of abi::CpuKernel.
enum : unsigned { arguments, begin, end, local, work };

/// Builds the function that the CPU adapter calls.
class Entry : public IRBuilder<> {
public:
  explicit Entry(Job& job)
      : IRBuilder(job.module->getContext()), function(declare(job)), geometry(job, *this, function->getArg(arguments)) {
    SetInsertPoint(new_block());
    values.assign(parameter::count, getInt64(0));
    values[parameter::arguments] = function->getArg(arguments);
    values[parameter::local_memory] = function->getArg(local);
    values[parameter::group_scratch] = function->getArg(work);
    values[parameter::sub_group_id] = values[parameter::lane] = getInt32(0);
  }

  BasicBlock* new_block() { return BasicBlock::Create(getContext(), "", function); }

  /// Emits `for (i = first; i < last; i = body(i))`. Returns the branch that closes the loop.
  BranchInst* loop(Value* first, Value* last, function_ref<Value*(Value*)> body) {
    BasicBlock* before = GetInsertBlock();
    BasicBlock* head = new_block();
    BasicBlock* after = new_block();
    CreateCondBr(CreateICmpULT(first, last), head, after);
    SetInsertPoint(head);
    PHINode* index = CreatePHI(first->getType(), 2);
    Value* next = body(index);
    index->addIncoming(first, before);
    index->addIncoming(next, GetInsertBlock());
    BranchInst* back = CreateCondBr(CreateICmpULT(next, last), head, after);
    SetInsertPoint(after);
    return back;
  }

  Value* plus(Value* index, uint64_t step) {
    return CreateAdd(index, ConstantInt::get(index->getType(), step), "", true, true);
  }

  /// Calls the code of the work-items with `values`. `mask` is null for a single work-item.
  CallInst* run(const Resumable& body, Value* mask, Value* frame, uint32_t point, Value* state = nullptr) {
    body.function->addFnAttr(Attribute::AlwaysInline);
    return call(body, mask, frame, getInt32(point), state);
  }

  /// Does the same for any resume point, and does not ask for the call to be inlined.
  CallInst* call(const Resumable& body, Value* mask, Value* frame, Value* point, Value* state = nullptr) {
    SmallVector<Value*> all(values);
    if (mask) all.push_back(mask);
    all.append({frame, state ? state : ConstantPointerNull::get(getPtrTy()), point});
    body.function->setLinkage(GlobalValue::InternalLinkage);
    return CreateCall(body.function, all);
  }

  Function* function;
  Geometry geometry;
  SmallVector<Value*> values; ///< These are the arguments for the item function.

private:
  Function* declare(Job& job) {
    FunctionType* type =
        FunctionType::get(getVoidTy(), {getPtrTy(), getInt64Ty(), getInt64Ty(), getPtrTy(), getPtrTy()}, false);
    Function* entry = Function::Create(type, GlobalValue::ExternalLinkage, abi::entry, *job.module);
    entry->setDoesNotThrow();
    entry->setUWTableKind(UWTableKind::Async);
    // No barrier remains as a call, and one thread runs the whole group, so nothing else touches this memory.
    for (const unsigned pointer : {arguments, local, work}) entry->addParamAttr(pointer, Attribute::NoAlias);
    entry->addParamAttr(arguments, Attribute::ReadOnly);
    entry->addParamAttr(arguments, Attribute::getWithAlignment(getContext(), Align(abi::argument_alignment)));
    entry->addDereferenceableParamAttr(arguments, job.argument_bytes());
    return job.kernel = entry;
  }
};

/// Emits the loops over the work-groups of an nd_range, over the phases between barriers, and over the sub-groups.
class GroupLoops {
public:
  GroupLoops(Job& job, const Resumable& body, Packing packing, uint64_t scratch_bytes)
      : b_(job), body_(body), packing_(packing), frames_offset_(alignTo(scratch_bytes, abi::work_alignment)) {
    for (unsigned axis = 0; axis < 3; ++axis) local_size_[axis] = b_.geometry.local_size(axis);
    group_size_ =
        job.leader_only ? b_.getInt64(1) : b_.CreateMul(b_.CreateMul(local_size_[0], local_size_[1]), local_size_[2]);
    const uint64_t frames = body.barriers == 0 ? 1 : divideCeil(job.group_size_bound(), packing.width);
    // If only the first work-items are active, as in a tree reduction, unrolling lets LLVM delete the code of the other
    // sub-groups.
    constexpr uint64_t max_instructions = 6000;
    unrolls_ = body.in_lockstep && isa<Constant>(group_size_) &&
               frames * body.function->getInstructionCount() <= max_instructions &&
               count_if(calls_of(*job.module, lanes_below_name),
                        [](const CallInst* test) { return isa<Constant>(test->getArgOperand(1)); }) > 2;
    job.lowered.work_bytes = frames_offset_ + frames * body.frame_bytes;
  }

  void emit() {
    Value* x_groups = b_.geometry.group_count(0);
    Value* y_groups = b_.geometry.group_count(1);
    b_.loop(b_.function->getArg(begin), b_.function->getArg(end), [&](Value* group) {
      copy(b_.geometry.split(group, x_groups, y_groups), &b_.values[parameter::group_id]);
      if (body_.barriers == 0)
        for_each_sub_group([&](Value* mask, Value* frame) { b_.run(body_, mask, frame, Resumable::start); });
      else if (body_.barriers > max_separate_phases && !body_.in_lockstep)
        run_phases_in_one_loop();
      else
        run_phases();
      return b_.plus(group, 1);
    });
    b_.CreateRetVoid();
  }

private:
  Value* variable(Type* type) {
    BasicBlock& entry = b_.function->getEntryBlock();
    AllocaInst* made = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
    made->setAlignment(Align(64));
    return made;
  }

  /// Emits a phase in which each sub-group has its own resume point. In a valid kernel, all sub-groups stop at the same
  /// barrier. With separate points, work-items that return before a barrier do no harm, as on NVIDIA's GPUs.
  void run_independent_phase(uint32_t point, Value* next_point) {
    resume_sub_groups(point == Resumable::start ? nullptr : b_.getInt32(point), next_point,
                      [&](Value* mask, Value* frame) { return b_.run(body_, mask, frame, point); });
  }

  /// Emits `resume` for each sub-group that has stopped at `point`, or for all if that is null. It then leaves the
  /// latest point of any sub-group in `next_point`.
  void resume_sub_groups(Value* point, Value* next_point, function_ref<Value*(Value* mask, Value* frame)> resume) {
    b_.CreateStore(b_.getInt32(Resumable::finished), next_point);
    for_each_sub_group([&](Value* mask, Value* frame) {
      BasicBlock* due = b_.new_block();
      BasicBlock* ran = b_.new_block();
      b_.CreateCondBr(point ? b_.CreateICmpEQ(load_point(frame), point) : b_.getTrue(), due, ran);
      b_.SetInsertPoint(due);
      b_.CreateStore(resume(mask, frame), frame);
      b_.CreateBr(ran);
      b_.SetInsertPoint(ran);
      Value* so_far = load_point(next_point);
      b_.CreateStore(b_.CreateBinaryIntrinsic(Intrinsic::umax, so_far, load_point(frame)), next_point);
    });
  }

  /// Emits a phase in which all sub-groups share one resume point and one state. Once the calls are inlined, that state
  /// is in registers.
  void run_lockstep_phase(uint32_t point, Value* next_point, Value* state) {
    Value* own = variable(cast<AllocaInst>(state)->getAllocatedType());
    for_each_sub_group([&](Value* mask, Value* frame) {
      b_.CreateMemCpy(own, Align(64), state, Align(64), body_.state_bytes);
      b_.CreateStore(b_.run(body_, mask, frame, point, own), next_point);
    });
    b_.CreateMemCpy(state, Align(64), own, Align(64), body_.state_bytes);
  }

  /// Emits the phases of a work-group. A phase takes all sub-groups from one barrier to the next.
  void run_phases() {
    Value* next_point = variable(b_.getInt32Ty());
    Value* state = variable(ArrayType::get(b_.getInt8Ty(), body_.state_bytes));
    const auto phase = [&](uint32_t point) {
      if (body_.in_lockstep)
        run_lockstep_phase(point, next_point, state);
      else
        run_independent_phase(point, next_point);
    };

    BasicBlock* choose = b_.new_block();
    BasicBlock* done = b_.new_block();
    phase(Resumable::start);
    b_.CreateBr(choose);
    b_.SetInsertPoint(choose);
    SwitchInst* phases = b_.CreateSwitch(load_point(next_point), done);
    for (uint32_t point = Resumable::start + 1; point <= Resumable::start + body_.barriers; ++point) {
      b_.SetInsertPoint(b_.new_block());
      phases->addCase(b_.getInt32(point), b_.GetInsertBlock());
      phase(point);
      b_.CreateBr(choose);
    }
    b_.SetInsertPoint(done);
  }

  /// Emits one loop for all phases. Each round resumes the sub-groups that have stopped at the latest point.
  void run_phases_in_one_loop() {
    body_.function->addFnAttr(Attribute::NoInline);
    Value* next_point = variable(b_.getInt32Ty());
    b_.CreateStore(b_.getInt32(Resumable::start), next_point);
    for_each_sub_group([&](Value*, Value* frame) { b_.CreateStore(b_.getInt32(Resumable::start), frame); });
    BasicBlock* round = b_.new_block();
    BasicBlock* done = b_.new_block();
    b_.CreateBr(round);
    b_.SetInsertPoint(round);
    Value* point = load_point(next_point);
    resume_sub_groups(point, next_point, [&](Value* mask, Value* frame) { return b_.call(body_, mask, frame, point); });
    b_.CreateCondBr(b_.CreateICmpEQ(load_point(next_point), b_.getInt32(Resumable::finished)), done, round);
    b_.SetInsertPoint(done);
  }

  Value* load_point(Value* address) { return b_.CreateLoad(b_.getInt32Ty(), address); }

  void for_each_sub_group(function_ref<void(Value* mask, Value* frame)> body) {
    BranchInst* back = b_.loop(b_.getInt64(0), group_size_, [&](Value* first) {
      Value* sub_group = b_.CreateExactUDiv(first, b_.getInt64(packing_.width));
      Value* offset = b_.CreateMul(sub_group, b_.getInt64(body_.barriers == 0 ? 0 : body_.frame_bytes));
      b_.values[parameter::sub_group_id] = b_.CreateTrunc(sub_group, b_.getInt32Ty());
      Value* mask = set_ids(first);
      body(mask, b_.CreatePtrAdd(b_.function->getArg(work), b_.plus(offset, frames_offset_)));
      return b_.plus(first, packing_.width);
    });
    if (unrolls_)
      add_loop_property(*back, "llvm.loop.unroll.full");
    else if (packing_.width > 1)
      disable_loop_transforms(*back);
  }

  /// Sets the ids of the sub-group that starts at the local linear id `first`, and returns its mask.
  Value* set_ids(Value* first) {
    const auto splat = [&](Value* value) { return b_.CreateVectorSplat(packing_.width, value); };
    const auto narrow = [&](Value* value) { return splat(b_.CreateTrunc(value, b_.getInt32Ty())); };
    Type* lanes = FixedVectorType::get(b_.getInt32Ty(), packing_.width);
    Value* linear = b_.CreateAdd(narrow(first), b_.CreateStepVector(lanes));
    Value* x_size = local_size_[0];
    Value* y_size = local_size_[1];
    const std::array<Value*, 3> ids = packing_.in_rows ? b_.geometry.split(first, x_size, y_size)
                                                       : b_.geometry.split(linear, narrow(x_size), narrow(y_size));
    for (unsigned axis = 0; axis < 3; ++axis) {
      Value* origin = b_.CreateMul(b_.values[parameter::group_id + axis], local_size_[axis], "", true, true);
      if (!packing_.in_rows) origin = splat(origin);
      Value* id = b_.values[parameter::local_id + axis] = b_.CreateZExt(ids[axis], origin->getType());
      b_.values[parameter::global_id + axis] = b_.CreateAdd(origin, id, "", true, true);
    }
    return packing_.width == 1 ? nullptr : b_.CreateICmpSLT(linear, narrow(group_size_));
  }

  Entry b_;
  const Resumable& body_;
  Packing packing_;
  uint64_t frames_offset_;
  bool unrolls_;
  std::array<Value*, 3> local_size_{};
  Value* group_size_; ///< This many work-items of a group run.
};

} // namespace

void add_range_loops(Job& job, const Resumable& item, const Resumable& vectorized, Packing packing, bool independent) {
  const unsigned width = packing.width;
  Entry b(job);
  job.lowered.work_bytes = std::max(item.frame_bytes, vectorized.frame_bytes);
  Value* frame = b.function->getArg(work);
  Value* last = b.function->getArg(end);
  Value* x_size = b.geometry.global_size(0);
  Value* y_size = b.geometry.global_size(1);
  Value* row_size = b.geometry.global_size(packing.row_axis);
  Value*& x = b.values[parameter::global_id + packing.row_axis];

  // Each iteration runs one row, or the part of a row that belongs to this thread.
  b.loop(b.function->getArg(begin), last, [&](Value* linear) {
    copy(b.geometry.split(linear, x_size, y_size), &b.values[parameter::global_id]);
    Value* row_begin = x;
    Value* row_end = b.CreateBinaryIntrinsic(Intrinsic::umin, row_size, b.CreateAdd(x, b.CreateSub(last, linear)));
    Value* count = b.CreateSub(row_end, row_begin);
    Value* rest = row_begin;
    if (vectorized.function) {
      rest = b.CreateSub(row_end, b.CreateURem(count, b.getInt64(width)));
      disable_loop_transforms(*b.loop(row_begin, rest, [&](Value* id) {
        x = id;
        b.run(vectorized, Constant::getAllOnesValue(FixedVectorType::get(b.getInt1Ty(), width)), frame,
              Resumable::start);
        return b.plus(id, width);
      }));
    }
    CallInst* call = nullptr;
    BranchInst* back = b.loop(rest, row_end, [&](Value* id) {
      x = id;
      call = b.run(item, nullptr, frame, Resumable::start);
      return b.plus(id, 1);
    });
    if (vectorized.function) {
      disable_loop_transforms(*back);
    } else if (independent) {
      declare_parallel(*back, *call);
      // LLVM interleaves only short loop bodies, but a long chain of dependent instructions leaves the processor idle.
      if (job.lowered.cost > 64 && job.request.variant.assumptions.large_range)
        add_loop_property(*back, "llvm.loop.interleave.count", {ConstantAsMetadata::get(b.getInt32(2))});
    }
    return b.CreateAdd(linear, count);
  });
  b.CreateRetVoid();
}

void add_group_loops(Job& job, const Resumable& body, Packing packing, uint64_t scratch_bytes) {
  GroupLoops(job, body, packing, scratch_bytes).emit();
}

} // namespace candor::lower
