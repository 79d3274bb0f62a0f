#include "compiler/lower/targets/ptx/target.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/passes/math.hpp"
#include "compiler/lower/passes/math_libraries.hpp"
#include "compiler/lower/passes/sub_groups.hpp"
#include "compiler/lower/targets/gpu/coarsen.hpp"
#include "compiler/lower/targets/gpu/gpu_target.hpp"
#include "compiler/lower/targets/gpu/grid.hpp"
#include "compiler/lower/targets/gpu/layout.hpp"
#include "compiler/lower/targets/gpu/libclc.hpp"
#include "compiler/lower/targets/ptx/copies.hpp"
#include "compiler/lower/targets/ptx/dot_products.hpp"
#include "compiler/lower/targets/ptx/float_atomics.hpp"
#include "compiler/lower/targets/ptx/ptxas_bugs.hpp"
#include "compiler/lower/targets/ptx/shuffles.hpp"
#include "compiler/lower/targets/ptx/tensor_cores.hpp"
#include "compiler/lower/targets/ptx/unrolling.hpp"
#include "compiler/lower/targets/ptx/unused_results.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

constexpr unsigned warp_size = 32;
constexpr StringLiteral elementary_library = "elementary-nvidia.bc";

class CudaGrid : public Grid {
public:
  explicit CudaGrid(const Job& job) : job_(job) {}

  /// Emits the mask of the sub-group's threads. A thread that does not exist counts as having exited, so the mask is
  /// right for a partial warp too.
  Value* members(IRBuilderBase& builder) const {
    return builder.CreateShl(builder.getInt32(maskTrailingOnes<uint32_t>(job_.lowered.sub_group_size)),
                             first_lane(job_, builder));
  }

private:
  static Value* shuffle_among(IRBuilderBase& builder, Value* lanes, Value* value, Value* lane) {
    return builder.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32,
                                   {lanes, value, lane, builder.getInt32(warp_size - 1)});
  }

  Value* thread_id(IRBuilderBase& builder, unsigned axis) const override {
    constexpr std::array ids{Intrinsic::nvvm_read_ptx_sreg_tid_x, Intrinsic::nvvm_read_ptx_sreg_tid_y,
                             Intrinsic::nvvm_read_ptx_sreg_tid_z};
    return builder.CreateIntrinsic(ids.at(axis), {});
  }

  Value* block_id(IRBuilderBase& builder, unsigned axis) const override {
    constexpr std::array ids{Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                             Intrinsic::nvvm_read_ptx_sreg_ctaid_z};
    return builder.CreateIntrinsic(ids.at(axis), {});
  }

  void barrier(IRBuilderBase& builder) const override {
    builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {builder.getInt32(0)});
  }

  void sub_group_barrier(IRBuilderBase& builder) const override {
    builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {members(builder)});
  }

  Value* shuffle(IRBuilderBase& builder, Value* value, Value* lane) const override {
    return shuffle_among(builder, members(builder), value, lane);
  }

  Value* divergent_shuffle(IRBuilderBase& builder, Value* value, Value* lane) const override {
    return shuffle_among(builder, active_lanes(builder), value, lane);
  }

  Value* ballot(IRBuilderBase& builder, Value* vote) const override {
    return builder.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {members(builder), vote});
  }

  void partial_barrier(IRBuilderBase& builder, Value* lanes) const override {
    builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {builder.CreateTrunc(lanes, builder.getInt32Ty())});
  }

  Value* partial_shuffle(IRBuilderBase& builder, Value* value, Value* lane, Value* lanes) const override {
    return shuffle_among(builder, builder.CreateTrunc(lanes, builder.getInt32Ty()), value, lane);
  }

  Value* partial_ballot(IRBuilderBase& builder, Value* vote, Value* lanes) const override {
    return builder.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync,
                                   {builder.CreateTrunc(lanes, builder.getInt32Ty()), vote});
  }

  Value* active_lanes(IRBuilderBase& builder) const override {
    return builder.CreateIntrinsic(Intrinsic::nvvm_activemask, {});
  }

  const Job& job_;
};

