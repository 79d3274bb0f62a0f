#include "compiler/lower/gpu/grid.hpp"

#include "compiler/lower/geometry.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace candor::lower {
namespace {

using Ids = std::array<Value*, 3>;

void replace_ids(Job& job, StringRef builtin, const Ids& ids) {
  for (CallInst* call : calls_of(*job.module, builtin)) replace(*call, ids.at(literal_argument(*call, 0)));
}

/// Splits off the kernel's variables into a new first block that has no terminator yet. Returns the rest.
BasicBlock* open_prologue(Function& kernel, IRBuilder<>& builder) {
  BasicBlock* body = &kernel.getEntryBlock();
  builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "prologue", &kernel, body));
  for (AllocaInst* variable : all_of_type<AllocaInst>(kernel))
    variable->moveBefore(*builder.GetInsertBlock(), builder.GetInsertPoint());
  return body;
}

/// The launch is one row of blocks, and strides through the linear ids.
void stride_through_range(Job& job, IRBuilder<>& builder, BasicBlock* body, Value* first) {
  const Geometry geometry(job, builder, job.kernel->getArg(0));
  LLVMContext& context = builder.getContext();
  const Ids size{geometry.global_size(0), geometry.global_size(1), geometry.global_size(2)};
  Value* total = builder.CreateMul(builder.CreateMul(size[0], size[1]), size[2]);
  Value* stride = builder.CreateMul(geometry.group_count(0), geometry.local_size(0));

  BasicBlock* prologue = builder.GetInsertBlock();
  BasicBlock* head = BasicBlock::Create(context, "head", job.kernel);
  BasicBlock* next = BasicBlock::Create(context, "next", job.kernel);
  BasicBlock* done = BasicBlock::Create(context, "done", job.kernel);
  for (ReturnInst* end : all_of_type<ReturnInst>(*job.kernel)) ReplaceInstWithInst(end, BranchInst::Create(next));
  builder.CreateBr(head);

  builder.SetInsertPoint(head);
  PHINode* linear = builder.CreatePHI(builder.getInt64Ty(), 2);
  replace_ids(job, "__candor_global_id", geometry.split(linear, size[0], size[1]));
  builder.CreateCondBr(builder.CreateICmpULT(linear, total), body, done);

  builder.SetInsertPoint(next);
  linear->addIncoming(first, prologue);
  linear->addIncoming(builder.CreateAdd(linear, stride), next);
  builder.CreateBr(head);
  IRBuilder<>(done).CreateRetVoid();
}

/// A short kernel waits for memory, and has too few loads in flight to use all of its bandwidth.
uint32_t items_per_thread(Job& job) {
  constexpr unsigned longest = 400; // instructions, of all copies
  const auto is_plain = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return !isa<AllocaInst>(instruction) && !instruction.isAtomic() &&
           (!call || call->getCalledFunction()->isDeclaration());
  };
  if (!job.request.variant.habits.many || has_loops(*job.kernel) || !all_of(instructions(*job.kernel), is_plain))
    return 1;
  return std::clamp(bit_floor(longest / job.kernel->getInstructionCount()), 1U, abi::most_items_per_thread);
}

