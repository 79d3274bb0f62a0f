#include "compiler/lower/targets/amdgcn/atomics.hpp"

#include "compiler/lower/ir/origins.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

/// HIP's limit on a kernel's arguments.
constexpr uint64_t max_argument_bytes = 4096;

/// Rewrites a subtraction as an addition. Integer addition works on any memory, and the hardware has no atomic
/// subtraction of floats.
void turn_subtraction_into_addition(AtomicRMWInst& atomic) {
  const bool is_integer = atomic.getOperation() == AtomicRMWInst::Sub;
  if (!is_integer && atomic.getOperation() != AtomicRMWInst::FSub) return;
  IRBuilder<> builder(&atomic);
  Value* operand = atomic.getValOperand();
  atomic.setOperand(1, is_integer ? builder.CreateNeg(operand) : builder.CreateFNeg(operand));
  atomic.setOperation(is_integer ? AtomicRMWInst::Add : AtomicRMWInst::FAdd);
}

/// Returns the capture that an atomic's address comes from. A wrong answer is harmless, since it only chooses the span
/// that the address is compared with.
std::optional<uint32_t> capture_of(const Job& job, AtomicRMWInst& atomic) {
  for (const Origin& origin : origins_of(job, atomic.getPointerOperand()))
    if (origin.kind == Origin::Kind::pointer || origin.kind == Origin::Kind::accessor) return origin.capture;
  return std::nullopt;
}

/// Returns a copy of the atomic for the device's own memory, or null if LLVM would make the same code of it.
AtomicRMWInst* make_native_copy(AtomicRMWInst& atomic, const Machine& machine) {
  LLVMContext& context = atomic.getContext();
  auto* copy = cast<AtomicRMWInst>(atomic.clone());
  copy->insertBefore(atomic.getIterator());
  copy->setOperand(0, PoisonValue::get(PointerType::get(context, AMDGPUAS::GLOBAL_ADDRESS)));
  const bool was_loop = machine.expands(*copy);
  for (const StringRef promise : {"amdgpu.no.fine.grained.memory", "amdgpu.no.remote.memory"})
    copy->setMetadata(promise, MDNode::get(context, {}));
  if (was_loop && !machine.expands(*copy)) return copy;
  copy->eraseFromParent();
  return nullptr;
}

/// Returns the offset of a capture's span among the kernel's arguments, or nothing if they have no room for it.
std::optional<uint64_t> span_position(Job& job, uint32_t capture) {
  std::vector<uint32_t>& captures = job.lowered.atomic_captures;
  if (!is_contained(captures, capture)) {
    if (job.argument_bytes() + sizeof(DeviceSpan) > max_argument_bytes) return std::nullopt;
    captures.push_back(capture);
  }
  return job.argument_bytes() - (captures.end() - find(captures, capture)) * sizeof(DeviceSpan);
}

void add_fast_path(const Job& job, AtomicRMWInst& atomic, AtomicRMWInst& native, uint64_t span) {
  IRBuilder<> builder(&atomic);
  const auto field = [&](size_t offset) {
    return builder.CreateLoad(builder.getInt64Ty(),
                              builder.CreatePtrAdd(job.kernel->getArg(0), builder.getInt64(span + offset)));
  };
  Value* address = atomic.getPointerOperand();
  Value* distance =
      builder.CreateSub(builder.CreatePtrToInt(address, builder.getInt64Ty()), field(offsetof(DeviceSpan, first)));
  Value* is_inside = builder.CreateICmpULT(distance, field(offsetof(DeviceSpan, bytes)));
  native.setOperand(0, builder.CreateAddrSpaceCast(address, native.getPointerOperand()->getType()));

  Instruction* fast = nullptr;
  Instruction* slow = nullptr;
  SplitBlockAndInsertIfThenElse(is_inside, atomic.getIterator(), &fast, &slow);
  builder.SetInsertPoint(&atomic);
  PHINode* old = builder.CreatePHI(atomic.getType(), 2);
  atomic.replaceAllUsesWith(old);
  // These calls keep the optimiser from merging the two paths, which would drop the metadata of the fast one.
  builder.SetInsertPoint(fast);
  builder.CreateIntrinsic(Intrinsic::sideeffect, {});
  native.moveBefore(builder.CreateIntrinsic(Intrinsic::sideeffect, {})->getIterator());
  atomic.moveBefore(slow->getIterator());
  old->addIncoming(&native, fast->getParent());
  old->addIncoming(&atomic, slow->getParent());
}

} // namespace

void add_native_amd_atomics(Job& job, const Machine& machine) {
  for (AtomicRMWInst* atomic : all_of_type<AtomicRMWInst>(*job.kernel)) {
    turn_subtraction_into_addition(*atomic);
    const std::optional<uint32_t> capture = capture_of(job, *atomic);
    if (!capture) continue;
    AtomicRMWInst* native = make_native_copy(*atomic, machine);
    if (!native) continue;
    if (const std::optional<uint64_t> span = span_position(job, *capture))
      add_fast_path(job, *atomic, *native, *span);
    else
      native->eraseFromParent();
  }
}

} // namespace candor::lower
