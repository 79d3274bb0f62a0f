#include "compiler/lower/targets/spirv/target.hpp"

#include "compiler/lower/ir/geometry.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/ir/memory_file.hpp"
#include "compiler/lower/passes/bfloat.hpp"
#include "compiler/lower/passes/math.hpp"
#include "compiler/lower/passes/math_libraries.hpp"
#include "compiler/lower/targets/gpu/gpu_target.hpp"
#include "compiler/lower/targets/gpu/grid.hpp"
#include "compiler/lower/targets/gpu/layout.hpp"
#include "compiler/lower/targets/gpu/libclc.hpp"
#include "compiler/lower/targets/spirv/passes.hpp"
#include "format/launch_abi.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <sycl/detail/binding.hpp>

#include <sys/wait.h>

namespace candor::lower {
namespace spirv {

CallInst* instruction(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> operands) {
  // The back end finds an instruction by its C++ name, and a pointer's type in that name's parameters.
  const auto letter = [](const Type* type) {
    return type->isHalfTy()        ? "Dh"
           : type->isFloatTy()     ? "f"
           : type->isDoubleTy()    ? "d"
           : type->isIntegerTy(64) ? "m"
                                   : "j";
  };
  std::string symbol = format("_Z{}__spirv_{}", std::size("__spirv_") - 1 + name.size(), name.str());
  for (const Value* operand : operands) {
    if (!operand->getType()->isPointerTy()) {
      symbol += letter(operand->getType());
      continue;
    }
    const unsigned space = operand->getType()->getPointerAddressSpace();
    symbol += format("P{}{}", space ? format("U3AS{}", space) : "",
                     letter(result->isVoidTy() ? operands.back()->getType() : result));
  }
  const auto types = map_to_vector(operands, [](const Value* operand) { return operand->getType(); });
  auto* callee = cast<Function>(
      builder.GetInsertBlock()
          ->getModule()
          ->getOrInsertFunction(operands.empty() ? symbol + 'v' : symbol, FunctionType::get(result, types, false))
          .getCallee());
  callee->setDoesNotThrow();
  callee->setWillReturn();
  if (name.starts_with("BuiltIn") || name.starts_with("ocl_"))
    callee->setDoesNotAccessMemory();
  else
    callee->setConvergent();
  return builder.CreateCall(callee, operands);
}

} // namespace spirv

namespace {

using namespace spirv;

/// Ids keep their 64 bits, because a driver that vectorises must see that neighbouring work-items have consecutive
/// addresses.
class SpirvGrid : public Grid {
public:
  explicit SpirvGrid(const Job& job) : job_(job) {}

private:
  static Value* id(IRBuilderBase& builder, StringRef name, unsigned axis) {
    return instruction(builder, name, builder.getInt64Ty(), {builder.getInt32(axis)});
  }

  bool has_one_lane() const { return job_.lowered.sub_group_size == 1; }

  Value* thread_id(IRBuilderBase& builder, unsigned axis) const override {
    if (!job_.lowered.one_row) return id(builder, "BuiltInLocalInvocationId", axis);
    const Geometry geometry(job_, builder, job_.kernel->getArg(0));
    return geometry.split(id(builder, "BuiltInLocalInvocationId", 0), geometry.local_size(0), geometry.local_size(1))
        .at(axis);
  }

  Value* block_id(IRBuilderBase& builder, unsigned axis) const override {
    return id(builder, "BuiltInWorkgroupId", axis);
  }

  Value* global_id(IRBuilderBase& builder, unsigned axis) const override {
    return job_.lowered.one_row ? nullptr : id(builder, "BuiltInGlobalInvocationId", axis);
  }

  Value* lane(const Job& job, IRBuilderBase& builder) const override {
    return has_one_lane() ? Grid::lane(job, builder)
                          : instruction(builder, "BuiltInSubgroupLocalInvocationId", builder.getInt32Ty(), {});
  }

