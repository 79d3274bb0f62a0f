#include "compiler/lower/targets/cpu/rows.hpp"

#include "compiler/lower/analysis/evolution.hpp"

#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace candor::lower {
namespace {

bool is_row_element(const Type& type) {
  return (type.isIntegerTy() || type.isFloatingPointTy()) && is_contained({32U, 64U}, type.getScalarSizeInBits());
}

int64_t bytes_loaded(const LoadInst& load) { return load.getType()->getScalarSizeInBits() / 8; }

/// Returns the load that an instruction is, if that would be a gather of elements that fit a row.
LoadInst* as_gather(Instruction& instruction, const LanePlan& plan) {
  auto* load = dyn_cast<LoadInst>(&instruction);
  if (!load || !load->isSimple() || !is_row_element(*load->getType())) return nullptr;
  const Shape address = plan.shape(load->getPointerOperand());
  return address.is_uniform() || (address.is_strided() && address.stride == bytes_loaded(*load)) ? nullptr : load;
}

bool walks_along_row(const Loop& loop, const LanePlan& plan, ScalarEvolution& evolution) {
  constexpr size_t max_instructions = 60;
  BasicBlock& body = *loop.getHeader();
  if (loop.getNumBlocks() != 1 || body.size() > max_instructions || plan.diverges(plan.loop_of(&body)) ||
      any_of(body, std::mem_fn(&Instruction::mayHaveSideEffects)))
    return false;
  return any_of(body, [&](Instruction& instruction) {
    LoadInst* load = as_gather(instruction, plan);
    const auto* address = load ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(load->getPointerOperand())) : nullptr;
    const auto* step = address ? dyn_cast<SCEVConstant>(address->getStepRecurrence(evolution)) : nullptr;
    return step && address->getLoop() == &loop && step->getAPInt() == bytes_loaded(*load);
  });
}

/// Returns the loads that continue `loads[0]` to a whole row, in the order of their addresses, or nothing.
SmallVector<LoadInst*, 4> row_from_first(ArrayRef<LoadInst*> loads, ScalarEvolution& evolution) {
  constexpr size_t max_distance = 32;
  LoadInst* first = loads[0];
  const int64_t size = bytes_loaded(*first);
  SmallVector<LoadInst*, 4> row(row_bytes / size);
  for (LoadInst* load : loads.take_front(max_distance)) {
    if (!load || load->getType() != first->getType()) continue;
    const std::optional<APInt> offset = evolution.computeConstantDifference(
        evolution.getSCEV(load->getPointerOperand()), evolution.getSCEV(first->getPointerOperand()));
    if (offset && offset->ult(row_bytes) && offset->getZExtValue() % size == 0)
      row[offset->getZExtValue() / size] = load;
  }
  return is_contained(row, nullptr) ? SmallVector<LoadInst*, 4>() : row;
}

/// Adds the rows among loads that have no side effect between them.
void find_rows(MutableArrayRef<LoadInst*> loads, ScalarEvolution& evolution,
               SmallVector<SmallVector<LoadInst*, 4>>& rows) {
  for (; !loads.empty(); loads = loads.drop_front()) {
    if (!loads[0]) continue;
    const SmallVector<LoadInst*, 4> row = row_from_first(loads, evolution);
    if (row.empty() || row[0] != loads[0]) continue;
    for (LoadInst* taken : row) *find(loads, taken) = nullptr;
    rows.push_back(row);
  }
}

} // namespace

bool is_row(const Type& type) {
  return type.isVectorTy() && type.getPrimitiveSizeInBits() == 8 * row_bytes && is_row_element(*type.getScalarType());
}

bool unroll_walks_along_rows(Function& item, ArrayRef<Shape> parameters) {
  if (!has_loops(item)) return false;
  bool has_unrolled = false;
  {
    Evolution evolution(item);
    SmallVector<Loop*> walks = evolution.loops.getLoopsInPreorder();
    const LanePlan plan(item, parameters);
    erase_if(walks, [&](const Loop* loop) { return !walks_along_row(*loop, plan, evolution.scalars); });
    const TargetTransformInfo costs(item.getDataLayout());
    OptimizationRemarkEmitter remarks(&item);
    for (Loop* loop : walks)
      has_unrolled |= UnrollLoop(loop, {.Count = 4, .Runtime = true, .AllowExpensiveTripCount = true}, &evolution.loops,
                                 &evolution.scalars, &evolution.dominators, &evolution.assumptions, &costs, &remarks,
                                 /*PreserveLCSSA=*/true) != LoopUnrollResult::Unmodified;
  }
  if (has_unrolled) prepare_for_vectorizing(*item.getParent());
  return has_unrolled;
}

void combine_loads_into_rows(Function& item, ArrayRef<Shape> parameters) {
  SmallVector<SmallVector<LoadInst*, 4>> rows;
  {
    Evolution evolution(item);
    const LanePlan plan(item, parameters);
    SmallVector<LoadInst*> loads;
    for (Instruction& instruction : instructions(item)) {
      if (LoadInst* load = as_gather(instruction, plan)) loads.push_back(load);
      if (!instruction.isTerminator() && !instruction.mayHaveSideEffects()) continue;
      find_rows(loads, evolution.scalars, rows);
      loads.clear();
    }
  }
  for (const SmallVector<LoadInst*, 4>& row : rows) {
    IRBuilder<> builder(row[0]);
    Value* whole = builder.CreateAlignedLoad(FixedVectorType::get(row[0]->getType(), row.size()),
                                             row[0]->getPointerOperand(), row[0]->getAlign());
    for (const auto& [index, load] : enumerate(row))
      replace(*load, IRBuilder<>(load).CreateExtractElement(whole, index));
  }
}

} // namespace candor::lower
