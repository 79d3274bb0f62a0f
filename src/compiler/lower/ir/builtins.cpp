#include "compiler/lower/ir/builtins.hpp"

namespace candor::lower {
namespace {

Type* llvm_type_of(IRBuilderBase& builder, BuiltinInfo::ValueType type) {
  using Kind = BuiltinInfo::ValueType::Kind;
  if (type.kind == Kind::none) return builder.getVoidTy();
  if (type.kind == Kind::pointer) return builder.getPtrTy();
  if (type.kind == Kind::integer) return builder.getIntNTy(type.bits);
  return type.bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
}

} // namespace

const BuiltinInfo* builtin_info_of(const Instruction& instruction) {
  const std::optional<Builtin> builtin = builtin_of(instruction);
  return builtin ? &info_of(*builtin) : nullptr;
}

bool is_barrier(const Instruction& instruction) {
  const BuiltinInfo* builtin = builtin_info_of(instruction);
  return builtin && builtin->is_barrier();
}

void set_builtin_attributes(Function& declaration, Builtin builtin) {
  using Memory = BuiltinInfo::Memory;
  const BuiltinInfo& info = info_of(builtin);
  declaration.setDoesNotThrow();
  // Without this attribute, LLVM would copy a barrier into both arms of a branch.
  if (info.convergence != BuiltinInfo::Convergence::none) declaration.setConvergent();
  if (info.memory == Memory::none) declaration.setDoesNotAccessMemory();
  if (info.memory == Memory::hidden) declaration.setOnlyAccessesInaccessibleMemory();
  if (info.has(BuiltinInfo::unique)) {
    declaration.setCannotDuplicate();
    declaration.addFnAttr(Attribute::NoMerge);
  } else if (info.memory == Memory::none || info.memory == Memory::hidden) {
    declaration.setWillReturn();
  }
  for (Argument& parameter : declaration.args())
    if (info.has(BuiltinInfo::no_capture) && parameter.getType()->isPointerTy())
      parameter.addAttr(Attribute::getWithCaptureInfo(declaration.getContext(), CaptureInfo::none()));
}

CallInst* call_builtin(IRBuilderBase& builder, Builtin builtin, ArrayRef<Value*> arguments) {
  const BuiltinInfo& info = info_of(builtin);
  SmallVector<Type*> parameters;
  for (const BuiltinInfo::ValueType parameter : info.parameters) parameters.push_back(llvm_type_of(builder, parameter));
  FunctionType* type = FunctionType::get(llvm_type_of(builder, info.result), parameters, false);
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(info.symbol, type);
  set_builtin_attributes(*cast<Function>(callee.getCallee()), builtin);
  return builder.CreateCall(callee, arguments);
}

} // namespace candor::lower
