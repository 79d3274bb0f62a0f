#include "compiler/lower/passes/matrices.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"

namespace candor::lower {
namespace {

detail::matrix_operands operands_of(const CallInst& call) {
  return static_cast<detail::matrix_operands>(literal_argument(call, 0));
}

/// Returns whether each sub-group is a whole warp, as far as the variant says. A matrix instruction needs all lanes.
bool may_fill_warps(const Job& job, unsigned warp) {
  const uint32_t required = job.facts.required_sub_group_size;
  return job.facts.kind == KernelKind::nd_range && calls_of(*job.module, Builtin::enter_work_group).empty() &&
         (required == 0 || required == warp) && job.group_size_bound() % warp == 0;
}

} // namespace

void choose_matrix_unit(Job& job) {
  Module& module = *job.module;
  const MatrixUnit* unit = job.target->matrix_unit();
  if (unit && !may_fill_warps(job, unit->warp_size())) unit = nullptr;
  const auto answer = [&](Builtin builtin, function_ref<uint64_t(const CallInst&)> value) {
    for (CallInst* call : calls_of(module, builtin)) replace(*call, ConstantInt::get(call->getType(), value(*call)));
  };
  answer(Builtin::matrix_unit, [&](const CallInst& call) {
    return static_cast<uint64_t>(unit && unit->multiplies(operands_of(call)) ? unit->kind()
                                                                             : detail::matrix_unit::none);
  });
  // Checked mode sees only ordinary loads.
  answer(Builtin::has_matrix_loads,
         [&](const CallInst&) { return unit && unit->has_loads() && job.request.variant.checks == 0; });
  answer(Builtin::has_whole_warps, [&](const CallInst&) { return job.request.variant.local[0] != 0; });

  // The other calls cannot be reached, but the checks of legality come before that is found out.
  for (CallInst* call : calls_of(module, Builtin::matrix_multiply))
    if (!unit || !unit->multiplies(operands_of(*call))) call->eraseFromParent();
  for (CallInst* call : calls_of(module, Builtin::matrix_load))
    if (!unit || !unit->has_loads()) call->eraseFromParent();
}

void expand_matrix_instructions(Job& job) {
  Module& module = *job.module;
  if (calls_of(module, Builtin::matrix_multiply).empty() && calls_of(module, Builtin::matrix_load).empty()) return;
  const MatrixUnit& unit = *job.target->matrix_unit();
  run_passes(module, "function(sccp,instcombine<no-verify-fixpoint>,simplifycfg)");
  for (CallInst* call : calls_of(module, Builtin::matrix_multiply)) {
    IRBuilder<> builder(call);
    unit.multiply(builder, operands_of(*call), call->getArgOperand(1), call->getArgOperand(2), call->getArgOperand(3));
    call->eraseFromParent();
  }
  for (CallInst* call : calls_of(module, Builtin::matrix_load)) {
    IRBuilder<> builder(call);
    unit.load(builder, call->getArgOperand(0), call->getArgOperand(1), literal_argument(*call, 2),
              literal_argument(*call, 3) != 0);
    call->eraseFromParent();
  }
  run_passes(module, "function(sroa)");
}

} // namespace candor::lower
