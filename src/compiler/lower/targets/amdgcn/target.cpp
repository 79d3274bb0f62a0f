#include "compiler/lower/targets/amdgcn/target.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/ir/shared_object.hpp"
#include "compiler/lower/passes/math.hpp"
#include "compiler/lower/passes/math_libraries.hpp"
#include "compiler/lower/targets/amdgcn/atomics.hpp"
#include "compiler/lower/targets/amdgcn/matrix_cores.hpp"
#include "compiler/lower/targets/gpu/gpu_target.hpp"
#include "compiler/lower/targets/gpu/grid.hpp"
#include "compiler/lower/targets/gpu/layout.hpp"
#include "compiler/lower/targets/gpu/libclc.hpp"
#include "format/launch_abi.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/TargetParser/TargetParser.h>

namespace candor::lower {
namespace {

class AmdGrid : public Grid {
public:
  explicit AmdGrid(unsigned wavefront) : wavefront_(wavefront) {}

private:
  Value* thread_id(IRBuilderBase& builder, unsigned axis) const override {
    constexpr std::array ids{Intrinsic::amdgcn_workitem_id_x, Intrinsic::amdgcn_workitem_id_y,
                             Intrinsic::amdgcn_workitem_id_z};
    return builder.CreateIntrinsic(ids.at(axis), {});
  }

  Value* block_id(IRBuilderBase& builder, unsigned axis) const override {
    constexpr std::array ids{Intrinsic::amdgcn_workgroup_id_x, Intrinsic::amdgcn_workgroup_id_y,
                             Intrinsic::amdgcn_workgroup_id_z};
    return builder.CreateIntrinsic(ids.at(axis), {});
  }

  /// Emits a barrier between two fences, since the barrier instructions themselves order no memory.
  static void fenced(IRBuilderBase& builder, Intrinsic::ID barrier, StringRef scope_name) {
    const SyncScope::ID scope = builder.getContext().getOrInsertSyncScopeID(scope_name);
    builder.CreateFence(AtomicOrdering::Release, scope);
    builder.CreateIntrinsic(barrier, {});
    builder.CreateFence(AtomicOrdering::Acquire, scope);
  }

  void barrier(IRBuilderBase& builder) const override { fenced(builder, Intrinsic::amdgcn_s_barrier, "workgroup"); }

  void sub_group_barrier(IRBuilderBase& builder) const override {
    fenced(builder, Intrinsic::amdgcn_wave_barrier, "wavefront");
  }

  Value* shuffle(IRBuilderBase& builder, Value* value, Value* lane) const override {
    return builder.CreateIntrinsic(Intrinsic::amdgcn_ds_bpermute, {builder.CreateShl(lane, 2), value});
  }

  Value* ballot(IRBuilderBase& builder, Value* vote) const override {
    return builder.CreateIntrinsic(Intrinsic::amdgcn_ballot, {builder.getIntNTy(wavefront_)}, {vote});
  }

