#include "compiler/lower/passes/matrices.hpp"

#include "compiler/lower/analysis/evolution.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"
#include "format/launch_abi.hpp"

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
  for (CallInst* call : calls_of(module, Builtin::matrix_transpose))
    if (!unit || !unit->has_loads()) replace(*call, PoisonValue::get(call->getType()));
  if (!unit) answer(Builtin::is_aligned, [](const CallInst&) { return false; });
}

void expand_matrix_instructions(Job& job) {
  Module& module = *job.module;
  const auto is_unused = [&](Builtin builtin) { return calls_of(module, builtin).empty(); };
  if (all_of(std::array{Builtin::matrix_multiply, Builtin::matrix_load, Builtin::matrix_transpose}, is_unused)) return;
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
  for (CallInst* call : calls_of(module, Builtin::matrix_transpose)) {
    IRBuilder<> builder(call);
    replace(*call, unit.transpose(builder, call->getArgOperand(0)));
  }
  run_passes(module, "function(sroa)");
}

void expand_alignment_tests(Job& job) {
  Module& module = *job.module;
  if (calls_of(module, Builtin::is_aligned).empty()) return;
  for (const Builtin memory : {Builtin::local_memory, Builtin::group_scratch})
    for (CallInst* call : calls_of(module, memory))
      call->addRetAttr(Attribute::getWithAlignment(module.getContext(), Align(abi::local_alignment)));

  // Unlike LLVM's known bits, scalar evolution follows an address through any number of steps.
  Evolution evolution(*job.kernel);
  ScalarEvolution& scalars = evolution.scalars;
  SmallVector<std::pair<CallInst*, Value*>> answers;
  for (CallInst* test : calls_of(module, Builtin::is_aligned)) {
    IRBuilder<> builder(test);
    const unsigned bits = Log2_64(literal_argument(*test, 2));
    Value* rest = builder.getInt64(0);
    for (Value* part : {test->getArgOperand(0), test->getArgOperand(1)})
      if (scalars.getMinTrailingZeros(scalars.getSCEV(part)) < bits)
        rest = builder.CreateOr(builder.CreateBitOrPointerCast(part, builder.getInt64Ty()), rest);
    answers.emplace_back(test, builder.CreateIsNull(builder.CreateAnd(rest, maskTrailingOnes<uint64_t>(bits))));
  }
  for (const auto& [test, answer] : answers) replace(*test, answer);
}

} // namespace candor::lower
