// Changes to valid kernels that get around the faults and blind spots of particular drivers.
#include "compiler/format/launch_abi.hpp"
#include "compiler/lower/checks/origins.hpp"
#include "compiler/lower/llvm_passes.hpp"
#include "compiler/lower/spirv/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower::spirv {
namespace {

/// Intel's CPU compiler joins stores of equal bytes to a private array into a memset, and when it vectorises, does that
/// for only one work-item. It leaves volatile stores alone.
void pin_fills_of_private_memory(Function& kernel) {
  for (StoreInst* store : all_of_type<StoreInst>(kernel))
    if (isa<Constant>(store->getValueOperand()) && isBytewiseValue(store->getValueOperand(), kernel.getDataLayout()) &&
        isa<AllocaInst>(getUnderlyingObjectAggressive(store->getPointerOperand())))
      store->setVolatile(true);
}

/// Intel's runtime for CPUs may put a variable at any multiple of 16, and still count on the alignment that it states.
void promise_less_of_variables(Function& kernel) {
  for (Instruction& each : instructions(kernel)) {
    if (auto* variable = dyn_cast<AllocaInst>(&each))
      variable->setAlignment(std::min(variable->getAlign(), trusted_alignment));
    if (isa<LoadInst, StoreInst>(each))
      setLoadStoreAlignment(&each, std::min(getLoadStoreAlignment(&each), trusted_alignment));
  }
}

/// Whether all that is done with an address is to load from it at constant offsets.
bool is_read_at_constant_offsets(const Value* address) {
  return all_of(address->users(), [](const User* user) {
    const auto* step = dyn_cast<GetElementPtrInst>(user);
    return isa<LoadInst>(user) || (step && step->hasAllConstantIndices() && is_read_at_constant_offsets(step));
  });
}

/// Intel's GPU driver makes USM resident only for a kernel in which its compiler has found an address that is an
/// integer of the arguments, or is loaded from memory. The search misses one that passes through a private array which
/// is then kept in registers. So a kernel with any less plain address gets a store through a loaded pointer, which
/// never runs.
void show_indirect_access(Function& kernel) {
  Argument* arguments = kernel.getArg(0);
  const auto is_captured = [&](const IntToPtrInst* pointer) {
    const auto* load = dyn_cast<LoadInst>(pointer->getOperand(0));
    return load && getUnderlyingObject(load->getPointerOperand()) == arguments;
  };
  if (is_read_at_constant_offsets(arguments) && all_of(all_of_type<IntToPtrInst>(kernel), is_captured)) return;

  IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto word_at = [&](Value* address, size_t offset) {
    return builder.CreateLoad(builder.getInt64Ty(), builder.CreatePtrAdd(address, builder.getInt64(offset)));
  };
  Value* has_no_groups = builder.CreateIsNull(word_at(arguments, offsetof(abi::LaunchHeader, groups)));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(has_no_groups, builder.GetInsertPoint(), false));
  Type* global = builder.getPtrTy(global_space);
  Value* record = builder.CreateIntToPtr(word_at(arguments, offsetof(abi::LaunchHeader, trap)), global);
  builder.CreateStore(builder.getInt32(0), builder.CreateIntToPtr(word_at(record, 0), global));
}

} // namespace

bool may_displace_local_memory(const Job& job) {
  if (job.facts.kind != KernelKind::nd_range) return false;
  const auto may_be_local = [](const Origin& origin) {
    return origin.is_local() || origin.kind == Origin::Kind::trusted || origin.kind == Origin::Kind::unknown;
  };
  return any_of(instructions(*job.kernel), [&](Instruction& access) {
    if (!access.isAtomic() || isa<FenceInst>(access)) return false;
    const bool is_store = isa<StoreInst>(access);
    const Value* value = isa<LoadInst>(access) ? &access : access.getOperand(is_store ? 0 : 1);
    return access.getDataLayout().getTypeSizeInBits(value->getType()) == 64 &&
           any_of(origins_of(job, access.getOperand(is_store ? 1 : 0)), may_be_local);
  });
}

void work_around_drivers(Function& kernel) {
  // Intel's CPU compiler does not vectorise a loop that has several entries. It then emulates sub-groups, and that
  // loses values across barriers.
  run_passes(*kernel.getParent(), "function(fix-irreducible)");
  pin_fills_of_private_memory(kernel);
  promise_less_of_variables(kernel);
  show_indirect_access(kernel);
}

} // namespace candor::lower::spirv
