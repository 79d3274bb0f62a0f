#include "compiler/lower/targets/gpu/coarsen.hpp"

#include "compiler/lower/ir/geometry.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/targets/gpu/grid.hpp"
#include "format/launch_abi.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace candor::lower {
namespace {

/// Returns how many work-items each thread should run.
uint32_t copies_of(Function& kernel) {
  constexpr unsigned max_instructions = 400; // This limits the instructions of all copies together.
  const auto is_plain = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return !isa<AllocaInst>(instruction) && !instruction.isAtomic() &&
           (!call || call->getCalledFunction()->isDeclaration());
  };
  if (has_loops(kernel) || !all_of(instructions(kernel), is_plain)) return 1;
  return std::clamp(bit_floor(max_instructions / kernel.getInstructionCount()), 1U, abi::most_items_per_thread);
}

/// Returns a copy of the kernel that also takes a work-item's three ids, and the address of a flag.
Function* item_function(Function& kernel) {
  ValueToValueMapTy unused;
  Type* id = Type::getInt64Ty(kernel.getContext());
  Function* item = append_parameters(*CloneFunction(&kernel, unused), kernel.getReturnType(),
                                     {id, id, id, kernel.getArg(0)->getType()});
  item->removeParamAttr(0, Attribute::NoAlias);
  for (CallInst* call : all_of_type<CallInst>(*item))
    if (builtin_of(*call) == Builtin::global_id) replace(*call, item->getArg(1 + literal_argument(*call, 0)));
  return item;
}

/// Calls `use(branch, side)` for each early exit. That is a test of ids and arguments by which a work-item may return
/// before it has any effect, as in `if (i >= n) return`. `side` is the successor that continues. Returns the block
/// after the last early exit.
BasicBlock* for_each_early_exit(Function& item, function_ref<void(BranchInst&, unsigned)> use) {
  const auto only_computes = [&](const Instruction& instruction) {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    return load ? getUnderlyingObject(load->getPointerOperand()) == item.getArg(0)
                : !instruction.mayReadOrWriteMemory();
  };
  const auto only_returns = [](const BasicBlock* block) { return isa<ReturnInst>(block->front()); };
  for (BasicBlock* block = &item.getEntryBlock();;) {
    auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch || count_if(successors(branch), only_returns) != 1 || !branch->isConditional() ||
        !all_of(*block, only_computes))
      return block;
    const unsigned side = only_returns(branch->getSuccessor(0)) ? 1 : 0;
    block = branch->getSuccessor(side);
    use(*branch, side);
  }
}

/// Returns a copy of the kernel that only sets the flag, and only if the work-item takes no early exit.
Function* early_exits_alone(Function& kernel) {
  Function* item = item_function(kernel);
  BasicBlock* rest = for_each_early_exit(*item, [](BranchInst&, unsigned) {});
  Instruction* first = &*rest->getFirstNonPHIIt();
  changeToUnreachable(first);
  rest->getTerminator()->eraseFromParent();
  IRBuilder<> builder(rest);
  builder.CreateStore(builder.getTrue(), item->getArg(4));
  builder.CreateRetVoid();
  removeUnreachableBlocks(*item);
  return item;
}

Function* without_early_exits(Function& kernel) {
  Function* item = item_function(kernel);
  for_each_early_exit(*item, [](BranchInst& branch, unsigned side) {
    branch.setCondition(ConstantInt::getBool(branch.getContext(), side == 0));
  });
  return item;
}

/// Rebuilds the kernel as the code of a thread that runs several work-items.
class ThreadCoarsener : IRBuilder<> {
public:
  ThreadCoarsener(Job& job, const Grid& grid, uint32_t copies)
      : IRBuilder(job.module->getContext()), kernel_(*job.kernel), whole_(item_function(kernel_)),
        early_exits_(early_exits_alone(kernel_)), rest_(without_early_exits(kernel_)), copies_(copies),
        axis_(abi::thread_axis(job.facts.dimensions)), step_(axis_ == 0 ? abi::range_block : 1) {
    kernel_.deleteBody();
    SetInsertPoint(new_block());
    flag_ = CreateAlloca(getInt1Ty());
    const Geometry geometry(job, *this, kernel_.getArg(0));
    size_ = narrow(geometry.global_size(axis_));
    for (unsigned axis = 0; axis < job.facts.dimensions; ++axis) {
      Value* length = axis_ == 0 ? getInt32(copies * step_) : narrow(geometry.local_size(axis));
      Value* id = plus(times(narrow(grid.block_id(*this, axis)), length), narrow(grid.thread_id(*this, axis)));
      first_[axis] = axis == axis_ && axis_ != 0 ? times(id, getInt32(copies)) : id;
      if (axis != axis_) inside_ = CreateAnd(CreateICmpSLT(id, narrow(geometry.global_size(axis))), inside_);
    }
  }

