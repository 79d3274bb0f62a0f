// LLVM merges the masks and shifts that take a word apart with those that have made it. So this pass matches no
// pattern. It follows each bit of a factor back to its source, and puts the words together again from there.
#include "compiler/lower/targets/ptx/dot_products.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace candor::lower {
namespace {

using namespace PatternMatch;

constexpr unsigned bytes_in_word = 4;

struct BitSource {
  Value* value = nullptr; ///< This is null if the bit is always zero.
  unsigned index = 0;
};

BitSource source_of_bit(Value* value, unsigned index, unsigned depth = 12) {
  const unsigned width = value->getType()->getIntegerBitWidth();
  if (index >= width) return {};
  const BitSource itself{value, index};
  if (depth == 0) return itself;
  const auto from = [&](Value* operand, unsigned at) { return source_of_bit(operand, at, depth - 1); };
  Value* a = nullptr;
  Value* b = nullptr;
  const APInt* mask = nullptr;
  uint64_t amount = 0;
  if (match(value, m_APInt(mask))) return (*mask)[index] ? itself : BitSource();
  if (match(value, m_And(m_Value(a), m_APInt(mask)))) return (*mask)[index] ? from(a, index) : BitSource();
  if (match(value, m_Or(m_Value(a), m_Value(b)))) {
    const BitSource first = from(a, index);
    const BitSource second = from(b, index);
    return first.value && second.value ? itself : first.value ? first : second;
  }
  if (match(value, m_LShr(m_Value(a), m_ConstantInt(amount)))) return from(a, index + amount);
  if (match(value, m_AShr(m_Value(a), m_ConstantInt(amount))))
    return from(a, std::min<uint64_t>(index + amount, width - 1));
  if (match(value, m_Shl(m_Value(a), m_ConstantInt(amount))))
    return index < amount ? BitSource() : from(a, index - amount);
  if (match(value, m_CombineOr(m_ZExt(m_Value(a)), m_Trunc(m_Value(a))))) return from(a, index);
  if (match(value, m_SExt(m_Value(a)))) return from(a, std::min(index, a->getType()->getIntegerBitWidth() - 1));
  if (match(value, m_ExtractElt(m_BitCast(m_Value(a)), m_ConstantInt(amount))) && a->getType()->isIntegerTy())
    return from(a, amount * width + index);
  return itself;
}

/// One side of four products: a word whose bytes are the factors, apart from a common `bias` that each has been given.
class PackedFactors {
public:
  /// Returns nothing unless all factors are signed bytes, or all are unsigned ones.
  static std::optional<PackedFactors> of(std::array<Value*, bytes_in_word> factors, const DataLayout& layout) {
    PackedFactors packed;
    packed.take_bias(factors, layout);
    const auto all_are_bytes = [&](bool with_sign) {
      return all_of(factors, [&](const Value* factor) {
        return (with_sign ? ComputeMaxSignificantBits(factor, layout)
                          : computeKnownBits(factor, layout).countMaxActiveBits()) <= 8;
      });
    };
    packed.is_signed = packed.bias == 0 && !all_are_bytes(false);
    if (!all_are_bytes(packed.is_signed)) return std::nullopt;
    for (int bit = 0; bit < 32; ++bit)
      if (const BitSource source = source_of_bit(factors[bit / 8], bit % 8); source.value)
        packed.parts_[{source.value, bit - static_cast<int>(source.index)}] |= 1U << bit;
    return packed;
  }

  /// Returns about how many instructions `emit` takes.
  size_t cost() const { return parts_.size() + (bias != 0 ? 1 : 0); }

  Value* emit(IRBuilderBase& builder) const {
    Value* word = builder.getInt32(0);
    for (const auto& [part, mask] : parts_) {
      const auto& [source, shift] = part;
      Value* bits = shift < 0 ? builder.CreateLShr(source, -shift) : source;
      bits = builder.CreateShl(builder.CreateZExtOrTrunc(bits, word->getType()), std::max(shift, 0));
      word = builder.CreateOr(builder.CreateAnd(bits, mask), word);
    }
    return word;
  }

  bool is_signed = false;
  int32_t bias = 0;

private:
  /// Quantised weights are often stored with an offset, as in `(x & 63) - 32`.
  void take_bias(std::array<Value*, bytes_in_word>& factors, const DataLayout& layout) {
    std::array<Value*, bytes_in_word> rests{};
    std::array<int64_t, bytes_in_word> biases{};
    for (unsigned byte = 0; byte < bytes_in_word; ++byte) {
      const APInt* added = nullptr;
      if (!match(factors[byte], m_SExtOrSelf(m_NSWAdd(m_Value(rests[byte]), m_APInt(added)))) ||
          computeKnownBits(rests[byte], layout).countMaxActiveBits() > 7)
        return;
      biases[byte] = added->getSExtValue();
    }
    if (!all_equal(biases) || !isInt<8>(biases[0])) return;
    factors = rests;
    bias = static_cast<int32_t>(biases[0]);
  }

  MapVector<std::pair<Value*, int>, uint32_t> parts_; ///< The key is a source and its shift, and the value a mask.
};

struct DotProduct {
  size_t cost() const { return left.cost() + right.cost(); }