/// Each thread runs copies of the kernel one after another. Where all of its work-items are in the range, nothing
/// stands between the copies, so their loads can go first.
void run_several(Job& job, const Grid& grid) {
  Module& module = *job.module;
  IRBuilder<> builder(module.getContext());
  ValueToValueMapTy unused;
  Function* item = CloneFunction(job.kernel, unused);
  item = extend(*item, builder.getVoidTy(), SmallVector<Type*, 3>(3, builder.getInt64Ty()));
  item->removeParamAttr(0, Attribute::NoAlias);
  job.kernel->deleteBody();
  for (CallInst* call : calls_of(module, "__candor_global_id"))
    replace(*call, item->getArg(1 + literal_argument(*call, 0)));

  const auto new_block = [&] { return BasicBlock::Create(module.getContext(), "", job.kernel); };
  const auto narrow = [&](Value* value) { return builder.CreateTrunc(value, builder.getInt32Ty()); };
  const auto times = [&](Value* a, uint32_t b) { return builder.CreateMul(a, builder.getInt32(b), "", true, true); };
  const auto plus = [&](Value* a, Value* b) { return builder.CreateAdd(a, b, "", true, true); };
  builder.SetInsertPoint(new_block());
  const Geometry geometry(job, builder, job.kernel->getArg(0));
  const uint32_t count = job.lowered.items_per_thread;
  const unsigned along = abi::thread_axis(job.facts.dimensions);
  const uint32_t step = along == 0 ? abi::range_block : 1;

  Ids first{builder.getInt32(0), builder.getInt32(0), builder.getInt32(0)};
  Value* others_inside = builder.getTrue();
  for (unsigned axis = 0; axis < job.facts.dimensions; ++axis) {
    Value* block = narrow(grid.block_id(builder, axis));
    Value* thread = narrow(grid.thread_id(builder, axis));
    if (job.facts.dimensions == 1) {
      first[axis] = plus(times(block, count * step), thread);
      continue;
    }
    Value* id = plus(builder.CreateMul(block, narrow(geometry.local_size(axis)), "", true, true), thread);
    first[axis] = axis == along ? times(id, count) : id;
    if (axis != along)
      others_inside = builder.CreateAnd(builder.CreateICmpSLT(id, narrow(geometry.global_size(axis))), others_inside);
  }
  Value* size = narrow(geometry.global_size(along));
  SmallVector<CallInst*> calls;
  const auto run_at = [&](Value* position) {
    SmallVector<Value*> arguments{job.kernel->getArg(0)};
    for (unsigned axis = 0; axis < 3; ++axis)
      arguments.push_back(builder.CreateZExt(axis == along ? position : first[axis], builder.getInt64Ty(), "", true));
    calls.push_back(builder.CreateCall(item, arguments));
  };
  const auto position_of = [&](uint32_t copy) { return plus(first[along], builder.getInt32(copy * step)); };

  BasicBlock* all = new_block();
  BasicBlock* some = new_block();
  BasicBlock* one = new_block();
  BasicBlock* done = new_block();
  BasicBlock* prologue = builder.GetInsertBlock();
  builder.CreateCondBr(builder.CreateAnd(others_inside, builder.CreateICmpSLT(position_of(count - 1), size)), all,
                       some);
  builder.SetInsertPoint(all);
  for (uint32_t copy = 0; copy < count; ++copy) run_at(position_of(copy));
  builder.CreateRetVoid();

  builder.SetInsertPoint(some);
  PHINode* position = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.CreateCondBr(builder.CreateAnd(others_inside, builder.CreateICmpSLT(position, size)), one, done);
  builder.SetInsertPoint(one);
  run_at(position);
  position->addIncoming(first[along], prologue);
  position->addIncoming(plus(position, builder.getInt32(step)), one);
  keep_as_written(*builder.CreateBr(some));
  IRBuilder<>(done).CreateRetVoid();

  for (CallInst* call : calls) {
    InlineFunctionInfo info;
    InlineFunction(*call, info);
  }
  item->eraseFromParent();
}

} // namespace

void map_to_grid(Job& job, const Grid& grid) {
  if (job.facts.kind == KernelKind::single_task) return;
  job.lowered.items_per_thread = items_per_thread(job);
  if (job.lowered.items_per_thread > 1) return run_several(job, grid);
  IRBuilder<> builder(job.module->getContext());
  BasicBlock* body = open_prologue(*job.kernel, builder);
  const Geometry geometry(job, builder, job.kernel->getArg(0));
  const bool is_range = job.facts.kind == KernelKind::range;
  const bool wide = job.request.variant.wide;
  const auto widen = [&](Value* id) { return builder.CreateZExt(id, builder.getInt64Ty(), "", /*IsNonNeg=*/true); };

  Ids local{};
  Ids group{};
  Ids global{};
  Value* inside = builder.getTrue();
  for (unsigned axis = 0; axis < job.facts.dimensions; ++axis) {
    Value* thread = grid.thread_id(builder, axis);
    Type* index = wide ? builder.getInt64Ty() : thread->getType();
    thread = builder.CreateZExt(thread, index);
    Value* block = builder.CreateZExt(grid.block_id(builder, axis), index);
    // Block sizes of ranges are powers of two, so even the threads past the end have ids of at most INT_MAX.
    Value* start = builder.CreateMul(block, builder.CreateTrunc(geometry.local_size(axis), index), "", true, true);
    Value* id = grid.global_id(builder, axis);
    if (!id) id = builder.CreateAdd(start, thread, "", true, true);
    inside =
        builder.CreateAnd(builder.CreateICmpSLT(id, builder.CreateTrunc(geometry.global_size(axis), index)), inside);
    local[axis] = widen(thread);
    group[axis] = widen(block);
    global[axis] = widen(id);
  }
  if (is_range && wide) return stride_through_range(job, builder, body, global[0]);

  replace_ids(job, "__candor_global_id", global);
  replace_ids(job, "__candor_local_id", local);
  replace_ids(job, "__candor_group_id", group);
  BasicBlock* done = BasicBlock::Create(builder.getContext(), "done", job.kernel);
  IRBuilder<>(done).CreateRetVoid();
  builder.CreateCondBr(is_range ? inside : builder.getTrue(), body, done);
}

} // namespace candor::lower
