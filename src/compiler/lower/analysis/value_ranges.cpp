#include "compiler/lower/analysis/value_ranges.hpp"

#include "format/launch_abi.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace candor::lower {
namespace {

using Step = IntervalStep::Operation;

// Past these limits a value counts as unknown, which keeps lowering fast.
constexpr unsigned max_expression_depth = 200;
constexpr unsigned max_visits = 50'000;

/// Returns the width of an integer or a pointer, or 0 for a type that has no intervals.
unsigned interval_bits(const Value* value) {
  const Type* type = value->getType();
  if (type->isPointerTy()) return 64;
  return type->isIntegerTy() && type->getIntegerBitWidth() <= 64 ? type->getIntegerBitWidth() : 0;
}

Step narrowing_step(CmpInst::Predicate predicate) {
  if (ICmpInst::isEquality(predicate)) return predicate == CmpInst::ICMP_EQ ? Step::equal : Step::not_equal;
  if (ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate))
    return CmpInst::isSigned(predicate) ? Step::at_most : Step::at_most_unsigned;
  return CmpInst::isSigned(predicate) ? Step::at_least : Step::at_least_unsigned;
}

/// Guesses whether a loop variable decreases. Each launch checks what follows from the guess.
bool counts_down(const PHINode& phi) {
  using namespace PatternMatch;
  return any_of(phi.incoming_values(), [&](Value* next) {
    const auto self = m_Specific(&phi);
    return match(next, m_Add(self, m_Negative())) || match(next, m_Sub(self, m_Value())) ||
           match(next, m_Shr(self, m_Value())) || match(next, m_IDiv(self, m_Value()));
  });
}

/// Describes a value that equals `inner + addend`, provided that `inner` lies in `valid`.
struct Wrapper {
  Value* inner;
  int64_t addend = 0;
  Interval valid = Interval::full(64);
};

/// Describes a value as a wrapper around another, if it is one. A comparison often tests a conversion of an index, or
/// the index plus a constant, rather than the index itself.
std::optional<Wrapper> unwrap(Value* value) {
  using namespace PatternMatch;
  Value* inner = nullptr;
  const APInt* literal = nullptr;
  const APInt* again = nullptr;
  const unsigned bits = interval_bits(value);
  if (bits == 0) return std::nullopt;
  if (match(value, m_AddLike(m_Value(inner), m_APInt(literal)))) return Wrapper{inner, literal->getSExtValue()};
  if (match(value, m_SExt(m_Value(inner)))) return Wrapper{inner};
  if (match(value, m_ZExt(m_Value(inner)))) return Wrapper{inner, 0, {0, INT64_MAX}};
  if (match(value, m_Trunc(m_Value(inner))) && interval_bits(inner) != 0)
    return Wrapper{inner, 0, Interval::full(bits)};
  if (match(value, m_And(m_Value(inner), m_APInt(literal))) && literal->isMask() && literal->isNonNegative())
    return Wrapper{inner, 0, {0, literal->getSExtValue()}};
  if (match(value, m_AShr(m_Shl(m_Value(inner), m_APInt(literal)), m_APInt(again))) && *literal == *again &&
      literal->ult(bits))
    return Wrapper{inner, 0, Interval::full(bits - literal->getZExtValue())};
  return std::nullopt;
}

} // namespace

std::optional<Step> step_for(const Instruction& instruction) {
  if (const auto* bitwise = dyn_cast<PossiblyDisjointInst>(&instruction); bitwise && bitwise->isDisjoint())
    return Step::add;
  switch (instruction.getOpcode()) {
  case Instruction::Add: return Step::add;
  case Instruction::Sub: return Step::subtract;
  case Instruction::Mul: return Step::multiply;
  case Instruction::SDiv: return Step::divide;
  case Instruction::UDiv: return Step::divide_unsigned;
  case Instruction::SRem: return Step::remainder;
  case Instruction::URem: return Step::remainder_unsigned;
  case Instruction::Shl: return Step::shift_left;
  case Instruction::AShr: return Step::shift_right;
  case Instruction::LShr: return Step::shift_right_unsigned;
  case Instruction::And: return Step::bit_and;
  case Instruction::Or:
  case Instruction::Xor: return Step::bit_or_xor;
  default: break;
  }
  const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction);
  if (!extreme) return std::nullopt;
  if (extreme->isMin()) return extreme->isSigned() ? Step::minimum : Step::minimum_unsigned;
  return extreme->isSigned() ? Step::maximum : Step::maximum_unsigned;
}

