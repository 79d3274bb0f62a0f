// Multiplies tiles of 16 x 16 x 16 with CDNA's MFMA instructions, or with RDNA's WMMA instructions.
#include "compiler/lower/targets/amdgcn/matrix_cores.hpp"

#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace candor::lower {
namespace {

Value* load_vector(IRBuilderBase& builder, Type* element, unsigned count, Value* address) {
  return builder.CreateAlignedLoad(FixedVectorType::get(element, count), address, Align());
}

class CdnaCores final : public MatrixUnit {
public:
  explicit CdnaCores(StringRef processor) : processor_(processor) {}

private:
  using enum detail::matrix_operands;

  detail::matrix_unit kind() const override { return detail::matrix_unit::amd_cdna; }
  unsigned warp_size() const override { return 64; }

  bool multiplies(detail::matrix_operands operands) const override {
    return operands == f16 || operands == s8_s8 || (operands == bf16 && processor_ != "gfx908");
  }

  Intrinsic::ID instruction_for(detail::matrix_operands operands) const {
    if (operands == f16) return Intrinsic::amdgcn_mfma_f32_16x16x16f16;
    if (operands == bf16) return Intrinsic::amdgcn_mfma_f32_16x16x16bf16_1k;
    return processor_.starts_with("gfx90") ? Intrinsic::amdgcn_mfma_i32_16x16x16i8
                                           : Intrinsic::amdgcn_mfma_i32_16x16x32_i8;
  }

  void multiply(IRBuilderBase& builder, detail::matrix_operands operands, Value* sum, Value* left,
                Value* right) const override {
    const Intrinsic::ID id = instruction_for(operands);
    FunctionType* type = Intrinsic::getType(builder.getContext(), id);
    // Since CDNA 3, the instruction for bytes is twice as deep as a tile. Its other half gets zeros.
    const auto factor = [&](Value* address) {
      Type* stored = operands == s8_s8 ? builder.getInt32Ty() : type->getParamType(0);
      return builder.CreateZExt(builder.CreateAlignedLoad(stored, address, Align()), type->getParamType(0));
    };
    Value* addend = builder.CreateAlignedLoad(type->getReturnType(), sum, Align());
    Value* plain = builder.getInt32(0); // No lanes are broadcast or permuted.
    builder.CreateAlignedStore(builder.CreateIntrinsic(id, {factor(left), factor(right), addend, plain, plain, plain}),
                               sum, Align());
  }

  std::string processor_;
};

class RdnaCores final : public MatrixUnit {
public:
  explicit RdnaCores(bool is_rdna3) : is_rdna3_(is_rdna3) {}

private:
  using enum detail::matrix_operands;

  detail::matrix_unit kind() const override { return detail::matrix_unit::amd_rdna; }

  bool multiplies(detail::matrix_operands operands) const override {
    return is_contained({f16, bf16, s8_s8, s8_u8, u8_s8, u8_u8}, operands);
  }

  /// The headers have RDNA 4's distribution. RDNA 3 wants all 16 elements of a row or a column in both halves of the
  /// wavefront. It also gives those halves the even and the odd rows of the result, which the order of the left
  /// factor's rows makes up for.
  static Value* gather_whole_run(IRBuilderBase& builder, Value* words, bool is_left) {
    Value* lane = builder.CreateAnd(call_builtin(builder, Builtin::sub_group_lane), 15);
    if (is_left) lane = builder.CreateOr(builder.CreateShl(builder.CreateAnd(lane, 1), 3), builder.CreateLShr(lane, 1));
    const unsigned count = cast<FixedVectorType>(words->getType())->getNumElements();
    Value* whole = PoisonValue::get(FixedVectorType::get(builder.getInt32Ty(), 2 * count));
    for (unsigned index = 0; index < 2 * count; ++index) {
      Value* source = builder.CreateOr(lane, index < count ? 0 : 16);
      Value* word = builder.CreateExtractElement(words, index % count);
      whole = builder.CreateInsertElement(
          whole, call_builtin(builder, Builtin::shuffle, {word, source, builder.getFalse()}), index);
    }
    return whole;
  }

  void multiply(IRBuilderBase& builder, detail::matrix_operands operands, Value* sum, Value* left,
                Value* right) const override {
    const bool has_bytes = operands != f16 && operands != bf16;
    const auto factor = [&](Value* address, bool is_left) {
      Value* words = load_vector(builder, builder.getInt32Ty(), has_bytes ? 2 : 4, address);
      if (is_rdna3_) words = gather_whole_run(builder, words, is_left);
      if (has_bytes) return words;
      Type* element = operands == f16 ? builder.getHalfTy() : builder.getInt16Ty();
      return builder.CreateBitCast(words, FixedVectorType::get(element, is_rdna3_ ? 16 : 8));
    };
    Value* a = factor(left, true);
    Value* b = factor(right, false);
    Value* addend = load_vector(builder, has_bytes ? builder.getInt32Ty() : builder.getFloatTy(), 8, sum);
    const Intrinsic::ID id = has_bytes         ? Intrinsic::amdgcn_wmma_i32_16x16x16_iu8
                             : operands == f16 ? Intrinsic::amdgcn_wmma_f32_16x16x16_f16
                                               : Intrinsic::amdgcn_wmma_f32_16x16x16_bf16;
    SmallVector<Value*> arguments{a, b, addend};
    if (has_bytes) {
      Value* saturates = builder.getFalse();
      arguments = {builder.getInt1(operands == s8_s8 || operands == s8_u8),
                   a,
                   builder.getInt1(operands == s8_s8 || operands == u8_s8),
                   b,
                   addend,
                   saturates};
    }
    builder.CreateAlignedStore(builder.CreateIntrinsic(addend->getType(), id, arguments), sum, Align());
  }

  bool is_rdna3_;
};

} // namespace

std::unique_ptr<MatrixUnit> make_matrix_cores(const candor::Target& target) {
  const StringRef processor = target.processor;
  if (is_contained({"gfx908", "gfx90a", "gfx942", "gfx950"}, processor)) return std::make_unique<CdnaCores>(processor);
  if (target.sub_group_size == 32 && (processor.starts_with("gfx11") || processor.starts_with("gfx120")))
    return std::make_unique<RdnaCores>(processor.starts_with("gfx11"));
  return nullptr;
}

} // namespace candor::lower
