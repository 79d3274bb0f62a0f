#include "compiler/lower/ir/geometry.hpp"
#include "compiler/lower/targets/gpu/grid.hpp"
#include "format/launch_abi.hpp"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace candor::lower {
namespace {

/// Emits the thread's position in its block, counted with the fastest axis first.
Value* linear_thread_id(const Job& job, const Grid& grid, IRBuilderBase& builder) {
  const Geometry geometry(job, builder, job.kernel->getArg(0));
  Value* linear = builder.getInt32(0);
  for (unsigned axis = job.facts.dimensions; axis-- > 0;) {
    Value* rows = builder.CreateNUWMul(linear, builder.CreateTrunc(geometry.local_size(axis), builder.getInt32Ty()));
    linear = builder.CreateNUWAdd(rows, builder.CreateTrunc(grid.thread_id(builder, axis), builder.getInt32Ty()));
  }
  return linear;
}

/// Declares a variable in the block's shared memory. If `bytes` is 0, it is the dynamic memory whose size the launch
/// gives.
Constant* shared_memory(Module& module, StringRef name, uint64_t bytes) {
  constexpr unsigned shared_space = 3;
  Type* type = ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  auto* memory = new GlobalVariable(
      module, type, false, bytes ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
      bytes ? PoisonValue::get(type) : nullptr, name, nullptr, GlobalValue::NotThreadLocal, shared_space);
  memory->setAlignment(Align(abi::local_alignment));
  return ConstantExpr::getAddrSpaceCast(memory, PointerType::getUnqual(module.getContext()));
}

bool divides_warps(const Job& job) { return job.lowered.sub_group_size < job.warp_size; }

/// Translates between the lanes of a sub-group and those of its warp, which may hold several sub-groups.
struct WarpLanes {
  Value* to_warp(Value* lane) const {
    if (!divides_warps(job)) return lane;
    return builder.CreateOr(grid.first_lane(job, builder), builder.CreateAnd(lane, job.lowered.sub_group_size - 1));
  }

  Value* set_to_warp(Value* lanes) const {
    if (!divides_warps(job)) return lanes;
    return builder.CreateShl(lanes, builder.CreateZExt(grid.first_lane(job, builder), lanes->getType()));
  }

  /// Emits the sub-group's part of a set of the warp's lanes, in 64 bits.
  Value* set_from_warp(Value* lanes) const {
    if (divides_warps(job)) {
      lanes = builder.CreateLShr(lanes, builder.CreateZExt(grid.first_lane(job, builder), lanes->getType()));
      lanes = builder.CreateAnd(lanes, maskTrailingOnes<uint64_t>(job.lowered.sub_group_size));
    }
    return builder.CreateZExt(lanes, builder.getInt64Ty());
  }

  const Job& job;
  const Grid& grid;
  IRBuilderBase& builder;
};

Value* expand_shuffle(const WarpLanes& lanes, const CallInst& call) {
  Value* value = call.getArgOperand(0);
  Value* lane = lanes.to_warp(call.getArgOperand(1));
  if (builtin_of(call) == Builtin::partial_shuffle)
    return lanes.grid.partial_shuffle(lanes.builder, value, lane, lanes.set_to_warp(call.getArgOperand(2)));
  const bool is_divergent = literal_argument(call, 2) != 0;
  return is_divergent ? lanes.grid.divergent_shuffle(lanes.builder, value, lane)
                      : lanes.grid.shuffle(lanes.builder, value, lane);
}

Value* expand_partial_ballot(const WarpLanes& lanes, const CallInst& call) {
  Value* members = call.getArgOperand(1);
  Value* votes = lanes.grid.partial_ballot(lanes.builder, call.getArgOperand(0), lanes.set_to_warp(members));
  return lanes.builder.CreateAnd(lanes.set_from_warp(votes), members);
}

} // namespace

Value* Grid::first_lane(const Job& job, IRBuilderBase& builder) const {
  if (!divides_warps(job)) return builder.getInt32(0);
  return builder.CreateAnd(linear_thread_id(job, *this, builder), job.warp_size - job.lowered.sub_group_size);
}

Value* Grid::lane(const Job& job, IRBuilderBase& builder) const {
  return builder.CreateURem(linear_thread_id(job, *this, builder), builder.getInt32(job.lowered.sub_group_size));
}

Value* Grid::sub_group_id(const Job& job, IRBuilderBase& builder) const {
  return builder.CreateUDiv(linear_thread_id(job, *this, builder), builder.getInt32(job.lowered.sub_group_size));
}

void plan_sub_groups(Job& job, uint32_t warp_size) {
  const uint32_t size = job.lowered.sub_group_size;
  job.warp_size = warp_size;
  job.lowered.static_local_bytes =
      job.local_variable_bytes +
      alignTo(scratch_per_sub_group(job) * divideCeil(job.group_size_bound(), size), abi::local_alignment);
}

void expand_group_builtins(Job& job, const Grid& grid, Value* scratch, Value* local_memory) {
  for (CallInst* call : all_of_type<CallInst>(*job.kernel)) {
    const std::optional<Builtin> builtin = builtin_of(*call);
    if (!builtin) continue;
    IRBuilder<> builder(call);
    const WarpLanes lanes{job, grid, builder};
    switch (*builtin) {
    case Builtin::local_memory: replace(*call, local_memory); break;
    case Builtin::group_scratch: replace(*call, scratch); break;
    case Builtin::sub_group_lane: replace(*call, grid.lane(job, builder)); break;
    case Builtin::sub_group_id: replace(*call, grid.sub_group_id(job, builder)); break;
    case Builtin::shuffle:
    case Builtin::partial_shuffle: replace(*call, expand_shuffle(lanes, *call)); break;
    case Builtin::ballot: replace(*call, lanes.set_from_warp(grid.ballot(builder, call->getArgOperand(0)))); break;
    case Builtin::partial_ballot: replace(*call, expand_partial_ballot(lanes, *call)); break;
    case Builtin::active_lanes: replace(*call, lanes.set_from_warp(grid.active_lanes(builder))); break;
    case Builtin::partial_barrier:
      grid.partial_barrier(builder, lanes.set_to_warp(call->getArgOperand(0)));
      call->eraseFromParent();
      break;
    case Builtin::barrier:
      grid.barrier(builder);
      call->eraseFromParent();
      break;
    case Builtin::sub_group_barrier:
      grid.sub_group_barrier(builder);
      call->eraseFromParent();
      break;
    default: break;
    }
  }
}

void expand_group_builtins(Job& job, const Grid& grid) {
  const uint64_t scratch = job.lowered.static_local_bytes;
  auto* memory = scratch ? shared_memory(*job.module, "group_scratch", scratch) : nullptr;
  // Unless the variable is marked as used, LLVM splits it into variables of the types that it is accessed with, and PTX
  // lacks some of those types.
  if (memory) appendToCompilerUsed(*job.module, cast<GlobalValue>(memory->stripPointerCasts()));
  expand_group_builtins(job, grid, memory, shared_memory(*job.module, "local_memory", 0));
}

} // namespace candor::lower