/// Writes each read-modify-write of system scope as inline assembly, because LLVM's back end would give it the scope of
/// the device. The operations that PTX lacks are left alone: LLVM expands them into a compare-and-swap, which does keep
/// its scope.
void keep_system_scope(Module& module) {
  using enum AtomicRMWInst::BinOp;
  constexpr std::pair<AtomicRMWInst::BinOp, std::string_view> opcodes[] = {
      {Xchg, "exch.b"}, {Add, "add.u"}, {Sub, "add.u"},  {And, "and.b"},  {Or, "or.b"},   {Xor, "xor.b"},
      {Max, "max.s"},   {Min, "min.s"}, {UMax, "max.u"}, {UMin, "min.u"}, {FAdd, "add.f"}};
  for (AtomicRMWInst* atomic : all_of_type<AtomicRMWInst>(module)) {
    Type* type = atomic->getType();
    const unsigned bits = type->getScalarSizeInBits();
    const auto* opcode = find_if(opcodes, [&](const auto& known) { return known.first == atomic->getOperation(); });
    if (atomic->getSyncScopeID() != SyncScope::System || opcode == std::end(opcodes) || (bits != 32 && bits != 64))
      continue;
    IRBuilder<> builder(atomic);
    Value* address = atomic->getPointerOperand();
    Value* operand =
        atomic->getOperation() == Sub ? builder.CreateNeg(atomic->getValOperand()) : atomic->getValOperand();
    const char kind = type->isFloatTy() ? 'f' : type->isDoubleTy() ? 'd' : bits == 32 ? 'r' : 'l';
    InlineAsm* instruction = InlineAsm::get(FunctionType::get(type, {address->getType(), type}, false),
                                            format("atom.sys.{}{} $0, [$1], $2;", opcode->second, bits),
                                            format("={0},l,{0},~{{memory}}", kind), /*hasSideEffects=*/true);
    replace(*atomic, builder.CreateCall(instruction, {address, operand}));
  }
}

void make_ptx_entry(Job& job) {
  Function& kernel = *job.kernel;
  LLVMContext& context = kernel.getContext();
  kernel.setCallingConv(CallingConv::PTX_Kernel);
  // A grid constant is read in place, even where the kernel indexes it.
  Type* arguments = ArrayType::get(Type::getInt8Ty(context), job.argument_bytes());
  kernel.getArg(0)->addAttrs(AttrBuilder(context).addByValAttr(arguments).addAttribute("nvvm.grid_constant"));
  // If the driver's compiler knows the size of a block, it uses only as many registers as fit that size.
  if (const auto& local = job.request.variant.local; local[0] != 0)
    kernel.addFnAttr("nvvm.reqntid", candor::join(local, ","));
  else if (job.request.target.must_fit_any_group && job.facts.kind == KernelKind::nd_range)
    kernel.addFnAttr("nvvm.maxntid", std::to_string(job.request.target.max_group_size));
}

/// Adapts the atomics of the standard library and of the compiler. PTX has no scope of a single thread. LLVM's back end
/// drops the ordering of a read-modify-write, so fences on both sides provide it.
void adapt_standard_atomics(Module& module) {
  for (Instruction* atomic : all_of_type<Instruction>(module))
    if (getAtomicSyncScopeID(atomic) == SyncScope::SingleThread)
      setAtomicSyncScopeID(atomic, module.getContext().getOrInsertSyncScopeID("block"));
  for (AtomicRMWInst* change : all_of_type<AtomicRMWInst>(module)) {
    const AtomicOrdering ordering = change->getOrdering();
    if (isReleaseOrStronger(ordering)) IRBuilder<>(change).CreateFence(ordering, change->getSyncScopeID());
    if (isAcquireOrStronger(ordering))
      IRBuilder<>(change->getNextNode()).CreateFence(AtomicOrdering::AcquireRelease, change->getSyncScopeID());
    change->setOrdering(AtomicOrdering::Monotonic);
  }
}

