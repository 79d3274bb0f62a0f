#include "compiler/lower/passes/summaries.hpp"

#include "compiler/lower/analysis/certain_accesses.hpp"
#include "compiler/lower/analysis/footprints.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace candor::lower {
namespace {

/// Moves the reads of captured values and of ids out of all loops, so that LLVM can count the iterations.
void hoist_arguments(Job& job) {
  IRBuilder<> builder(job.kernel->getEntryBlock().getTerminator());
  for (Instruction* instruction : all_of_type<Instruction>(*job.kernel)) {
    if (instruction->getParent()->isEntryBlock()) continue;
    const auto* load = dyn_cast<LoadInst>(instruction);
    if (const std::optional<uint64_t> offset = load ? closure_offset_of(job, *load) : std::nullopt)
      replace(*instruction, load_at(builder, load->getType(), job.kernel->getArg(0), abi::closure_offset + *offset));
    else if (builtin_of(*instruction) && !instruction->mayHaveSideEffects() &&
             all_of(instruction->operand_values(), IsaPred<Constant>))
      instruction->moveBefore(builder.GetInsertPoint());
  }
  run_passes(*job.module, "function(early-cse)");
}

} // namespace

void summarize_accesses(Job& job) {
  const Variant& variant = job.request.variant;
  if (variant.checks != 0 || job.facts.captures.empty()) return;
  const auto summarize = [&](const Job& subject) {
    if (variant.assumptions.no_alias != 0) job.lowered.footprints = find_footprints(subject);
    // A launch has been examined by the time that it takes a variant with scalars.
    if (variant.scalars.empty()) job.lowered.access_model = find_certain_accesses(subject);
  };
  if (!has_loops(*job.kernel)) return summarize(job);

  // Ids and ranges stay in memory until the loops over their dimensions are unrolled. They are unrolled in a copy of
  // the module, so that each target can still unroll by its own costs.
  Job copy{.request = job.request,
           .target = job.target,
           .facts = job.facts,
           .module = CloneModule(*job.module),
           .leader_only = job.leader_only};
  copy.kernel = copy.module->getFunction(job.kernel->getName());
  if (!all_of_type<AllocaInst>(*copy.kernel).empty())
    run_passes(*copy.module,
               "function(loop-unroll<O2;full-unroll-max=3;no-partial;no-peeling;no-runtime;no-upperbound>,"
               "simplifycfg,sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)");
  hoist_arguments(copy);
  summarize(copy);
}

} // namespace candor::lower
