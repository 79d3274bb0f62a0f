#include "compiler/lower/passes/atomics.hpp"

#include "compiler/lower/ir/origins.hpp"

#include <llvm/IR/IRBuilder.h>
#include <sycl/detail/builtins.hpp>
#include <sycl/memory_model.hpp>

namespace candor::lower {
namespace {

using detail::atomic_op;
using detail::atomic_type;
using sycl::memory_order;
using sycl::memory_scope;

/// Returns the argument `index` if it is a constant, and otherwise `strongest`.
template <class Enum> Enum known_or(const CallInst& call, unsigned index, Enum strongest) {
  const auto* value = dyn_cast<ConstantInt>(call.getArgOperand(index));
  return value ? static_cast<Enum>(value->getZExtValue()) : strongest;
}

AtomicOrdering ordering_of(memory_order order, bool reads, bool writes) {
  if (order == memory_order::seq_cst) return AtomicOrdering::SequentiallyConsistent;
  const bool acquire = reads && (order == memory_order::acquire || order == memory_order::acq_rel);
  const bool release = writes && (order == memory_order::release || order == memory_order::acq_rel);
  if (acquire) return release ? AtomicOrdering::AcquireRelease : AtomicOrdering::Acquire;
  return release ? AtomicOrdering::Release : AtomicOrdering::Monotonic;
}

AtomicRMWInst::BinOp operation_of(atomic_op op, atomic_type type) {
  const bool real = type == atomic_type::f32 || type == atomic_type::f64;
  const bool has_sign = type == atomic_type::i32 || type == atomic_type::i64;
  switch (op) {
  case atomic_op::add: return real ? AtomicRMWInst::FAdd : AtomicRMWInst::Add;
  case atomic_op::sub: return real ? AtomicRMWInst::FSub : AtomicRMWInst::Sub;
  case atomic_op::bit_and: return AtomicRMWInst::And;
  case atomic_op::bit_or: return AtomicRMWInst::Or;
  case atomic_op::bit_xor: return AtomicRMWInst::Xor;
  case atomic_op::min: return real ? AtomicRMWInst::FMin : has_sign ? AtomicRMWInst::Min : AtomicRMWInst::UMin;
  case atomic_op::max: return real ? AtomicRMWInst::FMax : has_sign ? AtomicRMWInst::Max : AtomicRMWInst::UMax;
  default: return AtomicRMWInst::Xchg;
  }
}

/// Returns the scope that a call gets. Programs often name too narrow a scope for global memory, which does no harm on
/// a GPU. So where one thread runs a work-group, only an access to local memory gets the scope of the work-group.
memory_scope scope_of(const Job& job, const CallInst& call) {
  const auto* address = find_if(call.args(), [](const Value* value) { return value->getType()->isPointerTy(); });
  if (!job.target->runs_group_on_one_thread() || address == call.arg_end())
    return known_or(call, call.arg_size() - 1, memory_scope::system);
  return all_of(origins_of(job, *address), std::mem_fn(&Origin::is_local)) ? memory_scope::work_group
                                                                           : memory_scope::system;
}

/// One call of an atomic built-in. The last two arguments of each such built-in are the order and the scope.
class AtomicCall {
public:
  AtomicCall(const Job& job, CallInst& call)
      : builder(&call), scope(job.target->sync_scope(call.getContext(), scope_of(job, call))), call_(call),
        order_(known_or(call, call.arg_size() - 2, memory_order::seq_cst)),
        fenced_(job.target->drops_read_modify_write_ordering()), device_scope_(job.device_scope()) {
    if (known_or(call, call.arg_size() - 1, memory_scope::system) != memory_scope::system) return;
    call.setMetadata(system_scope_mark, MDNode::get(call.getContext(), {}));
    builder.CollectMetadataToCopy(&call, call.getContext().getMDKindID(system_scope_mark));
  }

  /// Returns the ordering for the access itself. If the back end would drop the ordering of a read-modify-write, this
  /// emits fences on both sides of it instead.
  AtomicOrdering order(bool reads, bool writes) {
    const AtomicOrdering ordering = ordering_of(order_, reads, writes);
    if (!fenced_ || !reads || !writes) return ordering;
    if (isReleaseOrStronger(ordering)) builder.CreateFence(ordering, scope);
    if (isAcquireOrStronger(ordering))
      IRBuilder<>(call_.getNextNode()).CreateFence(AtomicOrdering::AcquireRelease, scope);
    return AtomicOrdering::Monotonic;
  }