  void emit() {
    BasicBlock* one_by_one = new_block();
    const auto require = [&](Value* condition) {
      BasicBlock* next = new_block();
      CreateCondBr(condition, next, one_by_one);
      SetInsertPoint(next);
    };
    require(CreateAnd(inside_, CreateICmpSLT(position_of(copies_ - 1), size_)));
    Value* all_work = getTrue();
    for (uint32_t copy = 0; copy < copies_; ++copy) {
      CreateStore(getFalse(), flag_);
      run(early_exits_, position_of(copy));
      all_work = CreateAnd(CreateLoad(getInt1Ty(), flag_), all_work);
    }
    require(all_work);
    for (uint32_t copy = 0; copy < copies_; ++copy) run(rest_, position_of(copy));
    CreateRetVoid();
    SetInsertPoint(one_by_one);
    emit_loop();

    for (CallInst* call : calls_) {
      InlineFunctionInfo info;
      InlineFunction(*call, info);
    }
    for (Function* item : {whole_, early_exits_, rest_}) item->eraseFromParent();
  }

private:
  void emit_loop() {
    BasicBlock* before = GetInsertBlock();
    BasicBlock* head = new_block();
    BasicBlock* body = new_block();
    BasicBlock* done = new_block();
    Value* end = CreateBinaryIntrinsic(Intrinsic::smin, position_of(copies_), size_);
    CreateCondBr(inside_, head, done);
    SetInsertPoint(head);
    PHINode* position = CreatePHI(getInt32Ty(), 2);
    CreateCondBr(CreateICmpSLT(position, end), body, done);
    SetInsertPoint(body);
    run(whole_, position);
    position->addIncoming(first_[axis_], before);
    position->addIncoming(plus(position, getInt32(step_)), body);
    disable_loop_transforms(*CreateBr(head));
    IRBuilder<>(done).CreateRetVoid();
  }

  void run(Function* item, Value* position) {
    SmallVector<Value*> arguments{kernel_.getArg(0)};
    for (unsigned axis = 0; axis < 3; ++axis)
      arguments.push_back(CreateZExt(axis == axis_ ? position : first_[axis], getInt64Ty(), "", /*IsNonNeg=*/true));
    arguments.push_back(flag_);
    calls_.push_back(CreateCall(item, arguments));
  }

  BasicBlock* new_block() { return BasicBlock::Create(getContext(), "", &kernel_); }
  Value* narrow(Value* value) { return CreateTrunc(value, getInt32Ty()); }
  Value* times(Value* a, Value* b) { return CreateMul(a, b, "", true, true); }
  Value* plus(Value* a, Value* b) { return CreateAdd(a, b, "", true, true); }
  Value* position_of(uint32_t copy) { return plus(first_[axis_], getInt32(copy * step_)); }

  Function& kernel_;
  Function* whole_;
  Function* early_exits_;
  Function* rest_;
  uint32_t copies_;
  unsigned axis_;
  uint32_t step_;
  std::array<Value*, 3> first_{getInt32(0), getInt32(0), getInt32(0)};
  Value* inside_ = getTrue(); ///< This says whether the thread is inside the range on the other axes.
  Value* size_;
  Value* flag_;
  SmallVector<CallInst*> calls_;
};

} // namespace

bool coarsen_threads(Job& job, const Grid& grid) {
  simplify(*job.module, nullptr); // This unrolls the loops over the dimensions of an id.
  job.lowered.items_per_thread = copies_of(*job.kernel);
  if (job.lowered.items_per_thread == 1) return false;
  ThreadCoarsener(job, grid, job.lowered.items_per_thread).emit();
  return true;
}

} // namespace candor::lower
