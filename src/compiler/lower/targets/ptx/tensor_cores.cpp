// Uses `mma.sync` and `ldmatrix`. Unlike for `wmma`, PTX says which thread holds which element of their operands.
#include "compiler/lower/targets/ptx/tensor_cores.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace candor::lower {
namespace {

using detail::matrix_operands;

struct MmaInstruction {
  Intrinsic::ID id;
  unsigned left_registers;
  unsigned right_registers;
};

MmaInstruction mma_for(matrix_operands operands) {
  switch (operands) {
  case matrix_operands::f16: return {Intrinsic::nvvm_mma_m16n8k16_row_col_f32_f32, 4, 2};
  case matrix_operands::bf16: return {Intrinsic::nvvm_mma_m16n8k16_row_col_bf16, 4, 2};
  case matrix_operands::tf32: return {Intrinsic::nvvm_mma_m16n8k8_row_col_tf32, 4, 2};
  case matrix_operands::s8_s8: return {Intrinsic::nvvm_mma_m16n8k16_row_col_s8, 2, 1};
  case matrix_operands::s8_u8: return {Intrinsic::nvvm_mma_m16n8k16_row_col_s8_u8, 2, 1};
  case matrix_operands::u8_s8: return {Intrinsic::nvvm_mma_m16n8k16_row_col_u8_s8, 2, 1};
  case matrix_operands::u8_u8: return {Intrinsic::nvvm_mma_m16n8k16_row_col_u8, 2, 1};
  default: return {Intrinsic::nvvm_mma_m8n8k4_row_col_f64, 1, 1};
  }
}

/// Stores a value, or each member of a structure, at consecutive addresses.
void store_registers(IRBuilderBase& builder, Value* registers, Value* address) {
  Type* type = registers->getType();
  for (unsigned index = 0; index < (type->isStructTy() ? type->getStructNumElements() : 1); ++index) {
    Value* value = type->isStructTy() ? builder.CreateExtractValue(registers, index) : registers;
    builder.CreateAlignedStore(value, builder.CreateConstGEP1_32(value->getType(), address, index), Align());
  }
}

void emit_mma(IRBuilderBase& builder, const MmaInstruction& instruction, Value* sum, Value* left, Value* right) {
  FunctionType* type = Intrinsic::getType(builder.getContext(), instruction.id);
  SmallVector<Value*> registers;
  const auto add = [&](Value* address, unsigned count) {
    for (unsigned index = 0; index < count; ++index) {
      Type* part = type->getParamType(registers.size());
      registers.push_back(builder.CreateAlignedLoad(part, builder.CreateConstGEP1_32(part, address, index), Align()));
    }
  };
  add(left, instruction.left_registers);
  add(right, instruction.right_registers);
  add(sum, type->getNumParams() - registers.size());
  store_registers(builder, builder.CreateIntrinsic(instruction.id, registers), sum);
}

class TensorCores final : public MatrixUnit {
public:
  TensorCores(unsigned capability, bool has_movmatrix) : is_turing_(capability < 80), has_movmatrix_(has_movmatrix) {}

private:
  detail::matrix_unit kind() const override { return detail::matrix_unit::nvidia; }

  bool multiplies(matrix_operands operands) const override {
    return is_turing_ ? operands == matrix_operands::f16 : operands != matrix_operands::other;
  }

  void multiply(IRBuilderBase& builder, matrix_operands operands, Value* sum, Value* left,
                Value* right) const override {
    if (!is_turing_) return emit_mma(builder, mma_for(operands), sum, left, right);
    // Turing's instruction is half as deep.
    for (const unsigned half : {0, 1})
      emit_mma(builder, {Intrinsic::nvvm_mma_m16n8k8_row_col_f32_f32, 2, 1}, sum,
               builder.CreateConstGEP1_32(builder.getInt64Ty(), left, half),
               builder.CreateConstGEP1_32(builder.getInt32Ty(), right, half));
  }

  bool has_loads() const override { return has_movmatrix_; }

  void load(IRBuilderBase& builder, Value* words, Value* row, unsigned count, bool transposes) const override {
    constexpr unsigned shared_space = 3;
    constexpr Intrinsic::ID loads[][2] = {
        {Intrinsic::nvvm_ldmatrix_sync_aligned_m8n8_x1_b16, Intrinsic::nvvm_ldmatrix_sync_aligned_m8n8_x1_trans_b16},
        {Intrinsic::nvvm_ldmatrix_sync_aligned_m8n8_x2_b16, Intrinsic::nvvm_ldmatrix_sync_aligned_m8n8_x2_trans_b16},
        {Intrinsic::nvvm_ldmatrix_sync_aligned_m8n8_x4_b16, Intrinsic::nvvm_ldmatrix_sync_aligned_m8n8_x4_trans_b16}};
    Value* shared = builder.CreateAddrSpaceCast(row, builder.getPtrTy(shared_space));
    const Intrinsic::ID id = loads[count / 2][transposes ? 1 : 0];
    store_registers(builder, builder.CreateIntrinsic(id, shared->getType(), shared), words);
  }

  Value* transpose(IRBuilderBase& builder, Value* word) const override {
    InlineAsm* instruction = InlineAsm::get(FunctionType::get(word->getType(), word->getType(), false),
                                            "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;", "=r,r", false);
    CallInst* result = builder.CreateCall(instruction, word);
    result->setConvergent();
    result->setDoesNotAccessMemory();
    return result;
  }

  bool is_turing_;
  bool has_movmatrix_;
};

} // namespace

std::unique_ptr<MatrixUnit> make_tensor_cores(unsigned capability, bool has_movmatrix) {
  return capability >= 75 ? std::make_unique<TensorCores>(capability, has_movmatrix) : nullptr;
}

} // namespace candor::lower
