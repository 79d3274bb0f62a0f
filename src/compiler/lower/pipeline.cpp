#include "compiler/lower/pipeline.hpp"

#include "compiler/lower/checks/checked_mode.hpp"
#include "compiler/lower/passes/address_spaces.hpp"
#include "compiler/lower/passes/assumptions.hpp"
#include "compiler/lower/passes/atomics.hpp"
#include "compiler/lower/passes/computed_goto.hpp"
#include "compiler/lower/passes/contraction.hpp"
#include "compiler/lower/passes/device_variables.hpp"
#include "compiler/lower/passes/flatten.hpp"
#include "compiler/lower/passes/host_flags.hpp"
#include "compiler/lower/passes/launch_sizes.hpp"
#include "compiler/lower/passes/legality.hpp"
#include "compiler/lower/passes/load.hpp"
#include "compiler/lower/passes/local_variables.hpp"
#include "compiler/lower/passes/lockstep.hpp"
#include "compiler/lower/passes/long_double.hpp"
#include "compiler/lower/passes/math.hpp"
#include "compiler/lower/passes/matrices.hpp"
#include "compiler/lower/passes/outlining.hpp"
#include "compiler/lower/passes/polling.hpp"
#include "compiler/lower/passes/print_log.hpp"
#include "compiler/lower/passes/rounding.hpp"
#include "compiler/lower/passes/scalars.hpp"
#include "compiler/lower/passes/specialization_constants.hpp"
#include "compiler/lower/passes/strict_math.hpp"
#include "compiler/lower/passes/sub_groups.hpp"
#include "compiler/lower/passes/summaries.hpp"
#include "compiler/lower/passes/traps.hpp"
#include "compiler/lower/passes/waiting.hpp"
#include "compiler/lower/passes/work_item_loops.hpp"
#include "compiler/lower/targets/amdgcn/target.hpp"
#include "compiler/lower/targets/cpu/target.hpp"
#include "compiler/lower/targets/ptx/target.hpp"
#include "compiler/lower/targets/spirv/target.hpp"

#include <llvm/IR/DebugInfo.h>

namespace candor::lower {
namespace {

std::unique_ptr<TargetInfo> make_target(const candor::Target& target) {
  switch (target.family) {
  case TargetFamily::cpu: return make_cpu_target(target);
  case TargetFamily::ptx: return make_ptx_target(target);
  case TargetFamily::amdgcn: return make_amdgcn_target(target);
  case TargetFamily::spirv: return make_spirv_target();
  case TargetFamily::none: break;
  }
  throw Failure{Report(Code::build_failed, "the request names no target")};
}

/// Inlines the out-of-line functions, since only the kernel itself gets checks. It first fixes where they round, so
/// that a checked kernel has the same results as an unchecked one.
void inline_for_checks(Job& job) {
  decide_rounding(job);
  forget_out_of_line_functions(*job.module);
  flatten(job);
}

} // namespace

LoweredKernel lower_kernel(const LowerRequest& request, std::span<const std::string> images, LLVMContext& context) {
  const std::unique_ptr<TargetInfo> target = make_target(request.target);
  Job job{.request = request, .target = target.get()};
  load_kernel(job, context, images);
  Module& module = *job.module;

  // These passes need the functions as the source has them.
  declare_specialization_constants(job);
  relax_strict_math(module);
  mark_approximations(module);
  allow_contraction(module);
  strip_host_flags(job);
  choose_out_of_line_functions(job);
  choose_sub_groups(job);
  choose_matrix_unit(job);
  prepare_checks(job);
  mark_traps(module);
  remove_computed_gotos(module);

  // These make the kernel one function, of operations that the target can run.
  flatten(job);
  place_local_statics(job);
  add_implicit_arguments(job);
  narrow_long_double(job);
  math_to_intrinsics(module);
  distribute_work_item_loops(job);
  expand_atomics(job);
  expand_address_space_queries(job);
  check_legality(job);
  expand_matrix_instructions(job);
  target->expand_unsupported_operations(module);
  if (request.variant.checks != 0 && any_of(module, is_out_of_line)) inline_for_checks(job);
  make_polling_volatile(job);
  keep_lockstep_order(job);
  guard_waiting_loops(job);
  add_checks(job);
  decide_rounding(job);

  // These use what the variant knows about the launch, and expand the built-ins that are the same on all targets.
  define_specialization_constants(job);
  summarize_accesses(job);
  use_assumptions(job);
  specialize_scalars(job);
  place_local_variables(job);
  expand_print_log(job);
  expand_trap_reports(job);
  expand_launch_sizes(job);
  expand_alignment_tests(job);
  check_remaining_builtins(job);

  if (!request.keeps_lines && (!target->keeps_line_tables() || !job.facts.debug)) StripDebugInfo(module);
  std::string binary = target->generate_code(job);
  return {std::move(job.lowered), std::move(binary)};
}

} // namespace candor::lower