std::string lower_for_ptx(Job& job) {
  Module& module = *job.module;
  const Machine machine("nvptx64-nvidia-cuda", job.request.target.processor, job.request.target.features);
  pin_layout(module);
  machine.adopt(module);

  const CudaGrid grid(job);
  plan_sub_groups(job, warp_size);
  use_shuffle_modes(job, [&](IRBuilderBase& builder) { return grid.members(builder); });
  expand_shifted_lanes(job);
  expand_group_builtins(job, grid);
  const bool coarsened = job.request.variant.assumptions.large_range && coarsen_threads(job, grid);
  if (!coarsened) map_to_grid(job, grid);
  make_ptx_entry(job);
  simplify(module, machine.get());
  use_byte_dot_products(*job.kernel);
  keep_subnormals_in_atomics(module);
  keep_system_scope(module);
  math_to_calls(module);
  use_elementary_functions(module, elementary_library);
  apply_math_corrections(module);
  link_libclc(module, "math-ptx.bc");
  unroll_loops_of_loads(job);
  run_passes(module, "default<O3>", machine.get());
  vectorize_short_copies(module, machine);
  keep_matrix_loops_rolled(*job.kernel);
  return work_around_ptxas_bugs(drop_unused_atomic_results(machine.assembly(module)));
}

unsigned capability_of(const candor::Target& target) {
  unsigned capability = 0;
  StringRef(target.processor).drop_front(strlen("sm_")).consumeInteger(10, capability);
  return capability;
}

/// Uses the approximate hyperbolic tangent that GPUs have since sm_75, where -ffast-math allows that.
void use_tanh_instruction(Job& job) {
  for (CallInst* call : calls_of(*job.module, "tanhf")) {
    if (capability_of(job.request.target) < 75 || !call->hasApproxFunc()) continue;
    InlineAsm* instruction = InlineAsm::get(call->getFunctionType(), "tanh.approx.f32 $0, $1;", "=f,f", false);
    CallInst* result = IRBuilder<>(call).CreateCall(instruction, call->getArgOperand(0));
    result->setDoesNotAccessMemory();
    replace(*call, result);
  }
}

class PtxTarget final : public GpuTarget {
public:
  explicit PtxTarget(const candor::Target& target)
      : tensor_cores_(make_tensor_cores(capability_of(target), target.features != "+ptx77")) {}

private:
  const MatrixUnit* matrix_unit() const override { return tensor_cores_.get(); }

  uint32_t sub_group_size(const Job& job) const override { return sub_group_size_within(job, warp_size); }

  bool expands(Builtin builtin) const override {
    return builtin == Builtin::shifted_lane || GpuTarget::expands(builtin);
  }

  bool drops_read_modify_write_ordering() const override { return true; }

  void expand_unsupported_operations(Module& module) const override {
    adapt_standard_atomics(module);
    GpuTarget::expand_unsupported_operations(module);
  }

  void approximate_math(Job& job) const override {
    use_approximations(*job.module, elementary_library);
    use_tanh_instruction(job);
  }

  bool has_counting_barrier() const override { return true; }

  Value* counting_barrier(IRBuilderBase& builder, bool vote) const override {
    InlineAsm* barrier = InlineAsm::get(FunctionType::get(builder.getInt32Ty(), builder.getInt32Ty(), false),
                                        "{ .reg .pred p; setp.ne.u32 p, $1, 0; barrier.red.popc.u32 $0, 0, p; }",
                                        "=r,r,~{memory}", /*hasSideEffects=*/true);
    CallInst* count = builder.CreateCall(barrier, builder.getInt32(vote));
    count->setConvergent();
    return count;
  }

  std::string generate_code(Job& job) const override { return lower_for_ptx(job); }

  std::unique_ptr<MatrixUnit> tensor_cores_;
};

} // namespace

std::unique_ptr<TargetInfo> make_ptx_target(const candor::Target& target) {
  return std::make_unique<PtxTarget>(target);
}

} // namespace candor::lower
