#include "compiler/lower/ir/geometry.hpp"

#include "format/launch_abi.hpp"

#include <llvm/IR/MDBuilder.h>

namespace candor::lower {
namespace {

uint64_t size_bound(const Job& job) { return job.request.variant.wide ? INT64_MAX : INT32_MAX; }

uint64_t local_bound(const Job& job, unsigned axis) {
  const uint64_t fixed = job.request.variant.local.at(axis);
  return fixed != 0 ? fixed : job.request.target.max_group_size;
}

} // namespace

bool uses_axis(const Job& job, unsigned axis) {
  return job.facts.kind != KernelKind::single_task && axis < job.facts.dimensions &&
         axis >= job.request.variant.assumptions.row_axis;
}

ConstantRange id_range(const Job& job) { return {APInt(64, 0), APInt(64, size_bound(job))}; }

ConstantRange local_id_range(const Job& job, unsigned axis) {
  return {APInt(64, 0), APInt(64, local_bound(job, axis))};
}

Value* Geometry::load(size_t offset, unsigned bits, uint64_t bound) const {
  LLVMContext& context = builder_.getContext();
  Value* address = builder_.CreateInBoundsPtrAdd(arguments_, builder_.getInt64(offset));
  LoadInst* size = builder_.CreateAlignedLoad(builder_.getIntNTy(bits), address, Align(bits / 8));
  size->setMetadata(LLVMContext::MD_range, MDBuilder(context).createRange(APInt(bits, 1), APInt(bits, bound) + 1));
  size->setMetadata(LLVMContext::MD_noundef, MDNode::get(context, {}));
  return builder_.CreateZExt(size, builder_.getInt64Ty());
}

Value* Geometry::global_size(unsigned axis) const {
  if (!uses_axis(job_, axis)) return builder_.getInt64(1);
  return load(offsetof(abi::LaunchHeader, global) + axis * sizeof(uint64_t), 64, size_bound(job_));
}

Value* Geometry::global_offset(unsigned axis) const {
  if (axis >= job_.facts.dimensions || !job_.request.variant.offset) return builder_.getInt64(0);
  const size_t position = abi::offset_position(job_.facts.closure_size) + axis * sizeof(uint64_t);
  return builder_.CreateLoad(builder_.getInt64Ty(),
                             builder_.CreateInBoundsPtrAdd(arguments_, builder_.getInt64(position)));
}

Value* Geometry::group_count(unsigned axis) const {
  if (!uses_axis(job_, axis)) return builder_.getInt64(1);
  return load(offsetof(abi::LaunchHeader, groups) + axis * sizeof(uint64_t), 64, size_bound(job_));
}

Value* Geometry::local_size(unsigned axis) const {
  if (!uses_axis(job_, axis)) return builder_.getInt64(1);
  if (job_.request.variant.local[0] != 0) return builder_.getInt64(local_bound(job_, axis));
  return load(offsetof(abi::LaunchHeader, local) + axis * sizeof(uint16_t), 16, local_bound(job_, axis));
}

std::array<Value*, 3> Geometry::split(Value* linear, Value* x_size, Value* y_size) const {
  Value* zero = Constant::getNullValue(linear->getType());
  std::array ids{zero, zero, zero};
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (!uses_axis(job_, axis)) continue;
    ids[axis] = linear;
    if (!uses_axis(job_, axis + 1)) break;
    Value* size = axis == 0 ? x_size : y_size;
    ids[axis] = builder_.CreateURem(linear, size);
    linear = builder_.CreateUDiv(linear, size);
  }
  return ids;
}

bool observes_sub_groups(Job& job) {
  return any_of(instructions(*job.kernel), [](const Instruction& instruction) {
    const BuiltinInfo* builtin = builtin_info_of(instruction);
    return builtin && builtin->observes_sub_groups();
  });
}

uint64_t scratch_per_sub_group(Job& job) {
  uint64_t bytes = 0;
  for (const CallInst* call : calls_of(*job.module, Builtin::group_scratch))
    bytes = std::max(bytes, literal_argument(*call, 0));
  return bytes;
}

} // namespace candor::lower
