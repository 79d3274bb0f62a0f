#include "compiler/lower/passes/scalars.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

namespace candor::lower {
namespace {

/// Each launch compares this many scalars at most.
constexpr size_t max_scalars = 12;

/// A program's exit waits for a variant that is being lowered, so a larger kernel gets none.
constexpr unsigned max_instructions = 3000;

/// A CPU gains from knowing the bound of a loop only if it can then unroll the loop completely.
constexpr uint64_t max_unrolled_on_cpu = 16;

/// Says what a scalar is used for. Only the last two are reason enough for another variant.
enum class Benefit { none, minor, loop_bound, divisor };

/// Returns the scalar that a load reads. The address of an accessor is an integer too, but it changes from run to run.
std::optional<Scalar> scalar_of(const Job& job, const LoadInst& load) {
  const std::optional<uint64_t> offset = closure_offset_of(job, load);
  const unsigned bits = load.getType()->isIntegerTy() ? load.getType()->getIntegerBitWidth() : 0;
  if (!offset || !load.isSimple() || !is_contained({8U, 16U, 32U, 64U}, bits) ||
      *offset + bits / 8 > job.facts.closure_size || std::ranges::count(job.facts.captures, *offset, &Capture::offset))
    return std::nullopt;
  return Scalar{static_cast<uint32_t>(*offset), bits / 8};
}

bool ends_loop(const Instruction& comparison, const LoopInfo& loops) {
  return any_of(comparison.users(), [&](const User* user) {
    const auto* branch = dyn_cast<BranchInst>(user);
    const Loop* loop = branch ? loops.getLoopFor(branch->getParent()) : nullptr;
    return loop && loop->isLoopExiting(branch->getParent());
  });
}

/// Follows a scalar through arithmetic, and returns the most that one of its uses would gain from a constant.
Benefit benefit_of(LoadInst& load, const LoopInfo& loops) {
  constexpr size_t max_values = 64;
  Benefit benefit = Benefit::none;
  SmallSetVector<Instruction*, 16> derived;
  derived.insert(&load);
  for (size_t next = 0; next < std::min(derived.size(), max_values); ++next)
    for (const Use& use : derived[next]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (user->isIntDivRem() && use.getOperandNo() == 1) return Benefit::divisor;
      if (builtin_of(*user) == Builtin::is_aligned && use.getOperandNo() == 1) return Benefit::divisor;
      if (isa<ICmpInst>(user) && ends_loop(*user, loops)) benefit = Benefit::loop_bound;
      const bool is_switch = isa<SwitchInst>(user) || user->getType()->isIntegerTy(1);
      if (is_switch || user->getOpcode() == Instruction::Mul || (user->isShift() && use.getOperandNo() == 1))
        benefit = std::max(benefit, Benefit::minor);
      // A random number that starts from a seed may end a loop too, but then it has passed through logical operations.
      const bool is_arithmetic = isa<CastInst, MinMaxIntrinsic, FreezeInst, PHINode, GetElementPtrInst>(user) ||
                                 (isa<BinaryOperator>(user) && user->getOpcode() != Instruction::Xor);
      if (is_arithmetic && user->getType()->isIntOrPtrTy()) derived.insert(user);
    }
  return benefit;
}

void list_candidates(Job& job) {
  // With -ffast-math, unrolling changes results, and they would then depend on when the other variant became ready.
  const auto may_reorder = [](const Instruction& each) { return isa<FPMathOperator>(each) && each.hasAllowReassoc(); };
  if (any_of(instructions(*job.kernel), may_reorder) || job.module->getInstructionCount() > max_instructions) return;

  const DominatorTree dominators(*job.kernel);
  const LoopInfo loops(dominators);
  std::map<std::pair<uint32_t, uint32_t>, Benefit> benefits;
  for (LoadInst* load : all_of_type<LoadInst>(*job.kernel))
    if (const std::optional<Scalar> scalar = scalar_of(job, *load)) {
      Benefit& best = benefits[{scalar->offset, scalar->bytes}];
      best = std::max(best, benefit_of(*load, loops));
    }
  std::vector<Scalar>& scalars = job.lowered.scalars;
  const auto add_all = [&](Benefit wanted, uint64_t limit) {
    for (const auto& [place, benefit] : benefits)
      if (benefit == wanted && scalars.size() < max_scalars) scalars.push_back({place.first, place.second, limit});
  };
  add_all(Benefit::divisor, UINT32_MAX);
  add_all(Benefit::loop_bound, job.target->runs_group_on_one_thread() ? max_unrolled_on_cpu + 1 : UINT32_MAX);
  if (!scalars.empty()) add_all(Benefit::minor, 0);
}

} // namespace

void specialize_scalars(Job& job) {
  const Variant& variant = job.request.variant;
  if (variant.scalars.empty()) return variant.checks == 0 ? list_candidates(job) : void();
  for (LoadInst* load : all_of_type<LoadInst>(*job.kernel))
    if (const std::optional<Scalar> scalar = scalar_of(job, *load))
      for (const Scalar& known : variant.scalars)
        if (known.offset == scalar->offset && known.bytes == scalar->bytes)
          replace(*load, ConstantInt::get(load->getType(), known.value));
}

} // namespace candor::lower
