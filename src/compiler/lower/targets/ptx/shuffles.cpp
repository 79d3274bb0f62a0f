#include "compiler/lower/targets/ptx/shuffles.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>

namespace candor::lower {
namespace {

struct Mode {
  Intrinsic::ID instruction;
  Value* distance;
};

bool is_call_of(const Value* value, Builtin builtin) {
  return isa<CallInst>(value) && builtin_of(*cast<CallInst>(value)) == builtin;
}

std::optional<Mode> mode_for(Value* lane, uint32_t sub_group_size) {
  if (is_call_of(lane, Builtin::shifted_lane)) {
    const auto& shift = *cast<CallInst>(lane);
    return Mode{literal_argument(shift, 1) ? Intrinsic::nvvm_shfl_sync_up_i32 : Intrinsic::nvvm_shfl_sync_down_i32,
                shift.getArgOperand(0)};
  }
  auto* flip = dyn_cast<BinaryOperator>(lane);
  if (!flip || flip->getOpcode() != Instruction::Xor) return std::nullopt;
  for (const unsigned side : {0, 1})
    if (is_call_of(flip->getOperand(side), Builtin::sub_group_lane))
      return Mode{Intrinsic::nvvm_shfl_sync_bfly_i32,
                  IRBuilder<>(flip).CreateAnd(flip->getOperand(1 - side), sub_group_size - 1)};
  return std::nullopt;
}

} // namespace

void use_shuffle_modes(Job& job, function_ref<Value*(IRBuilderBase&)> members) {
  for (CallInst* shuffle : calls_of(*job.module, Builtin::shuffle)) {
    const bool is_divergent = literal_argument(*shuffle, 2) != 0;
    const std::optional<Mode> mode = mode_for(shuffle->getArgOperand(1), job.lowered.sub_group_size);
    if (is_divergent || !mode) continue;
    // The last operand has the bits that number a warp's sub-groups, and the bound of the other lane within its own.
    const uint32_t bound = mode->instruction == Intrinsic::nvvm_shfl_sync_up_i32 ? 0 : job.warp_size - 1;
    const uint32_t limits = (job.warp_size - job.lowered.sub_group_size) << 8 | bound;
    IRBuilder<> builder(shuffle);
    replace(*shuffle, builder.CreateIntrinsic(mode->instruction, {members(builder), shuffle->getArgOperand(0),
                                                                  mode->distance, builder.getInt32(limits)}));
  }
}

} // namespace candor::lower
