#include "compiler/lower/passes/waiting.hpp"

#include "compiler/lower/analysis/stalls.hpp"
#include "compiler/lower/ir/geometry.hpp"
#include "compiler/lower/ir/linking.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/ir/origins.hpp"
#include "compiler/lower/passes/atomics.hpp"
#include "compiler/lower/passes/device_variables.hpp"
#include "compiler/lower/passes/reconvergence.hpp"
#include "compiler/lower/passes/traps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

/// A waiting work-item calls the runtime each time that it has gone round this many times.
constexpr uint64_t rounds_between_calls = 1 << 12;

/// Returns whether an instruction looks at memory that another work-item may change, and can be repeated to no effect.
/// An addition counts only if it adds nothing, since a loop that takes numbers from a counter makes progress.
bool is_poll(const Instruction& instruction) {
  using enum AtomicRMWInst::BinOp;
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return !load->isSimple() && !isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand()));
  const auto* change = dyn_cast<AtomicRMWInst>(&instruction);
  if (!change) return isa<AtomicCmpXchgInst>(instruction);
  return is_contained({Xchg, And, Or, Max, Min, UMax, UMin}, change->getOperation()) ||
         PatternMatch::match(change->getValOperand(), PatternMatch::m_Zero());
}

/// Drops the phis that only keep the result of a poll for the test of the next iteration. One that a compare-and-swap
/// takes as an operand stays, since each such retry is nearer to success.
SmallVector<Value*> without_copies_of(Instruction& poll, SmallVector<Value*> phis) {
  erase_if(phis, [&](const Value* phi) {
    return !isa<AtomicCmpXchgInst>(poll) && any_of(cast<PHINode>(phi)->incoming_values(), [&](const Value* next) {
      while (isa<CastInst>(next)) next = cast<CastInst>(next)->getOperand(0);
      return next == &poll;
    });
  });
  return phis;
}

/// Returns a poll that decides whether the loop goes on, if the loop can repeat it with nothing else changing.
Instruction* poll_of(const Loop& loop, const LoopInfo& loops) {
  SmallVector<Value*> exits;
  SmallVector<Value*> branches;
  for (BasicBlock* block : loop.blocks()) {
    if (any_of(*block, [](const Instruction& each) { return builtin_of(each) == Builtin::barrier; })) return nullptr;
    Instruction* end = block->getTerminator();
    if (end->getNumSuccessors() < 2) continue;
    branches.push_back(end->getOperand(0));
    if (loop.isLoopExiting(block)) exits.push_back(end->getOperand(0));
  }
  // The exit may test what the last iteration has read.
  for (Value* phi : LoopInputs(loop, exits).carried) append_range(branches, cast<PHINode>(phi)->incoming_values());
  for (Instruction* read : LoopInputs(loop, branches).reads) {
    if (!is_poll(*read) || loops.getLoopFor(read->getParent()) != &loop) continue;
    exits.push_back(read);
    if (can_stall(loop, without_copies_of(*read, LoopInputs(loop, exits).carried))) return read;
    exits.pop_back();
  }
  return nullptr;
}

/// Returns whether only this kernel is likely to end the wait: it writes to that memory itself, and the poll is not
/// meant to see the host's writes.
bool waits_for_own_kernel(const Job& job, Instruction& poll) {
  if (job.facts.kind == KernelKind::single_task || poll.hasMetadata(system_scope_mark)) return false;
  const SmallVector<Origin, 2> polled = origins_of(job, accessed_address(poll));
  return any_of(instructions(*job.kernel), [&](Instruction& other) {
    Value* address = isa<LoadInst>(other) || &other == &poll ? nullptr : accessed_address(other);
    return address && any_of(origins_of(job, address), [&](const Origin& each) { return is_contained(polled, each); });
  });
}

/// A loop that waits, as far as adding its counter needs to know it.
struct Wait {
  Instruction* poll;
  BasicBlock* preheader;
  SmallVector<Instruction*> progress; ///< These write to memory, so an iteration that runs one has not only waited.
  bool may_give_up;
};

Wait describe_wait(const Job& job, const Loop& loop, Instruction& poll) {
  Wait wait{&poll, loop.getLoopPreheader(), {}, waits_for_own_kernel(job, poll)};
  for (BasicBlock* block : loop.blocks())
    for (Instruction& each : *block) {
      Value* address = isa<LoadInst>(each) || is_poll(each) ? nullptr : accessed_address(each);
      if (address && !isa<AllocaInst>(getUnderlyingObject(address))) wait.progress.push_back(&each);
    }
  return wait;
}

void count_rounds(Job& job, const Wait& wait) {
  Value* observer = load_implicit_argument(job, {.kind = ImplicitArgument::Kind::wait_observer},
                                           PointerType::getUnqual(job.module->getContext()));
  IRBuilder<> builder(&job.kernel->getEntryBlock().front());
  Value* counter = builder.CreateAlloca(builder.getInt64Ty());
  IRBuilder<>(wait.preheader->getTerminator()).CreateStore(builder.getInt64(0), counter);
  for (Instruction* write : wait.progress) IRBuilder<>(write).CreateStore(builder.getInt64(0), counter);

  builder.SetInsertPoint(wait.poll);
  Value* rounds = builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), counter), builder.getInt64(1));
  builder.CreateStore(rounds, counter);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      builder.CreateIsNull(builder.CreateAnd(rounds, rounds_between_calls - 1)), wait.poll->getIterator(), false,
      MDBuilder(builder.getContext()).createUnlikelyBranchWeights()));
  const FunctionCallee ask =
      job.module->getOrInsertFunction("candor_check_wait", builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy(),
                                      builder.getInt64Ty(), builder.getInt32Ty());
  CallInst* gives_up = builder.CreateCall(ask, {observer, builder.CreateGlobalString(place_of(*wait.poll)),
                                                builder.CreateUDiv(rounds, builder.getInt64(rounds_between_calls)),
                                                builder.getInt32(wait.may_give_up)});
  gives_up->addFnAttr(Attribute::Cold);
  Instruction* stop = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(gives_up), builder.GetInsertPoint(), true);
  stop->setDebugLoc(wait.poll->getDebugLoc());
  add_trap(*stop, {.waits = true});
}

} // namespace

void guard_waiting_loops(Job& job) {
  if (!job.target->runs_group_on_one_thread() || !has_loops(*job.kernel) || none_of(instructions(*job.kernel), is_poll))
    return;
  run_passes(*job.module, "function(loop-simplify)");
  const DominatorTree dominators(*job.kernel);
  const LoopInfo loops(dominators);
  SmallVector<Wait> waits;
  SmallVector<BasicBlock*> headers;
  for (const Loop* loop : loops.getLoopsInPreorder())
    if (Instruction* poll = loop->getLoopPreheader() ? poll_of(*loop, loops) : nullptr) {
      waits.push_back(describe_wait(job, *loop, *poll));
      headers.push_back(loop->getHeader());
    }
  if (waits.empty()) return;

  job.waits = true;
  // Any other kernel runs one work-item at a time.
  const bool has_lanes = observes_sub_groups(job) || !calls_of(*job.module, Builtin::barrier).empty();
  if (has_lanes && !job.leader_only) reconverge_after_release(job, headers);
  for (const Wait& wait : waits) count_rounds(job, wait);
  number_traps(job);
  link_check_functions(*job.module, /*inlines=*/false);
  run_passes(*job.module, "function(sroa)");
}

} // namespace candor::lower
