#include "compiler/lower/targets/gpu/grid.hpp"

#include "compiler/lower/ir/geometry.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

using Ids = std::array<Value*, 3>;

void replace_ids(Job& job, Builtin builtin, const Ids& ids) {
  for (CallInst* call : calls_of(*job.module, builtin)) replace(*call, ids.at(literal_argument(*call, 0)));
}

/// Moves the kernel's variables into a new first block, which has no terminator yet. Returns the old first block.
BasicBlock* open_prologue(Function& kernel, IRBuilder<>& builder) {
  BasicBlock* body = &kernel.getEntryBlock();
  builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "prologue", &kernel, body));
  for (AllocaInst* variable : all_of_type<AllocaInst>(kernel))
    variable->moveBefore(*builder.GetInsertBlock(), builder.GetInsertPoint());
  return body;
}

/// Emits a grid-stride loop. The launch is one row of blocks, and each thread steps through the linear ids.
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
  replace_ids(job, Builtin::global_id, geometry.split(linear, size[0], size[1]));
  builder.CreateCondBr(builder.CreateICmpULT(linear, total), body, done);

  builder.SetInsertPoint(next);
  linear->addIncoming(first, prologue);
  linear->addIncoming(builder.CreateAdd(linear, stride), next);
  builder.CreateBr(head);
  IRBuilder<>(done).CreateRetVoid();
}

} // namespace

void map_to_grid(Job& job, const Grid& grid) {
  if (job.facts.kind == KernelKind::single_task) return;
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

  replace_ids(job, Builtin::global_id, global);
  replace_ids(job, Builtin::local_id, local);
  replace_ids(job, Builtin::group_id, group);
  BasicBlock* done = BasicBlock::Create(builder.getContext(), "done", job.kernel);
  IRBuilder<>(done).CreateRetVoid();
  builder.CreateCondBr(is_range ? inside : builder.getTrue(), body, done);
}

} // namespace candor::lower