  Value* sub_group_id(const Job& job, IRBuilderBase& builder) const override {
    return has_one_lane() ? Grid::sub_group_id(job, builder)
                          : instruction(builder, "BuiltInSubgroupId", builder.getInt32Ty(), {});
  }

  static void control_barrier(IRBuilderBase& builder, Scope scope) {
    instruction(builder, "ControlBarrier", builder.getVoidTy(),
                {builder.getInt32(scope), builder.getInt32(scope),
                 builder.getInt32(semantics_of(AtomicOrdering::SequentiallyConsistent))});
  }

  void barrier(IRBuilderBase& builder) const override { control_barrier(builder, work_group); }

  void sub_group_barrier(IRBuilderBase& builder) const override {
    if (!has_one_lane()) control_barrier(builder, sub_group);
  }

  Value* shuffle(IRBuilderBase& builder, Value* value, Value* lane) const override {
    if (has_one_lane()) return value;
    return instruction(builder, "SubgroupShuffleINTEL", value->getType(),
                       {value, builder.CreateAnd(lane, job_.lowered.sub_group_size - 1)});
  }

  Value* ballot(IRBuilderBase& builder, Value* vote) const override {
    if (has_one_lane()) return vote;
    constexpr unsigned reduce = 0;
    Type* votes = builder.getIntNTy(std::max(job_.lowered.sub_group_size, 32U));
    Value* own = builder.CreateShl(builder.CreateZExt(vote, votes), builder.CreateZExt(lane(job_, builder), votes));
    return instruction(builder, "GroupIAdd", votes, {builder.getInt32(sub_group), builder.getInt32(reduce), own});
  }

  // A control barrier and a group operation need the whole sub-group, and Intel's shuffle does not. The drivers that
  // have that shuffle run a sub-group in step, so a part of one only has to order its memory accesses.
  void partial_barrier(IRBuilderBase& builder, Value* /*members*/) const override {
    if (has_one_lane()) return;
    instruction(builder, "MemoryBarrier", builder.getVoidTy(),
                {builder.getInt32(sub_group), builder.getInt32(semantics_of(AtomicOrdering::SequentiallyConsistent))});
  }

  Value* partial_ballot(IRBuilderBase& builder, Value* vote, Value* /*members*/) const override {
    Value* own = builder.CreateZExt(vote, builder.getInt32Ty());
    Value* votes = builder.getInt64(0);
    for (unsigned other = 0; other < job_.lowered.sub_group_size; ++other) {
      Value* theirs = builder.CreateAnd(shuffle(builder, own, builder.getInt32(other)), 1);
      votes = builder.CreateOr(builder.CreateShl(builder.CreateZExt(theirs, builder.getInt64Ty()), other), votes);
    }
    return votes;
  }

  /// Only a newer extension of SPIR-V could tell which other lanes are active, so each work-item is alone.
  Value* active_lanes(IRBuilderBase& builder) const override {
    return builder.CreateShl(builder.getInt64(1), builder.CreateZExt(lane(job_, builder), builder.getInt64Ty()));
  }