std::optional<IntervalProgram::Id> launch_size(const Job& job, IntervalProgram& program, Builtin size,
                                               const CallInst& call) {
  using abi::LaunchHeader;
  const auto element = [&](size_t first, unsigned bits) {
    return program.add(Step::argument, bits, {},
                       {static_cast<int64_t>(first + literal_argument(call, 0) * bits / 8), 0});
  };
  if (size == Builtin::global_size) return element(offsetof(LaunchHeader, global), 64);
  if (size == Builtin::global_offset)
    return job.request.variant.offset ? element(abi::offset_position(job.facts.closure_size), 64)
                                      : program.constant(64, {0, 0});
  // The group sizes of a range kernel are chosen after its variant, so only those of an nd_range are known.
  if (job.facts.kind != KernelKind::nd_range) return std::nullopt;
  if (size == Builtin::group_count) return element(offsetof(LaunchHeader, groups), 64);
  if (size != Builtin::local_size) return std::nullopt;
  return program.add(Step::zero_extend, 64, {element(offsetof(LaunchHeader, local), 16)}, {16, 0});
}

ValueRanges::Id ValueRanges::range(Value* value, const Condition* known) {
  const unsigned bits = interval_bits(value);
  if (bits == 0) return program_.any(64);
  if (const auto* literal = dyn_cast<ConstantInt>(value))
    return program_.constant(bits, {literal->getSExtValue(), literal->getSExtValue()});
  auto* instruction = dyn_cast<Instruction>(value);
  if (const auto found = ranges_.find({value, known}); found != ranges_.end()) return found->second;
  if (!instruction || depth_ == max_expression_depth || ++visits_ > max_visits) return program_.any(bits);

  const SaveAndRestore deeper(depth_, depth_ + 1);
  const Id id = narrowed(value, of_definition(*instruction, known), known);
  journal_.emplace_back(value, known);
  return ranges_[{value, known}] = id;
}

ValueRanges::Id ValueRanges::of_definition(Instruction& instruction, const Condition* known) {
  using namespace PatternMatch;
  const unsigned bits = interval_bits(&instruction);
  const auto operand = [&](unsigned index) { return range(instruction.getOperand(index), known); };
  if (match(&instruction, m_Xor(m_Value(), m_AllOnes())))
    return program_.add(Step::subtract, bits, {operand(1), operand(0)});
  if (const std::optional<Step> step = step_for(instruction))
    return program_.add(*step, bits, {operand(0), operand(1)});
  // A phi ignores `known`. Its edges have conditions of their own, and in a loop those are about the previous
  // iteration.
  if (auto* phi = dyn_cast<PHINode>(&instruction)) return known ? range(phi, nullptr) : of_phi(*phi);
  if (auto* call = dyn_cast<CallInst>(&instruction)) return of_call(*call);
  if (auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return of_address(*address, known);
  if (auto* select = dyn_cast<SelectInst>(&instruction))
    return program_.add(Step::either, bits,
                        {range(select->getTrueValue(), conditions_.given(select->getCondition(), true, known)),
                         range(select->getFalseValue(), conditions_.given(select->getCondition(), false, known))});
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    const std::optional<uint64_t> offset = closure_offset_of(job_, *load);
    const bool is_captured = offset && bits % 8 == 0 && *offset + bits / 8 <= job_.facts.closure_size;
    return is_captured ? argument(abi::closure_offset + *offset, bits) : program_.any(bits);
  }

  const unsigned source_bits = instruction.getNumOperands() == 1 ? interval_bits(instruction.getOperand(0)) : 0;
  if (source_bits == 0) return program_.any(bits);
  if (isa<SExtInst, FreezeInst>(instruction) || (isa<PtrToIntInst, IntToPtrInst>(instruction) && source_bits == bits))
    return operand(0);
  if (isa<ZExtInst>(instruction)) return program_.add(Step::zero_extend, bits, {operand(0)}, {source_bits, 0});
  return isa<TruncInst>(instruction) ? program_.add(Step::truncate, bits, {operand(0)}) : program_.any(bits);
}

ValueRanges::Id ValueRanges::argument(uint64_t offset, unsigned bits) {
  return program_.add(Step::argument, bits, {}, {static_cast<int64_t>(offset), 0});
}

ValueRanges::Id ValueRanges::of_call(CallInst& call) {
  constexpr std::pair<Builtin, Builtin> ids_and_sizes[] = {{Builtin::global_id, Builtin::global_size},
                                                           {Builtin::group_id, Builtin::group_count},
                                                           {Builtin::local_id, Builtin::local_size}};
  const std::optional<Builtin> builtin = builtin_of(call);
  for (const auto& [id, size] : ids_and_sizes)
    if (const std::optional<Id> count = builtin == id ? launch_size(job_, program_, size, call) : std::nullopt)
      return program_.add(Step::index, 64, {*count});
  const std::optional<Id> size = builtin ? launch_size(job_, program_, *builtin, call) : std::nullopt;
  return size.value_or(program_.any(interval_bits(&call)));
}