  Value* add_to(IRBuilderBase& builder, Value* sum) const {
    const auto dp4a = [&](Value* a, bool is_signed, Value* b, Value* c) {
      constexpr Intrinsic::ID ids[2][2] = {{Intrinsic::nvvm_idp4a_u_u, Intrinsic::nvvm_idp4a_u_s},
                                           {Intrinsic::nvvm_idp4a_s_u, Intrinsic::nvvm_idp4a_s_s}};
      return builder.CreateIntrinsic(ids[is_signed ? 1 : 0][right.is_signed ? 1 : 0], {a, b, c});
    };
    Value* other = right.emit(builder);
    if (left.bias != 0) sum = dp4a(builder.getInt32(static_cast<uint8_t>(left.bias) * 0x01010101U), true, other, sum);
    return dp4a(left.emit(builder), left.is_signed, other, sum);
  }

  PackedFactors left;
  PackedFactors right; ///< This has no bias.
};

/// Returns the cheapest way to pack four products, if that is cheaper than they are.
std::optional<DotProduct> dot_product_of(ArrayRef<Instruction*> products) {
  constexpr size_t max_cost = 7;
  std::optional<DotProduct> best;
  for (unsigned swapped = 0; swapped < 1U << bytes_in_word; ++swapped) {
    const auto side = [&](unsigned operand) {
      std::array<Value*, bytes_in_word> factors{};
      for (unsigned i = 0; i < bytes_in_word; ++i) factors[i] = products[i]->getOperand(operand ^ (swapped >> i & 1));
      return PackedFactors::of(factors, products[0]->getDataLayout());
    };
    const std::optional<PackedFactors> left = side(0);
    const std::optional<PackedFactors> right = left ? side(1) : std::nullopt;
    if (!left || !right || right->bias != 0) continue;
    if (const DotProduct found{*left, *right}; found.cost() <= (best ? best->cost() - 1 : max_cost)) best = found;
  }
  return best;
}

bool is_inner_sum(const Value* value) {
  return match(value, m_OneUse(m_Add(m_Value(), m_Value()))) &&
         match(value->user_back(), m_Add(m_Value(), m_Value())) &&
         cast<Instruction>(value)->getParent() == cast<Instruction>(value->user_back())->getParent();
}

bool is_small_product(const Value* term, const Instruction& sum) {
  const auto* product = dyn_cast<Instruction>(term);
  return product && product->getOpcode() == Instruction::Mul && product->hasOneUse() &&
         product->getParent() == sum.getParent() && all_of(product->operand_values(), [&](const Value* factor) {
           return !isa<Constant>(factor) && ComputeMaxSignificantBits(factor, sum.getDataLayout()) <= 9;
         });
}

/// Takes the terms that are the four bytes of one word, whose sum is the word's product with four ones.
void take_byte_sums(SmallVectorImpl<Value*>& terms, const Instruction& sum, SmallVectorImpl<DotProduct>& dots) {
  const DataLayout& layout = sum.getDataLayout();
  MapVector<Value*, std::array<Value**, bytes_in_word>> words;
  for (Value*& term : terms)
    if (const BitSource first = source_of_bit(term, 0); first.value && first.index % 8 == 0 && first.index < 32)
      words[first.value][first.index / 8] = &term;
  Value* one = ConstantInt::get(sum.getType(), 1);
  for (const auto& [word, bytes] : words) {
    if (is_contained(bytes, nullptr)) continue;
    const auto packed = PackedFactors::of({*bytes[0], *bytes[1], *bytes[2], *bytes[3]}, layout);
    const auto ones = PackedFactors::of({one, one, one, one}, layout);
    if (!packed || !ones || packed->cost() > 1) continue;
    dots.push_back({*packed, *ones});
    for (Value** term : bytes) *term = ConstantInt::get(sum.getType(), 0);
  }
}

void rewrite_sum(Instruction& sum) {
  SmallVector<Value*> others;
  SmallVector<Instruction*> products;
  for (SmallVector<Value*> open(sum.operand_values()); !open.empty();) {
    Value* term = open.pop_back_val();
    if (is_inner_sum(term))
      append_range(open, cast<Instruction>(term)->operand_values());
    else if (is_small_product(term, sum))
      products.push_back(cast<Instruction>(term));
    else
      others.push_back(term);
  }
  sort(products, [](const Instruction* a, const Instruction* b) { return a->comesBefore(b); });
  SmallVector<DotProduct, 2> dots;
  for (ArrayRef<Instruction*> rest = products; !rest.empty();) {
    const std::optional<DotProduct> dot = rest.size() >= bytes_in_word ? dot_product_of(rest) : std::nullopt;
    if (dot)
      dots.push_back(*dot);
    else
      others.push_back(rest.front());
    rest = rest.drop_front(dot ? bytes_in_word : 1);
  }
  take_byte_sums(others, sum, dots);
  if (dots.empty()) return;

  IRBuilder<> builder(&sum);
  Value* total = builder.getInt32(0);
  for (Value* term : others) total = builder.CreateAdd(term, total);
  for (const DotProduct& dot : dots) total = dot.add_to(builder, total);
  sum.replaceAllUsesWith(total);
}

} // namespace

void use_byte_dot_products(Function& kernel) {
  SmallVector<BinaryOperator*> sums = all_of_type<BinaryOperator>(kernel);
  erase_if(sums, [](const BinaryOperator* each) {
    return each->getOpcode() != Instruction::Add || !each->getType()->isIntegerTy(32) || is_inner_sum(each);
  });
  for (BinaryOperator* sum : sums) rewrite_sum(*sum);
}

} // namespace candor::lower
