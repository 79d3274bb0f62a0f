#include "compiler/lower/checks/checker.hpp"
#include "compiler/lower/cpu/lane_plan.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace candor::lower {

bool all_reach_each_barrier(const Job& job) {
  const std::unique_ptr<Module> copy = CloneModule(*job.module);
  Function& kernel = *copy->getFunction(job.kernel->getName());
  // The plan takes a volatile load for a value that differs. So it is with ids, and with memory, which may be raced
  // for.
  for (Instruction* instruction : all_of_type<Instruction>(kernel)) {
    if (auto* load = dyn_cast<LoadInst>(instruction))
      load->setVolatile(getUnderlyingObject(load->getPointerOperand()) != kernel.getArg(0));
    if (is_contained({"__candor_global_id", "__candor_local_id", "__candor_sub_group_id", "__candor_sub_group_lane",
                      "__candor_ballot"},
                     callee_of(*instruction)))
      replace(*instruction,
              IRBuilder<>(instruction).CreateLoad(instruction->getType(), kernel.getArg(0), /*isVolatile=*/true));
  }
  prepare_for_plan(kernel);
  const LanePlan plan(kernel, Shape{Shape::uniform});
  return all_of(calls_of(*copy, "__candor_barrier"), [&](const CallInst* barrier) {
    return barrier->getFunction() == &kernel && plan.is_converged(barrier->getParent());
  });
}

} // namespace candor::lower