  const Job& job_;
};

/// Adds the parameters that launch_abi.hpp describes. The kernel then works on a copy of its arguments that has the
/// accessors' real addresses. The optimiser splits that copy into registers.
void make_spirv_entry(Job& job) {
  LLVMContext& context = job.module->getContext();
  SmallVector<uint64_t> bindings;
  for (const Capture& capture : job.facts.captures)
    if (capture.kind == Capture::Kind::accessor)
      bindings.push_back(abi::closure_offset + capture.offset + offsetof(detail::buffer_binding, data));
  SmallVector<Type*> more{PointerType::get(context, local_space)};
  more.append(bindings.size(), PointerType::get(context, global_space));
  Function& kernel = *(job.kernel = append_parameters(*job.kernel, Type::getVoidTy(context), more));
  kernel.setCallingConv(CallingConv::SPIR_KERNEL);
  kernel.setConvergent();
  if (bindings.empty()) return;

  IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  Argument* given = kernel.getArg(0);
  AllocaInst* copy = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), job.argument_bytes()));
  copy->setAlignment(Align(abi::argument_alignment));
  given->replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, copy->getAlign(), given, Align(8), job.argument_bytes());
  for (const auto [index, at] : enumerate(bindings)) {
    Value* offset = builder.CreateLoad(builder.getInt64Ty(), builder.CreatePtrAdd(given, builder.getInt64(at)));
    Value* memory = builder.CreateAddrSpaceCast(kernel.getArg(2 + index), builder.getPtrTy());
    builder.CreateStore(builder.CreatePtrAdd(memory, offset), builder.CreatePtrAdd(copy, builder.getInt64(at)));
  }
}

/// Returns the start of the local memory that the kernel uses.
Value* align_local_memory(Job& job, IRBuilder<>& builder, bool may_be_displaced) {
  Value* start = job.kernel->getArg(1);
  if (may_be_displaced) {
    Value* negated = builder.CreateNeg(builder.CreatePtrToInt(start, builder.getInt64Ty()));
    start = builder.CreatePtrAdd(start, builder.CreateAnd(negated, abi::local_alignment - 1));
    job.lowered.static_local_bytes += abi::local_alignment;
  }
  return builder.CreateAddrSpaceCast(start, builder.getPtrTy());
}

/// States the size of a work-group if it is known. Intel's GPU compiler then uses only as many registers as fit that
/// size.
void state_group_size(Job& job) {
  std::array<uint32_t, 3> size{};
  copy(job.request.variant.local, size.begin());
  if (size[0] == 0) return;
  if (job.lowered.one_row) size = {size[0] * size[1] * size[2], 1, 1};
  IRBuilder<> builder(job.module->getContext());
  const auto extents = map_to_vector(
      size, [&](uint32_t extent) -> Metadata* { return ConstantAsMetadata::get(builder.getInt32(extent)); });
  job.kernel->setMetadata("reqd_work_group_size", MDNode::get(builder.getContext(), extents));
}

void expand_builtins(Job& job, bool local_memory_may_be_displaced) {
  const uint32_t required = job.facts.required_sub_group_size;
  plan_sub_groups(job, job.lowered.sub_group_size);
  Function& kernel = *job.kernel;
  IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  if (job.lowered.sub_group_size > 1 && (required != 0 || observes_sub_groups(job))) {
    kernel.setMetadata(
        "intel_reqd_sub_group_size",
        MDNode::get(kernel.getContext(), ConstantAsMetadata::get(builder.getInt32(job.lowered.sub_group_size))));
    // Some drivers end a sub-group at the end of each row.
    job.lowered.one_row = job.facts.kind == KernelKind::nd_range && job.facts.dimensions > 1;
  }
  state_group_size(job);
  const SpirvGrid grid(job);
  Value* scratch_bytes = builder.getInt64(job.lowered.static_local_bytes);
  Value* scratch = align_local_memory(job, builder, local_memory_may_be_displaced);
  expand_group_builtins(job, grid, scratch, builder.CreateInBoundsPtrAdd(scratch, scratch_bytes));
  map_to_grid(job, grid);
}

/// Removes the attributes, names and metadata that the back end does not need, and puts the blocks into an order that
/// SPIR-V allows.
void finish(Function& function) {
  function.setAttributes({});
  if (!is_kernel(function)) function.addFnAttr(Attribute::NoInline);
  unfold_constant_expressions(function);
  BasicBlock* previous = nullptr;
  for (BasicBlock* block : ReversePostOrderTraversal(&function)) {
    if (previous) block->moveAfter(previous);
    previous = block;
    block->setName("");
    for (Instruction& each : *block) {
      each.dropUnknownNonDebugMetadata();
      if (!each.getType()->isVoidTy()) each.setName("");
      if (auto* call = dyn_cast<CallInst>(&each)) call->setAttributes({});
    }
  }
}

