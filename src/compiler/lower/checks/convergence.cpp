#include "compiler/lower/checks/convergence.hpp"

#include "compiler/lower/analysis/lane_plan.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace candor::lower {

bool all_reach_each_barrier(const Job& job) {
  const std::unique_ptr<Module> copy = CloneModule(*job.module);
  Function& kernel = *copy->getFunction(job.kernel->getName());
  // The analysis treats a volatile load as varying. So each source of differences becomes one: the built-ins that
  // differ between work-items, and loads from memory, which may be subject to races.
  for (Instruction* instruction : all_of_type<Instruction>(kernel)) {
    if (auto* load = dyn_cast<LoadInst>(instruction))
      load->setVolatile(getUnderlyingObject(load->getPointerOperand()) != kernel.getArg(0));
    if (const BuiltinInfo* builtin = builtin_info_of(*instruction); builtin && builtin->has(BuiltinInfo::divergent))
      replace(*instruction,
              IRBuilder<>(instruction).CreateLoad(instruction->getType(), kernel.getArg(0), /*isVolatile=*/true));
  }
  prepare_for_plan(*copy);
  const LanePlan plan(kernel, Shape{Shape::uniform});
  return all_of(calls_of(*copy, Builtin::barrier), [&](const CallInst* barrier) {
    return barrier->getFunction() == &kernel && plan.is_converged(barrier->getParent());
  });
}

} // namespace candor::lower