  /// Returns the scope for a read-modify-write. Programs share `seq_cst` counters with the host under the device's
  /// scope, which works on a CPU. Where fences surround the operation they dominate its cost, so it gets the system's
  /// scope and works there too.
  SyncScope::ID scope_of_change() const {
    const bool widens = fenced_ && order_ == memory_order::seq_cst && scope == device_scope_;
    return widens ? SyncScope::ID{SyncScope::System} : scope;
  }

  AtomicOrdering fence_order() const { return ordering_of(order_, true, true); }

  IntegerType* bits_of(atomic_type type) {
    const bool narrow = type == atomic_type::i32 || type == atomic_type::u32 || type == atomic_type::f32;
    return builder.getIntNTy(narrow ? 32 : 64);
  }

  Value* operand(unsigned index, IntegerType* bits) { return builder.CreateTrunc(call_.getArgOperand(index), bits); }

  void finish(Value* old) { replace(call_, builder.CreateZExt(old, call_.getType())); }

  IRBuilder<> builder;
  SyncScope::ID scope;

private:
  CallInst& call_;
  memory_order order_;
  bool fenced_;
  SyncScope::ID device_scope_;
};

void expand_operation(const Job& job, CallInst& call) {
  AtomicCall access(job, call);
  IRBuilder<>& builder = access.builder;
  const auto op = static_cast<atomic_op>(literal_argument(call, 0));
  const auto type = static_cast<atomic_type>(literal_argument(call, 1));
  IntegerType* bits = access.bits_of(type);
  const Align align(bits->getBitWidth() / 8);
  Value* address = call.getArgOperand(2);
  Value* operand = access.operand(3, bits);

  if (op == atomic_op::load) {
    LoadInst* load = builder.CreateAlignedLoad(bits, address, align);
    load->setAtomic(access.order(true, false), access.scope);
    return access.finish(load);
  }
  if (op == atomic_op::store) {
    builder.CreateAlignedStore(operand, address, align)->setAtomic(access.order(false, true), access.scope);
    return access.finish(operand);
  }
  const AtomicRMWInst::BinOp operation = operation_of(op, type);
  if (AtomicRMWInst::isFPOperation(operation))
    operand = builder.CreateBitCast(operand, type == atomic_type::f32 ? builder.getFloatTy() : builder.getDoubleTy());
  const AtomicOrdering ordering = access.order(true, true);
  access.finish(builder.CreateBitCast(
      builder.CreateAtomicRMW(operation, address, operand, align, ordering, access.scope_of_change()), bits));
}

void expand_compare_exchange(const Job& job, CallInst& call) {
  AtomicCall access(job, call);
  IntegerType* bits = access.bits_of(static_cast<atomic_type>(literal_argument(call, 0)));
  Value* expected = access.operand(2, bits);
  Value* desired = access.operand(3, bits);
  const AtomicOrdering ordering = access.order(true, true);
  Value* outcome = access.builder.CreateAtomicCmpXchg(
      call.getArgOperand(1), expected, desired, Align(bits->getBitWidth() / 8), ordering,
      AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), access.scope_of_change());
  access.finish(access.builder.CreateExtractValue(outcome, 0));
}

} // namespace

void expand_atomics(Job& job) {
  job.lowered.has_atomics =
      !calls_of(*job.module, Builtin::atomic).empty() || !calls_of(*job.module, Builtin::compare_exchange).empty();
  for (CallInst* call : calls_of(*job.module, Builtin::atomic)) expand_operation(job, *call);
  for (CallInst* call : calls_of(*job.module, Builtin::compare_exchange)) expand_compare_exchange(job, *call);
  for (CallInst* call : calls_of(*job.module, Builtin::fence)) {
    AtomicCall access(job, *call);
    if (access.fence_order() != AtomicOrdering::Monotonic)
      access.builder.CreateFence(access.fence_order(), access.scope);
    call->eraseFromParent();
  }
}

} // namespace candor::lower
