#include "compiler/lower/cpu/guards.hpp"
#include "compiler/lower/cpu/lanes_below.hpp"
#include "compiler/lower/cpu/loops.hpp"
#include "compiler/lower/cpu/symbols.hpp"
#include "compiler/lower/cpu/vectorize.hpp"
#include "compiler/lower/llvm_passes.hpp"
#include "compiler/lower/math.hpp"
#include "compiler/lower/shared_object.hpp"
#include "compiler/lower/steps.hpp"
#include "compiler/lower/targets.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <dlfcn.h>
#include <link.h>

namespace candor::lower {
namespace {

constexpr unsigned default_sub_group_size = 16;
constexpr StringLiteral tidy_up =
    "function(simplifycfg,instcombine<no-verify-fixpoint>,early-cse<memssa>,adce,simplifycfg)";

unsigned register_bits(const Job& job) {
  const std::string& level = job.request.target.processor;
  return level == "x86-64-v4" ? 512 : level == "x86-64-v3" ? 256 : 128;
}

void tune(Job& job) {
  for (Function& function : *job.module)
    if (!function.isDeclaration()) {
      function.addFnAttr("tune-cpu", job.request.target.portable ? "generic" : sys::getHostCPUName());
      function.addFnAttr("prefer-vector-width", "512"); // where there are such registers
    }
}

/// What generated code may call, as this machine's loader finds it.
const std::vector<std::string>& system_libraries() {
  static const std::vector<std::string> paths = [] {
    std::vector<std::string> found;
    for (const char* name : {"libmvec.so.1", "libm.so.6", "libc.so.6", "libgcc_s.so.1"}) {
      const link_map* map = nullptr;
      void* library = dlopen(name, RTLD_LAZY);
      if (library && dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0) found.emplace_back(map->l_name);
    }
    return found;
  }();
  return paths;
}

/// Lets the adapter keep a launch on one thread when sharing it out would cost more than it saves.
uint64_t estimate_cost(Function& item) {
  constexpr uint64_t call_cost = 30;
  if (has_loops(item)) return 0;
  uint64_t cost = item.getInstructionCount();
  for (const CallInst* call : all_of_type<CallInst>(item)) {
    if (call->hasFnAttr(Attribute::Cold)) continue;
    if (!call->getCalledFunction()->isDeclaration() || isa<MemIntrinsic>(call)) return 0;
    if (!call->getCalledFunction()->isIntrinsic()) cost += call_cost;
  }
  return cost;
}

/// The work-item function for `packing.width` lanes. Unless it is `required`, null where that would not pay.
Function* in_lanes(Job& job, Packing packing, bool required, const VectorMath& math) {
  prepare_for_lanes(*job.kernel);
  const LanePlan plan(*job.kernel, packing.shapes());
  if (!required && !gains_from_lanes(*job.kernel, plan)) return nullptr;
  return vectorize(*job.kernel, plan, packing.width, packing.partial, math);
}

/// Each register more is another chain of work to hide a loop's latency behind, as long as none has to be spilled.
/// The end of a row runs one work-item at a time, so short rows get short vectors.
unsigned range_width(Job& job) {
  const auto carried =
      count_if(all_of_type<PHINode>(*job.kernel), [](const PHINode* phi) { return !phi->getType()->isIntegerTy(64); });
  return job.request.variant.assumptions.large_range && (register_bits(job) == 512 || carried <= 3) ? 32 : 16;
}

/// LLVM vectorises the loop over the work-items only if it is innermost. With loops inside, that is our work. So it is
/// with branches and long rows: LLVM would run both sides with masks even where all lanes go one way.
void lower_range(Job& job, const VectorMath& math) {
  const bool loops = has_loops(*job.kernel);
  const bool independent = !loops && all_of_type<AllocaInst>(*job.kernel).empty();
  const bool can_stop = !job.lowered.checks.empty(); // LLVM gives up on a loop with such calls
  const bool branches = job.kernel->size() > 1 && job.request.variant.assumptions.large_range;
  const unsigned width = range_width(job);
  Function* lanes = (loops || can_stop || branches) && job.facts.kind == KernelKind::range
                        ? in_lanes(job, {.width = width}, false, math)
                        : nullptr;
  const Resumable item = make_resumable(*job.kernel);
  add_range_loops(job, item, lanes ? make_resumable(*lanes) : Resumable(), width, independent);
}

/// A sub-group may walk through many rows before the next one starts, in steps too long for the processor to follow.
/// So each asks for the cache line that comes after its own.
void prefetch_for_next_sub_group(Function& body) {
  constexpr uint64_t line = 64;
  for (LoadInst* load : all_of_type<LoadInst>(body)) {
    const uint64_t bytes = body.getDataLayout().getTypeStoreSize(load->getType());
    if (bytes < line || !isa<LoadInst>(getUnderlyingObject(load->getPointerOperand()))) continue; // of a capture
    IRBuilder<> builder(load);
    Value* next = builder.CreatePtrAdd(load->getPointerOperand(), builder.getInt64(bytes + line - 1));
    builder.CreateIntrinsic(
        Intrinsic::prefetch, {builder.getPtrTy()},
        {next, /*write=*/builder.getInt32(0), /*locality=*/builder.getInt32(3), /*data=*/builder.getInt32(1)});
  }
}

void lower_groups(Job& job, bool sub_groups, uint64_t scratch, const Machine& machine, const VectorMath& math) {
  Packing packing = pack_group(job, sub_groups ? std::optional(job.lowered.sub_group_size) : std::nullopt);
  const bool barriers = !calls_of(*job.module, "__candor_barrier").empty();
  Function* body =
      sub_groups || job.group_size_bound() > 1 ? in_lanes(job, packing, sub_groups || barriers, math) : nullptr;
  if (body) {
    job.kernel->eraseFromParent();
    run_passes(*job.module, tidy_up, machine.get());
    if (job.group_size_bound() > packing.width) prefetch_for_next_sub_group(*body);
  } else {
    expand_guards(*job.module);
    body = job.kernel;
    packing = {};
  }
  // The checks of checked mode count on the order in which the sub-groups run.
  const bool may_share = barriers && job.request.variant.checks == 0;
  add_group_loops(job, make_resumable(*body, may_share ? shapes_in_group() : SmallVector<Shape>()), packing,
                  job.local_variable_bytes + scratch * divideCeil(job.group_size_bound(), packing.width));
}

/// One thread runs a whole work-group, and by now its lanes take turns at each atomic. x86 would still lock the bus.
void drop_locks_within_groups(Module& module) {
  for (AtomicRMWInst* change : all_of_type<AtomicRMWInst>(module))
    if (change->getSyncScopeID() == SyncScope::SingleThread) lowerAtomicRMWInst(change);
  for (AtomicCmpXchgInst* swap : all_of_type<AtomicCmpXchgInst>(module))
    if (swap->getSyncScopeID() == SyncScope::SingleThread) lowerAtomicCmpXchgInst(swap);
}

} // namespace

std::string lower_for_cpu(Job& job) {
  Module& module = *job.module;
  const Machine machine("x86_64-unknown-linux-gnu", job.request.target.processor, job.request.target.features);
  const VectorMath math(register_bits(job));
  machine.adopt(module);
  tune(job);

  const bool sub_groups = sees_sub_groups(job);
  const uint64_t scratch = scratch_per_sub_group(job);
  const uint32_t required = job.facts.required_sub_group_size;
  job.lowered.static_local_bytes = job.local_variable_bytes;
  job.lowered.sub_group_size = required != 0 ? required : default_sub_group_size;
  make_item_function(job, job.lowered.sub_group_size);
  simplify(module, machine.get());
  math_to_calls(module);
  if (register_bits(job) >= 256) inline_elementary_functions(module);
  if (register_bits(job) < 512) divide_for_inverse_roots(module);
  avoid_imprecise_math(module);
  make_lgamma_reentrant(module);
  for (const AllocaInst* variable : all_of_type<AllocaInst>(*job.kernel))
    job.lowered.private_bytes += variable->getAllocationSize(module.getDataLayout()).value_or(TypeSize::getZero());
  job.lowered.cost = estimate_cost(*job.kernel);

  if (job.facts.kind == KernelKind::nd_range) {
    lower_groups(job, sub_groups, scratch, machine, math);
    drop_locks_within_groups(module);
  } else {
    lower_range(job, math);
  }
  expand_lanes_below(module);
  tune(job);
  math.offer_to_loops(module);
  run_passes(module, "always-inline,default<O3>", machine.get());
  math.use_widest_forms(module);
  name_for_tools(job);
  return link_shared_object(machine.object(module), system_libraries());
}

} // namespace candor::lower
