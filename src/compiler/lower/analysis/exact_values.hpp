// Expresses the integers and the branches of a kernel exactly, in the variables of format/access_model.hpp.
#pragma once

#include "compiler/lower/analysis/evolution.hpp"
#include "compiler/lower/analysis/interval_program.hpp"
#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// A step of the program, and the bits of the variables that it depends on. A truth value is 0 or 1.
struct Exact {
  IntervalProgram::Id id;
  uint32_t variables;
};

/// Each function returns nothing where a value depends on memory, or on an operation that has no step.
class ExactValues {
public:
  ExactValues(const Job& job, IntervalProgram& program) : evolution(*job.kernel), job_(job), program_(program) {}

  std::optional<Exact> of(const SCEV* expression);

  /// Returns the expression of a value, in which the loops that have ended before `user` have their final values.
  const SCEV* as_seen_by(const Instruction& user, Value* value);

  /// Returns a value that is 1 only if the work-item reaches a block, in the present iterations of its loops.
  std::optional<Exact> reaches(BasicBlock* block);

  /// Returns the bits of the variables that have a meaning in a block.
  uint32_t variables_in(const BasicBlock* block) const;

  Evolution evolution;

private:
  using Step = IntervalStep::Operation;
  using Operands = std::initializer_list<std::optional<Exact>>;

  std::optional<Exact> apply(Step step, unsigned bits, Operands operands, Interval immediate = {});
  Exact literal(unsigned bits, int64_t value) { return {program_.constant(bits, {value, value}), 0}; }
  std::optional<Exact> variable(unsigned number, std::optional<Exact> count);

  std::optional<Exact> of_operand(const Instruction& user, unsigned index);
  std::optional<Exact> of_expression(const SCEV* expression);
  std::optional<Exact> of_instruction(Instruction& instruction);
  std::optional<Exact> of_builtin(CallInst& call);
  std::optional<Exact> of_test(Value* test, bool outcome, bool is_exact);
  std::optional<Exact> least_trip_count(const Loop* loop);
  std::optional<Exact> trip_count(const Loop* loop);
  std::optional<Exact> iteration(const Loop* loop);

  std::optional<Exact> reaches_by_edges(BasicBlock* block);
  bool always_leads_to(BasicBlock* from, const BasicBlock* to) const;

  const Job& job_;
  IntervalProgram& program_;
  DenseMap<const SCEV*, std::optional<Exact>> values_;
  DenseMap<const BasicBlock*, std::optional<Exact>> reached_;
  DenseMap<const Loop*, unsigned> loop_variables_;
  unsigned depth_ = 0;
};

} // namespace candor::lower
