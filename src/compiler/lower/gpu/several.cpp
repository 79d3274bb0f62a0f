// A short kernel waits for memory, and has too few loads in flight to use all of its bandwidth. So each thread runs
// several copies of it. Where all of its work-items have work, nothing stands between the copies, and their loads can
// go first.
#include "compiler/lower/geometry.hpp"
#include "compiler/lower/gpu/grid.hpp"
#include "compiler/lower/llvm_passes.hpp"
#include "format/launch_abi.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace candor::lower {
namespace {

uint32_t copies_of(Function& kernel) {
  constexpr unsigned longest = 400; // instructions, of all copies
  const auto is_plain = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return !isa<AllocaInst>(instruction) && !instruction.isAtomic() &&
           (!call || call->getCalledFunction()->isDeclaration());
  };
  if (has_loops(kernel) || !all_of(instructions(kernel), is_plain)) return 1;
  return std::clamp(bit_floor(longest / kernel.getInstructionCount()), 1U, abi::most_items_per_thread);
}

/// A copy of the kernel that takes a work-item's three ids, and the address of a flag.
Function* item_function(Function& kernel) {
  ValueToValueMapTy unused;
  Type* id = Type::getInt64Ty(kernel.getContext());
  Function* item =
      extend(*CloneFunction(&kernel, unused), kernel.getReturnType(), {id, id, id, kernel.getArg(0)->getType()});
  item->removeParamAttr(0, Attribute::NoAlias);
  for (CallInst* call : all_of_type<CallInst>(*item))
    if (callee_of(*call) == "__candor_global_id") replace(*call, item->getArg(1 + literal_argument(*call, 0)));
  return item;
}

/// Calls `use(branch, side)` for each test of ids and arguments by which a work-item may return before it does
/// anything, as in `if (i >= n) return`. `side` is the one that goes on. Returns the block after the last.
BasicBlock* for_each_guard(Function& item, function_ref<void(BranchInst&, unsigned)> use) {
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

/// Sets the flag if the work-item gets past the guards.
Function* guards_alone(Function& kernel) {
  Function* item = item_function(kernel);
  BasicBlock* rest = for_each_guard(*item, [](BranchInst&, unsigned) {});
  Instruction* first = &*rest->getFirstNonPHIIt();
  changeToUnreachable(first);
  rest->getTerminator()->eraseFromParent();
  IRBuilder<> builder(rest);
  builder.CreateStore(builder.getTrue(), item->getArg(4));
  builder.CreateRetVoid();
  removeUnreachableBlocks(*item);
  return item;
}

Function* without_guards(Function& kernel) {
  Function* item = item_function(kernel);
  for_each_guard(*item, [](BranchInst& branch, unsigned side) {
    branch.setCondition(ConstantInt::getBool(branch.getContext(), side == 0));
  });
  return item;
}

class Thread : IRBuilder<> {
public:
  Thread(Job& job, const Grid& grid, uint32_t copies)
      : IRBuilder(job.module->getContext()), kernel_(*job.kernel), whole_(item_function(kernel_)),
        guards_(guards_alone(kernel_)), rest_(without_guards(kernel_)), copies_(copies),
        along_(abi::thread_axis(job.facts.dimensions)), step_(along_ == 0 ? abi::range_block : 1) {
    kernel_.deleteBody();
    SetInsertPoint(new_block());
    flag_ = CreateAlloca(getInt1Ty());
    const Geometry geometry(job, *this, kernel_.getArg(0));
    size_ = narrow(geometry.global_size(along_));
    for (unsigned axis = 0; axis < job.facts.dimensions; ++axis) {
      Value* length = along_ == 0 ? getInt32(copies * step_) : narrow(geometry.local_size(axis));
      Value* id = plus(times(narrow(grid.block_id(*this, axis)), length), narrow(grid.thread_id(*this, axis)));
      first_[axis] = axis == along_ && along_ != 0 ? times(id, getInt32(copies)) : id;
      if (axis != along_) inside_ = CreateAnd(CreateICmpSLT(id, narrow(geometry.global_size(axis))), inside_);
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
      run(guards_, position_of(copy));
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
    for (Function* item : {whole_, guards_, rest_}) item->eraseFromParent();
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
    position->addIncoming(first_[along_], before);
    position->addIncoming(plus(position, getInt32(step_)), body);
    keep_as_written(*CreateBr(head));
    IRBuilder<>(done).CreateRetVoid();
  }

  void run(Function* item, Value* position) {
    SmallVector<Value*> arguments{kernel_.getArg(0)};
    for (unsigned axis = 0; axis < 3; ++axis)
      arguments.push_back(CreateZExt(axis == along_ ? position : first_[axis], getInt64Ty(), "", /*IsNonNeg=*/true));
    arguments.push_back(flag_);
    calls_.push_back(CreateCall(item, arguments));
  }

  BasicBlock* new_block() { return BasicBlock::Create(getContext(), "", &kernel_); }
  Value* narrow(Value* value) { return CreateTrunc(value, getInt32Ty()); }
  Value* times(Value* a, Value* b) { return CreateMul(a, b, "", true, true); }
  Value* plus(Value* a, Value* b) { return CreateAdd(a, b, "", true, true); }
  Value* position_of(uint32_t copy) { return plus(first_[along_], getInt32(copy * step_)); }

  Function& kernel_;
  Function* whole_;
  Function* guards_;
  Function* rest_;
  uint32_t copies_;
  unsigned along_;
  uint32_t step_;
  std::array<Value*, 3> first_{getInt32(0), getInt32(0), getInt32(0)};
  Value* inside_ = getTrue(); ///< on the other axes
  Value* size_;
  Value* flag_;
  SmallVector<CallInst*> calls_;
};

} // namespace

bool give_threads_several_items(Job& job, const Grid& grid) {
  simplify(*job.module, nullptr); // unrolls the loops over an id's dimensions
  job.lowered.items_per_thread = copies_of(*job.kernel);
  if (job.lowered.items_per_thread == 1) return false;
  Thread(job, grid, job.lowered.items_per_thread).emit();
  return true;
}

} // namespace candor::lower
