// Bounds the integers and addresses of a kernel by its launch's sizes and its captured values.
#pragma once

#include "compiler/lower/analysis/conditions.hpp"
#include "compiler/lower/analysis/interval_program.hpp"

namespace candor::lower {

/// Returns the step for an arithmetic instruction with two operands, if it has one.
std::optional<IntervalStep::Operation> step_for(const Instruction& instruction);

/// Returns the step that reads one of the launch's sizes, on the axis that `call` asks for. Returns nothing if the
/// built-in `size` is no such size, or if the launch does not state it.
std::optional<IntervalProgram::Id> launch_size(const Job& job, IntervalProgram& program, Builtin size,
                                               const CallInst& call);

/// This analysis relies on no flag such as `nsw` or `inbounds`, because real programs break those promises.
class ValueRanges {
public:
  using Id = IntervalProgram::Id;

  ValueRanges(const Job& job, IntervalProgram& program) : job_(job), program_(program), conditions_(*job.kernel) {}

  /// Returns a step whose result contains each value that `value` has in `block`, for any work-item.
  Id in_block(Value* value, const BasicBlock* block) { return range(value, conditions_.in(block)); }

private:
  using Key = std::pair<Value*, const Condition*>;

  Id range(Value* value, const Condition* known);
  Id of_definition(Instruction& instruction, const Condition* known);
  Id of_call(CallInst& call);
  Id of_address(GetElementPtrInst& address, const Condition* known);
  Id of_phi(PHINode& phi);
  std::optional<Id> of_edges(PHINode& phi, bool back_edges);
  Id argument(uint64_t offset, unsigned bits);

  Id narrowed(Value* value, Id id, const Condition* known);
  Id narrowed_by(Value* value, Id id, const Condition& condition, bool swapped);

  const Job& job_;
  IntervalProgram& program_;
  PathConditions conditions_;
  DenseMap<Key, Id> ranges_;
  SmallVector<Key> journal_; ///< It lists the keys of `ranges_` in the order of their insertion.
  unsigned depth_ = 0;
  unsigned visits_ = 0;
};

} // namespace candor::lower
