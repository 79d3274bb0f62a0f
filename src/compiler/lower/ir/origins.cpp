#include "compiler/lower/ir/origins.hpp"

#include "format/launch_abi.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Operator.h>

namespace candor::lower {
namespace {

using Kind = Origin::Kind;

/// Returns the capture that a value is loaded from.
std::optional<uint32_t> capture_in(const Job& job, Value* value) {
  if (auto* cast = dyn_cast<IntToPtrInst>(value)) value = cast->getOperand(0);
  const auto* load = dyn_cast<LoadInst>(value);
  if (!load) return std::nullopt;
  const std::optional<uint64_t> offset = closure_offset_of(job, *load);
  for (const auto& [index, capture] : enumerate(job.facts.captures))
    if (offset == capture.offset) return index;
  return std::nullopt;
}

Origin variable(const Job& job, Value* value) {
  const DataLayout& layout = job.module->getDataLayout();
  uint64_t bytes = job.argument_bytes();
  if (const auto* global = dyn_cast<GlobalVariable>(value)) bytes = layout.getTypeAllocSize(global->getValueType());
  if (const auto* local = dyn_cast<AllocaInst>(value))
    bytes = local->getAllocationSize(layout).value_or(TypeSize::getZero());
  if (const auto* shared = dyn_cast<CallInst>(value)) bytes = literal_argument(*shared, 0);
  return {.kind = Kind::variable, .variable = value, .bytes = bytes};
}

Origin origin_of(const Job& job, Value* root) {
  if (isa<AllocaInst, GlobalVariable, Argument>(root)) return variable(job, root);
  const auto* call = dyn_cast<CallInst>(root);
  const std::optional<Builtin> builtin = call ? builtin_of(*call) : std::nullopt;
  if (builtin == Builtin::local_variable) return variable(job, root);
  if (builtin == Builtin::group_scratch || builtin == Builtin::group_result || builtin == Builtin::print_log)
    return {Kind::trusted};
  if (builtin == Builtin::local_memory) return {Kind::local_memory};
  if (call && callee_of(*call) == local_part_name) {
    const std::optional<uint32_t> capture = capture_in(job, call->getArgOperand(0));
    return capture ? Origin{Kind::local_accessor, *capture} : Origin{Kind::local_memory};
  }
  const std::optional<uint32_t> capture = capture_in(job, root);
  if (!capture) return {};
  return {job.facts.captures[*capture].kind == Capture::Kind::accessor ? Kind::accessor : Kind::pointer, *capture};
}

CallInst* as_subscript(Value* value) {
  auto* call = dyn_cast<CallInst>(value);
  return call && builtin_of(*call) == Builtin::subscript ? call : nullptr;
}

} // namespace

SmallVector<Origin, 2> origins_of(const Job& job, Value* pointer) {
  SmallVector<Origin, 2> origins;
  SmallSetVector<Value*, 8> values;
  values.insert(pointer);
  for (size_t next = 0; next < values.size(); ++next) {
    Value* value = values[next];
    if (isa<GEPOperator>(value) || as_subscript(value))
      values.insert(cast<User>(value)->getOperand(0));
    else if (isa<PHINode, SelectInst, FreezeInst>(value))
      values.insert_range(drop_begin(cast<User>(value)->operand_values(), isa<SelectInst>(value) ? 1 : 0));
    else if (const Origin origin = origin_of(job, value);
             !isa<UndefValue, ConstantPointerNull>(value) && !is_contained(origins, origin))
      origins.push_back(origin);
  }
  return origins;
}

SmallVector<Origin> own_memory(const Job& job) {
  SmallVector<Origin> all{variable(job, job.kernel->getArg(0))};
  for (AllocaInst* local : all_of_type<AllocaInst>(*job.kernel)) all.push_back(variable(job, local));
  for (GlobalVariable& global : job.module->globals()) all.push_back(variable(job, &global));
  for (CallInst* shared : calls_of(*job.module, Builtin::local_variable)) all.push_back(variable(job, shared));
  if (job.facts.kind == KernelKind::nd_range) all.push_back({Kind::local_memory});
  if (job.request.target.traits().takes_memory_as_parameters) // The runtime knows no address of a buffer.
    for (const auto& [index, capture] : enumerate(job.facts.captures))
      if (capture.kind == Capture::Kind::accessor) all.push_back({Kind::accessor, static_cast<uint32_t>(index)});
  return all;
}

SmallVector<CallInst*, 3> subscripts_of(Value* pointer, uint64_t bytes, const DataLayout& layout) {
  APInt offset(64, 0);
  SmallVector<CallInst*, 3> all;
  for (Value* value = pointer->stripAndAccumulateConstantOffsets(layout, offset, true); as_subscript(value);
       value = all.back()->getArgOperand(0)) {
    if (!all.empty() && literal_argument(*as_subscript(value), 2) != all.size()) break;
    all.push_back(as_subscript(value));
  }
  if (all.empty() || offset.isNegative() || offset.getZExtValue() + bytes > literal_argument(*all[0], 1)) return {};
  return all;
}

uint64_t element_bytes(Value* pointer, uint64_t otherwise, const DataLayout& layout) {
  for (auto* step = dyn_cast<GEPOperator>(pointer); step; step = dyn_cast<GEPOperator>(step->getPointerOperand())) {
    SmallMapVector<Value*, APInt, 4> scales;
    APInt constant(64, 0);
    if (step->collectOffset(layout, 64, scales, constant) && !scales.empty() && scales.back().second.sgt(1))
      return scales.back().second.getZExtValue();
  }
  return otherwise;
}

} // namespace candor::lower
