#include "compiler/lower/gpu/grid.hpp"
#include "compiler/lower/gpu/layout.hpp"
#include "compiler/lower/gpu/libclc.hpp"
#include "compiler/lower/llvm_passes.hpp"
#include "compiler/lower/math.hpp"
#include "compiler/lower/targets.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

namespace candor::lower {
namespace {

constexpr unsigned warp_size = 32;

/// A lane that does not exist counts as having exited, so this serves a partial warp too.
constexpr unsigned all_lanes = ~0U;

class CudaGrid : public Grid {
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
    builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {builder.getInt32(all_lanes)});
  }

  Value* shuffle(IRBuilderBase& builder, Value* value, Value* lane) const override {
    return builder.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32,
                                   {builder.getInt32(all_lanes), value, lane, builder.getInt32(warp_size - 1)});
  }

  Value* ballot(IRBuilderBase& builder, Value* vote) const override {
    return builder.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {builder.getInt32(all_lanes), vote});
  }
};

/// LLVM's back end gives every read-modify-write the scope of the device. It expands the operations that PTX lacks
/// into a compare-and-swap, which does keep its scope.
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

/// The instruction is within 2 units in the last place, as `sycl::rsqrt` has to be. Like a fused product, it takes the
/// place of two operations, so -ffp-contract=off forbids it.
void use_inverse_roots(Module& module) {
  using namespace PatternMatch;
  for (BinaryOperator* division : all_of_type<BinaryOperator>(module))
    if (Value* square = nullptr; division->getType()->isFloatTy() &&
                                 match(division, m_FDiv(m_FPOne(), m_Sqrt(m_Value(square)))) &&
                                 division->hasAllowContract())
      replace(*division, IRBuilder<>(division).CreateIntrinsic(Intrinsic::nvvm_rsqrt_approx_f, {square}));
}

void make_ptx_entry(Job& job) {
  Function& kernel = *job.kernel;
  LLVMContext& context = kernel.getContext();
  kernel.setCallingConv(CallingConv::PTX_Kernel);
  // A grid constant is read in place, even where the kernel indexes it.
  Type* arguments = ArrayType::get(Type::getInt8Ty(context), job.argument_bytes());
  kernel.getArg(0)->addAttrs(AttrBuilder(context).addByValAttr(arguments).addAttribute("nvvm.grid_constant"));
  // Knowing the block, the driver's compiler keeps to as many registers as fit it.
  if (const auto& local = job.request.variant.local; local[0] != 0)
    kernel.addFnAttr("nvvm.reqntid", candor::join(local, ","));
  else if (job.request.target.must_fit_any_group && job.facts.kind == KernelKind::nd_range)
    kernel.addFnAttr("nvvm.maxntid", std::to_string(job.request.target.max_group_size));
}

} // namespace

std::string lower_for_ptx(Job& job) {
  Module& module = *job.module;
  const Machine machine("nvptx64-nvidia-cuda", job.request.target.processor, job.request.target.features);
  pin_layout(module);
  machine.adopt(module);

  const CudaGrid grid;
  plan_sub_groups(job, warp_size);
  expand_group_builtins(job, grid);
  if (!job.request.variant.habits.many || !give_threads_several_items(job, grid)) map_to_grid(job, grid);
  make_ptx_entry(job);
  simplify(module, machine.get());
  keep_system_scope(module);
  math_to_calls(module);
  inline_elementary_functions(module, Intrinsic::nvvm_ex2_approx_ftz);
  use_inverse_roots(module);
  link_libclc(module, "math-ptx.bc");
  run_passes(module, "default<O3>", machine.get());
  return machine.assembly(module);
}

} // namespace candor::lower