/// The arguments are a structure because drivers accept no array. Its elements are words because drivers align it by
/// its type.
void describe_parameters(Job& job) {
  LLVMContext& context = job.module->getContext();
  Type* block = StructType::create("arguments", ArrayType::get(Type::getInt64Ty(context), job.argument_bytes() / 8));
  job.kernel->getArg(0)->addAttrs(AttrBuilder(context).addByValAttr(block).addAlignmentAttr(8));
  job.kernel->getArg(1)->addAttr(Attribute::getWithAlignment(context, trusted_alignment));
}

/// Runs the back end in a forked child. It keeps the ids of one module in static variables, which would corrupt the
/// next module.
std::string emit(const Machine& machine, Module& module) {
  MemoryFile output;
  const pid_t child = fork();
  if (child == 0) {
    try {
      output.write(machine.object(module));
      _exit(module.getContext().getDiagHandlerPtr()->HasErrors);
    } catch (...) {
      _exit(1);
    }
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
    throw Failure{Report(Code::build_failed, "LLVM's SPIR-V back end failed")};
  return output.contents();
}

std::string lower_for_spirv(Job& job) {
  set_option("spirv-ext", "+SPV_INTEL_subgroups");
  Module& module = *job.module;
  // Intel's CPU runtime has one `rsqrt` for vectors and another for the work-items that are left over.
  for (const StringRef name : {"rsqrt", "rsqrtf"}) expand_rsqrt_as_division(module, name);
  apply_math_corrections(module);
  // A driver optimises for its own device, and some drivers lack instructions that LLVM's own preparation for a machine
  // would introduce.
  const Machine machine(format("spirv64{}-unknown-unknown", job.request.target.processor), "", "",
                        CodeGenOptLevel::None);
  pin_layout(module);
  machine.adopt(module);

  const bool local_memory_may_be_displaced = may_displace_local_memory(job);
  make_spirv_entry(job);
  expand_builtins(job, local_memory_may_be_displaced);
  simplify(module, nullptr);
  run_passes(module, "globaldce");
  const SmallVector<Function*> functions = simplify_signatures(*job.kernel);
  const auto in_each = [&](void (&pass)(Function&)) {
    for (Function* function : functions) pass(*function);
  };
  in_each(split_aggregates);
  in_each(split_vectors);
  run_passes(module, "function(lower-switch)");
  pin_layout(module);
  in_each(expand_missing_atomics);
  expand_bfloat_arithmetic(module);
  math_to_calls(module);
  name_math_as_opencl(module);
  drop_hints(module);
  in_each(expand_operations);
  in_each(legalize_integers);
  assign_address_spaces(*job.kernel, functions);
  run_passes(module, "function(infer-address-spaces)", machine.get());
  in_each(translate_atomics);
  run_passes(module, "function(instsimplify,early-cse,dce)");
  in_each(work_around_drivers);
  in_each(mask_extended_truncations);
  in_each(finish);
  describe_parameters(job);
  run_passes(module, "globaldce");
  for (NamedMDNode& note : make_early_inc_range(module.named_metadata())) note.eraseFromParent();
  return emit(machine, module);
}

class SpirvTarget final : public GpuTarget {
  bool calls_any_function() const override { return false; }
  bool allows_early_returns() const override { return false; }
  bool has_clock() const override { return false; }

  uint32_t sub_group_size(const Job& job) const override {
    return job.required_sub_group_size_or(job.request.target.sub_group_size);
  }

  std::string generate_code(Job& job) const override { return lower_for_spirv(job); }
};

} // namespace

std::unique_ptr<TargetInfo> make_spirv_target() { return std::make_unique<SpirvTarget>(); }

} // namespace candor::lower