  unsigned wavefront_;
};

/// Moves variables into the private and the global address space. The kernel's pointers are flat, so each variable is
/// cast to that.
void place_variables(Module& module) {
  drop_hints(module); // A lifetime marker cannot take a cast as its operand.
  for (AllocaInst* variable : all_of_type<AllocaInst>(module)) {
    IRBuilder<> builder(variable);
    AllocaInst* own =
        builder.CreateAlloca(variable->getAllocatedType(), AMDGPUAS::PRIVATE_ADDRESS, variable->getArraySize());
    own->setAlignment(variable->getAlign());
    replace(*variable, builder.CreateAddrSpaceCast(own, variable->getType()));
  }
  for (GlobalVariable* variable : to_vector(make_pointer_range(module.globals())))
    if (variable->hasInitializer()) move_to_space(*variable, variable->getInitializer(), AMDGPUAS::GLOBAL_ADDRESS);
}

/// Makes the kernel's entry point. It reads the arguments in place, in the segment that the driver copies them to.
void make_amdgcn_entry(Job& job) {
  LLVMContext& context = job.module->getContext();
  Type* segment = PointerType::get(context, AMDGPUAS::CONSTANT_ADDRESS);
  Function* kernel = Function::Create(FunctionType::get(Type::getVoidTy(context), segment, false),
                                      GlobalValue::ExternalLinkage, "", *job.module);
  kernel->setCallingConv(CallingConv::AMDGPU_KERNEL);
  kernel->setVisibility(GlobalValue::ProtectedVisibility);
  kernel->getArg(0)->addAttrs(AttrBuilder(context)
                                  .addByRefAttr(ArrayType::get(Type::getInt8Ty(context), job.argument_bytes()))
                                  .addAlignmentAttr(job.request.target.argument_alignment));
  // The bound decides how many registers a work-item may have.
  const uint64_t max_threads = job.facts.kind == KernelKind::nd_range ? job.group_size_bound() : abi::range_block;
  kernel->addFnAttr("amdgpu-flat-work-group-size", format("1,{}", max_threads));
  kernel->addFnAttr("uniform-work-group-size", "true");
  kernel->setConvergent();

  kernel->splice(kernel->end(), job.kernel);
  IRBuilder<> builder(&kernel->getEntryBlock(), kernel->getEntryBlock().begin());
  job.kernel->getArg(0)->replaceAllUsesWith(builder.CreateAddrSpaceCast(kernel->getArg(0), builder.getPtrTy()));
  kernel->takeName(job.kernel);
  std::exchange(job.kernel, kernel)->eraseFromParent();
}

std::string lower_for_amdgcn(Job& job) {
  Module& module = *job.module;
  const candor::Target& target = job.request.target;
  if (AMDGPU::parseArchAMDGCN(target.processor) == AMDGPU::GK_NONE)
    throw Failure{Report(Code::build_failed, "LLVM 22 does not know the AMD GPU `{}`", target.processor)
                      .fix("set HSA_OVERRIDE_GFX_VERSION to an earlier model of the same family")
                      .fact("target", target.processor)};
  const Machine machine("amdgcn-amd-amdhsa", target.processor, format("+wavefrontsize{}", target.sub_group_size));
  // A launch may need all of the local memory, so the back end must not keep private arrays there.
  set_option("disable-promote-alloca-to-lds", "true");
  use_elementary_functions(module, "elementary.bc");
  expand_rsqrt_as_division(module, "rsqrt");
  apply_math_corrections(module);
  pin_layout(module);
  place_variables(module);
  machine.adopt(module);
  add_native_amd_atomics(job, machine);

  const AmdGrid grid(target.sub_group_size);
  plan_sub_groups(job, target.sub_group_size);
  expand_group_builtins(job, grid);
  map_to_grid(job, grid);
  make_amdgcn_entry(job);
  simplify(module, machine.get());
  link_libclc(module, "math-amdgcn.bc");
  module.setModuleFlag(Module::Error, "amdhsa_code_object_version", target.features == "code-object-v4" ? 400 : 500);
  run_passes(module, "default<O3>", machine.get());
  return link_shared_object(machine.object(module), {});
}

class AmdgcnTarget final : public GpuTarget {
public:
  explicit AmdgcnTarget(const candor::Target& target) : matrix_cores_(make_matrix_cores(target)) {}

private:
  const MatrixUnit* matrix_unit() const override { return matrix_cores_.get(); }

  SyncScope::ID sync_scope(LLVMContext& context, sycl::memory_scope scope) const override {
    if (scope == sycl::memory_scope::system) return SyncScope::System;
    return context.getOrInsertSyncScopeID(scope == sycl::memory_scope::device ? "agent" : "workgroup");
  }

  uint32_t sub_group_size(const Job& job) const override {
    return sub_group_size_within(job, job.request.target.sub_group_size);
  }

  std::string generate_code(Job& job) const override { return lower_for_amdgcn(job); }

  std::unique_ptr<MatrixUnit> matrix_cores_;
};

} // namespace

std::unique_ptr<TargetInfo> make_amdgcn_target(const candor::Target& target) {
  return std::make_unique<AmdgcnTarget>(target);
}

} // namespace candor::lower
