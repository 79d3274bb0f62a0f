#include "compiler/lower/targets/cpu/target.hpp"

#include "compiler/lower/checks/guards.hpp"
#include "compiler/lower/ir/geometry.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/ir/shared_object.hpp"
#include "compiler/lower/passes/bfloat.hpp"
#include "compiler/lower/passes/math.hpp"
#include "compiler/lower/passes/math_libraries.hpp"
#include "compiler/lower/passes/outlining.hpp"
#include "compiler/lower/targets/cpu/division.hpp"
#include "compiler/lower/targets/cpu/lanes_below.hpp"
#include "compiler/lower/targets/cpu/loops.hpp"
#include "compiler/lower/targets/cpu/masked_accesses.hpp"
#include "compiler/lower/targets/cpu/partial_groups.hpp"
#include "compiler/lower/targets/cpu/rows.hpp"
#include "compiler/lower/targets/cpu/symbols.hpp"
#include "compiler/lower/targets/cpu/vectorize.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <dlfcn.h>
#include <link.h>

namespace candor::lower {
namespace {

constexpr unsigned default_sub_group_size = 16;

/// Math functions are inlined up to this many instructions. Each becomes several in vectors, and slows lowering down.
constexpr unsigned max_inlined_math = 1500;
constexpr StringLiteral cleanup_passes =
    "function(simplifycfg,instcombine<no-verify-fixpoint>,early-cse<memssa>,adce,simplifycfg)";

unsigned register_bits(const candor::Target& target) {
  if (target.processor == "x86-64-v4") return 512;
  return target.processor == "x86-64-v3" ? 256 : 128;
}

void tune(Job& job) {
  for (Function& function : *job.module)
    if (!function.isDeclaration()) {
      function.addFnAttr("tune-cpu", job.request.target.portable ? "generic" : sys::getHostCPUName());
      // This has no effect on a processor with narrower registers.
      function.addFnAttr("prefer-vector-width", "512");
    }
}

/// Returns the paths of the libraries that generated code may call, as this machine's loader finds them.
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

/// Estimates the instructions of one work-item, or returns 0 if they have no bound. With it, the adapter keeps a launch
/// on one thread if sharing it out would cost more than it saves.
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

/// Returns the item function vectorised for `packing.width` lanes. Unless that is `required`, it returns null if scalar
/// code is likely to be faster. It may narrow the vectors of a range.
Function* vectorize_item(Job& job, Packing& packing, bool required, const VectorMath& math) {
  // Rows are often a multiple of 4 KiB apart, and the first cache then holds only this many at once.
  constexpr unsigned max_rows = 8;
  prepare_for_vectorizing(*job.module);
  if (unroll_walks_along_rows(*job.kernel, packing.shapes()) && job.facts.kind == KernelKind::range)
    packing.width = max_rows;
  combine_loads_into_rows(*job.kernel, packing.shapes());
  const LanePlan plan(*job.kernel, packing.shapes());
  Callees callees;
  if (!required && (job.waits || !gains_from_vectorizing(*job.kernel, plan, callees))) return nullptr;
  return vectorize(*job.kernel, plan, packing.width, packing.partial, math, callees);
}

/// Chooses the vector width of a range kernel. Each further register is another chain of work that hides a loop's
/// latency, as long as no register is spilled. The end of a row runs one work-item at a time, so short rows get short
/// vectors.
unsigned range_width(Job& job) {
  unsigned carried = 0; // A 64-bit integer is mostly a uniform index.
  for (const PHINode* phi : all_of_type<PHINode>(*job.kernel))
    carried += phi->getType()->isIntegerTy(64) ? 0 : phi->getType()->isDoubleTy() ? 2 : 1;
  return job.request.variant.assumptions.large_range && (register_bits(job.request.target) == 512 || carried <= 3) ? 32
                                                                                                                   : 16;
}

/// Lowers a range kernel or a single task. LLVM vectorises the loop over the work-items only if that loop is innermost,
/// so a kernel with loops or calls goes through Candor's vectoriser. So does a kernel with branches and long rows,
/// since LLVM would run both sides under masks even where all lanes take one side. And so does a kernel with clamped
/// indices, for which LLVM would use gathers everywhere, and not only at the edges.
void lower_range(Job& job, const VectorMath& math) {
  const bool loops = has_loops(*job.kernel) || any_of(*job.module, is_out_of_line);
  const bool independent = !loops && all_of_type<AllocaInst>(*job.kernel).empty();
  const bool can_stop = !job.lowered.checks.empty(); // LLVM does not vectorise a loop that reports findings.
  const bool has_fallbacks = any_of(all_of_type<CallInst>(*job.kernel), is_math_fallback);
  const bool branches = job.kernel->size() > 1 && (job.request.variant.assumptions.large_range || has_fallbacks);
  Packing packing{.width = range_width(job), .row_axis = job.request.variant.assumptions.row_axis};
  Function* vectorized =
      job.facts.kind == KernelKind::range && (loops || can_stop || branches || clamps_id(*job.kernel, packing))
          ? vectorize_item(job, packing, false, math)
          : nullptr;
  const Resumable item = make_resumable(*job.kernel);
  add_range_loops(job, item, vectorized ? make_resumable(*vectorized) : Resumable(), packing, independent);
}

/// Lets each sub-group prefetch the cache line after its own, which the next sub-group will read. A sub-group may walk
/// through many rows before the next one starts, in strides too long for the hardware's prefetcher.
void prefetch_for_next_sub_group(Function& body) {
  constexpr uint64_t line = 64;
  for (LoadInst* load : all_of_type<LoadInst>(body)) {
    const uint64_t bytes = body.getDataLayout().getTypeStoreSize(load->getType());
    // Only loads through a captured pointer count.
    if (bytes < line || !isa<LoadInst>(getUnderlyingObject(load->getPointerOperand()))) continue;
    IRBuilder<> builder(load);
    Value* next = builder.CreatePtrAdd(load->getPointerOperand(), builder.getInt64(bytes + line - 1));
    builder.CreateIntrinsic(
        Intrinsic::prefetch, {builder.getPtrTy()},
        {next, /*write=*/builder.getInt32(0), /*locality=*/builder.getInt32(3), /*data=*/builder.getInt32(1)});
  }
}

void lower_groups(Job& job, bool sub_groups, uint64_t scratch, const Machine& machine, const VectorMath& math) {
  Packing packing = pack_group(job, sub_groups ? std::optional(job.lowered.sub_group_size) : std::nullopt);
  const bool barriers = !calls_of(*job.module, Builtin::barrier).empty();
  const bool has_many_barriers = calls_of(*job.module, Builtin::barrier).size() > max_separate_phases;
  const bool has_lanes = !job.leader_only && (sub_groups || job.group_size_bound() > 1);
  Function* body = has_lanes ? vectorize_item(job, packing, sub_groups || barriers, math) : nullptr;
  if (body) {
    job.kernel->eraseFromParent();
    run_passes(*job.module, cleanup_passes, machine.get());
    if (job.group_size_bound() > packing.width) prefetch_for_next_sub_group(*body);
  } else {
    expand_guards(*job.module);
    body = job.kernel;
    packing = {};
  }
  // Checked mode relies on the order in which the sub-groups run.
  const bool may_share = barriers && job.request.variant.checks == 0 && !has_many_barriers;
  add_group_loops(job, make_resumable(*body, may_share ? shapes_in_group() : SmallVector<Shape>()), packing,
                  job.local_variable_bytes + scratch * divideCeil(job.group_size_bound(), packing.width));
}

/// Turns the atomics of work-group scope into plain accesses, for which x86 would otherwise lock the bus. One thread
/// runs a whole work-group, and after vectorisation its lanes perform each atomic one after the other.
void make_group_atomics_plain(Module& module) {
  for (AtomicRMWInst* change : all_of_type<AtomicRMWInst>(module))
    if (change->getSyncScopeID() == SyncScope::SingleThread) lowerAtomicRMWInst(change);
  for (AtomicCmpXchgInst* swap : all_of_type<AtomicCmpXchgInst>(module))
    if (swap->getSyncScopeID() == SyncScope::SingleThread) lowerAtomicCmpXchgInst(swap);
}

std::string lower_for_cpu(Job& job) {
  Module& module = *job.module;
  const Machine machine("x86_64-unknown-linux-gnu", job.request.target.processor, job.request.target.features);
  const VectorMath math(register_bits(job.request.target));
  machine.adopt(module);
  tune(job);
  // With LLVM's default, the time to allocate registers grows with the square of a large kernel's blocks.
  set_option("grow-region-complexity-budget", "300");

  expand_partial_groups(module);
  const bool sub_groups = observes_sub_groups(job);
  const uint64_t scratch = scratch_per_sub_group(job);
  make_item_function(job);
  simplify(module, machine.get());
  math_to_calls(module);
  if (job.target->has_fma(*Type::getFloatTy(module.getContext())))
    use_elementary_functions(module, "elementary.bc", max_inlined_math);
  if (register_bits(job.request.target) < 512)
    for (const StringRef name : {"rsqrt", "rsqrtf"}) expand_rsqrt_as_division(module, name);
  avoid_imprecise_math(module);
  make_lgamma_reentrant(module);
  for (const AllocaInst* variable : all_of_type<AllocaInst>(module))
    job.lowered.private_bytes += variable->getAllocationSize(module.getDataLayout()).value_or(TypeSize::getZero());
  job.lowered.cost = estimate_cost(*job.kernel);

  if (job.facts.kind == KernelKind::nd_range) {
    lower_groups(job, sub_groups, scratch, machine, math);
    make_group_atomics_plain(module);
  } else {
    lower_range(job, math);
  }
  expand_lanes_below(module);
  tune(job);
  math.offer_to_loops(module);
  run_passes(module, "always-inline,default<O3>", machine.get());
  if (add_fast_integer_division(module)) run_passes(module, "function(early-cse,loop-mssa(licm))", machine.get());
  math.use_widest_forms(module);
  rewrite_masked_accesses(module, machine);
  add_debugger_symbols(job);
  return link_shared_object(machine.object(module), system_libraries());
}

class CpuTarget final : public TargetInfo {
public:
  explicit CpuTarget(const candor::Target& target) : has_fma_(register_bits(target) >= 256) {}

  bool runs_group_on_one_thread() const override { return true; }
  bool has_host_operations() const override { return true; }
  bool keeps_line_tables() const override { return true; }

  uint32_t sub_group_size(const Job& job) const override {
    return job.required_sub_group_size_or(default_sub_group_size);
  }

  bool has_fma(const Type& type) const override {
    return has_fma_ && (type.getScalarType()->isFloatTy() || type.getScalarType()->isDoubleTy());
  }

  SyncScope::ID sync_scope(LLVMContext&, sycl::memory_scope scope) const override {
    return scope >= sycl::memory_scope::device ? SyncScope::System : SyncScope::SingleThread;
  }

  /// An older libgcc has no functions for `__bf16`.
  void expand_unsupported_operations(Module& module) const override { expand_bfloat_arithmetic(module); }

  std::string generate_code(Job& job) const override { return lower_for_cpu(job); }

private:
  bool has_fma_;
};

} // namespace

std::unique_ptr<TargetInfo> make_cpu_target(const candor::Target& target) {
  return std::make_unique<CpuTarget>(target);
}

} // namespace candor::lower