ValueRanges::Id ValueRanges::of_address(GetElementPtrInst& address, const Condition* known) {
  SmallMapVector<Value*, APInt, 4> scales;
  APInt fixed(64, 0);
  if (!address.collectOffset(job_.module->getDataLayout(), 64, scales, fixed)) return program_.any(64);
  const auto literal = [&](const APInt& bytes) {
    return program_.constant(64, {bytes.getSExtValue(), bytes.getSExtValue()});
  };
  Id sum = range(address.getPointerOperand(), known);
  for (const auto& [index, scale] : scales) {
    const Id steps = range(index, known);
    const Id bytes = scale.isOne() ? steps : program_.add(Step::multiply, 64, {steps, literal(scale)});
    sum = program_.add(Step::add, 64, {sum, bytes});
  }
  return fixed.isZero() ? sum : program_.add(Step::add, 64, {sum, literal(fixed)});
}

std::optional<ValueRanges::Id> ValueRanges::of_edges(PHINode& phi, bool back_edges) {
  std::optional<Id> all;
  for (const auto& [value, from] : zip(phi.incoming_values(), phi.blocks())) {
    if (conditions_.is_back_edge(from, phi.getParent()) != back_edges) continue;
    const Id one = range(value, conditions_.on_edge(from, phi.getParent()));
    all = all ? program_.add(Step::either, interval_bits(&phi), {*all, one}) : one;
  }
  return all;
}

/// Bounds a loop variable by induction. The hypothesis is that it never moves back past its first value. The loop's
/// condition then bounds the next value, and each launch checks that the next value satisfies the hypothesis too.
ValueRanges::Id ValueRanges::of_phi(PHINode& phi) {
  const unsigned bits = interval_bits(&phi);
  ranges_[{&phi, nullptr}] = program_.any(bits); // An irreducible loop leads back here by an edge that is no back edge.
  const Id first = of_edges(phi, false).value_or(program_.any(bits));
  const int64_t far_end = counts_down(phi) ? Interval::full(bits).low : Interval::full(bits).high;
  const Id hypothesis = program_.add(Step::either, bits, {first, program_.constant(bits, {far_end, far_end})});

  const size_t proved = journal_.size();
  ranges_[{&phi, nullptr}] = hypothesis;
  const std::optional<Id> next = of_edges(phi, true);
  while (journal_.size() > proved) ranges_.erase(journal_.pop_back_val());
  if (!next) return first;
  return program_.add(Step::assuming, bits, {*next, hypothesis, program_.add(Step::either, bits, {first, *next})});
}

/// Narrows `id`, which is the range of `value`, by each of the `known` conditions, the outermost first.
ValueRanges::Id ValueRanges::narrowed(Value* value, Id id, const Condition* known) {
  SmallVector<const Condition*> all;
  for (; known; known = known->outer) all.push_back(known);
  for (const Condition* condition : reverse(all))
    for (const bool swapped : {false, true}) id = narrowed_by(value, id, *condition, swapped);
  return id;
}

/// Narrows `id`, which is the range of `value`, if one side of the condition is that value or a wrapper around it.
ValueRanges::Id ValueRanges::narrowed_by(Value* value, Id id, const Condition& condition, bool swapped) {
  Value* const tested = swapped ? condition.right : condition.left;
  SmallVector<Wrapper, 4> wrappers;
  for (Value* outer = tested; outer != value; outer = wrappers.back().inner) {
    const std::optional<Wrapper> wrapper = wrappers.size() < 4 ? unwrap(outer) : std::nullopt;
    if (!wrapper) return id;
    wrappers.push_back(*wrapper);
  }

  const CmpInst::Predicate predicate =
      swapped ? CmpInst::getSwappedPredicate(condition.predicate) : condition.predicate;
  const Id bound = range(swapped ? condition.left : condition.right, condition.outer);
  const Id before = wrappers.empty() ? id : range(tested, condition.outer);
  Id after = program_.add(narrowing_step(predicate), interval_bits(tested), {before, bound},
                          {CmpInst::isStrictPredicate(predicate), 0});
  for (const auto& [inner, addend, valid] : wrappers) {
    const unsigned bits = interval_bits(inner);
    if (addend != 0) after = program_.add(Step::subtract, bits, {after, program_.constant(bits, {addend, addend})});
    if (valid != Interval::full(64))
      after = program_.add(Step::assuming, bits, {range(inner, condition.outer), program_.constant(64, valid), after});
  }
  return wrappers.empty() ? after : program_.add(Step::equal, interval_bits(value), {id, after});
}

} // namespace candor::lower
