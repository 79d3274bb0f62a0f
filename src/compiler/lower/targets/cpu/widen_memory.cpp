// Widens loads and stores. Contiguous addresses get one vector access, and other addresses get one access for each
// lane.
#include "compiler/lower/targets/cpu/widen.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace candor::lower {

Value* Widener::is_contiguous(const WideValue& address, Type* element) {
  const DataLayout& layout = builder_.GetInsertBlock()->getDataLayout();
  const bool dense = layout.getTypeSizeInBits(element) == layout.getTypeAllocSizeInBits(element);
  const auto size = static_cast<int64_t>(layout.getTypeAllocSize(element));
  return dense && address.shape.is_strided() && address.shape.stride == size ? address.exact : builder_.getFalse();
}

Value* Widener::address_of(const WideValue& strided, unsigned lane) {
  return builder_.CreatePtrAdd(strided.scalar, builder_.getInt64(lane * strided.shape.stride));
}

Value* Widener::load(const LoadInst& load, const WideValue& address, Value* mask) {
  Type* element = load.getType();
  Type* type = wide_type(element);
  const Align align = load.getAlign();

  const auto contiguous = [&]() -> Value* {
    const auto masked = [&]() -> Value* { return builder_.CreateMaskedLoad(type, address.scalar, align, mask); };
    // A full mask gets a plain load. A masked load that misses the cache is slow on AMD's processors, and before
    // AVX-512 there is none for 8-bit and 16-bit elements.
    return choose(is_full(mask), [&] { return builder_.CreateAlignedLoad(type, address.scalar, align); }, masked);
  };
  const auto gather = [&]() -> Value* { return builder_.CreateMaskedGather(type, vector(address), align, mask); };
  const auto spread = [&]() -> Value* {
    Value* values = PoisonValue::get(type);
    for (unsigned lane = 0; lane < width_; ++lane)
      values = with_lane(values, lane, builder_.CreateAlignedLoad(element, address_of(address, lane), align));
    return values;
  };

  Value* in_a_row = is_contiguous(address, element);
  if (in_a_row != builder_.getFalse() || !address.shape.is_strided()) return choose(in_a_row, contiguous, gather);
  return choose(builder_.CreateAnd(address.exact, is_full(mask)), spread, gather);
}

/// Inactive lanes read a constant, so that there is no branch for each lane.
Value* Widener::load_rows(const LoadInst& load, const WideValue& address, Value* mask) {
  const auto load_from = [&](function_ref<Value*(unsigned)> place_of) {
    Value* rows = PoisonValue::get(wide_type(load.getType()));
    for (unsigned lane = 0; lane < width_; ++lane)
      rows = with_lane(rows, lane, builder_.CreateAlignedLoad(load.getType(), place_of(lane), Align(1)));
    return rows;
  };
  const auto scattered = [&] {
    Module& module = *builder_.GetInsertBlock()->getModule();
    Constant* zeros = module.getOrInsertGlobal("zero_row", load.getType(), [&] {
      return new GlobalVariable(module, load.getType(), true, GlobalValue::PrivateLinkage,
                                Constant::getNullValue(load.getType()), "zero_row");
    });
    Value* places = builder_.CreateSelect(mask, vector(address), builder_.CreateVectorSplat(width_, zeros));
    return load_from([&](unsigned lane) { return builder_.CreateExtractElement(places, lane); });
  };
  if (!address.shape.is_strided()) return scattered();
  const auto spread = [&] { return load_from([&](unsigned lane) { return address_of(address, lane); }); };
  return choose(builder_.CreateAnd(address.exact, is_full(mask)), spread, scattered);
}

/// Emits the element `index` of each lane's row. Each shuffle stays within 16 bytes, which x86 does fastest, and the
/// columns of the same rows have most of them in common.
Value* Widener::column_of(const WideValue& rows, unsigned index) {
  const unsigned length = cast<FixedVectorType>(rows.vector->getType()->getArrayElementType())->getNumElements();
  const auto every_nth_row = [&](unsigned first) {
    SmallVector<Value*> taken;
    for (unsigned lane = first; lane < width_; lane += length) taken.push_back(lane_of(rows, lane));
    return taken.size() == 1 ? taken[0] : concatenateVectors(builder_, taken);
  };
  // Takes runs of elements from `a` and `b` in turn, from the lower or the upper half of each 16 bytes.
  const auto interleave = [&](Value* a, Value* b, unsigned run, bool upper) {
    SmallVector<int> taken;
    for (unsigned i = 0; i < width_; ++i) {
      const unsigned turn = i % length / run;
      taken.push_back(turn % 2 * width_ + i / length * length + (upper ? length / 2 : 0) + turn / 2 * run + i % run);
    }
    return builder_.CreateShuffleVector(a, b, taken);
  };
  const auto pair_from = [&](unsigned first) {
    Value* even = every_nth_row(first);
    return interleave(even, every_nth_row(first + 1), 1, index >= length / 2);
  };
  Value* low = pair_from(0);
  return length == 2 ? low : interleave(low, pair_from(2), 2, index % 2 != 0);
}

void Widener::store(const StoreInst& store, const WideValue& value, const WideValue& address, Value* mask) {
  const Align align = store.getAlign();
  Value* values = vector(value);
  // The lanes race unless only one is active, so the first active lane stores.
  if (address.shape.is_uniform()) {
    Value* first = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, bits(mask), builder_.getTrue());
    builder_.CreateAlignedStore(builder_.CreateExtractElement(values, first), address.scalar, align);
    return;
  }

  const auto whole = [&]() -> Value* {
    builder_.CreateAlignedStore(values, address.scalar, align);
    return nullptr;
  };
  const auto masked = [&]() -> Value* {
    builder_.CreateMaskedStore(values, address.scalar, align, mask);
    return nullptr;
  };
  const auto scatter = [&]() -> Value* {
    builder_.CreateMaskedScatter(values, vector(address), align, mask);
    return nullptr;
  };
  const auto spread = [&]() -> Value* {
    for (unsigned lane = 0; lane < width_; ++lane)
      builder_.CreateAlignedStore(builder_.CreateExtractElement(values, lane), address_of(address, lane), align);
    return nullptr;
  };
  // A masked store takes dozens of cycles on AMD's processors, so a full mask is worth a branch.
  const auto contiguous = [&] { return choose(is_full(mask), whole, masked); };
  Value* in_a_row = is_contiguous(address, store.getValueOperand()->getType());
  if (in_a_row != builder_.getFalse() || !address.shape.is_strided())
    choose(in_a_row, contiguous, scatter);
  else
    choose(builder_.CreateAnd(address.exact, is_full(mask)), spread, scatter);
}

} // namespace candor::lower
