#include "compiler/lower/passes/outlining.hpp"
#include "compiler/lower/targets/spirv/passes.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace candor::lower::spirv {
namespace {

bool is_plain_number(const Type* type) {
  return type->isHalfTy() || type->isFloatTy() || type->isDoubleTy() || (type->isIntegerTy() && is_native_width(type));
}

/// Returns whether a value of this type travels in a variable of the caller, whose address is then passed.
bool travels_in_memory(const Type* type) { return !type->isVoidTy() && !type->isPointerTy() && !is_plain_number(type); }

Type* passed_type(Type* type) {
  return type->isVoidTy() || is_plain_number(type) ? type : Type::getInt64Ty(type->getContext());
}

AllocaInst* variable_for(Function& function, Type* type) {
  return IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().begin()).CreateAlloca(type);
}

/// Emits what is passed in the place of a value.
Value* send(IRBuilder<>& builder, Value* value) {
  if (travels_in_memory(value->getType())) {
    AllocaInst* variable = variable_for(*builder.GetInsertBlock()->getParent(), value->getType());
    builder.CreateStore(value, variable);
    value = variable;
  }
  return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, builder.getInt64Ty()) : value;
}

/// Emits the value of type `type` that has been passed as `passed`.
Value* receive(IRBuilder<>& builder, Value* passed, Type* type) {
  if (!travels_in_memory(type)) return builder.CreateBitOrPointerCast(passed, type);
  return builder.CreateLoad(type, builder.CreateIntToPtr(passed, builder.getPtrTy()));
}

void redirect(CallInst& old, Function& callee) {
  IRBuilder<> builder(&old);
  SmallVector<Value*> arguments{builder.getInt64(0)};
  for (Value* argument : old.args()) arguments.push_back(send(builder, argument));
  AllocaInst* result = travels_in_memory(old.getType()) ? variable_for(*old.getFunction(), old.getType()) : nullptr;
  if (result) arguments.push_back(send(builder, result));
  CallInst* call = builder.CreateCall(&callee, arguments);
  call->setCallingConv(callee.getCallingConv());
  if (result)
    replace(old, builder.CreateLoad(old.getType(), result));
  else
    replace(old, old.getType()->isVoidTy() ? call : receive(builder, call, old.getType()));
}

void simplify_signature(Function& old) {
  IRBuilder<> builder(old.getContext());
  const bool returns_in_memory = travels_in_memory(old.getReturnType());
  SmallVector<Type*> parameters{builder.getInt64Ty()};
  append_range(parameters, map_range(old.getFunctionType()->params(), passed_type));
  if (returns_in_memory) parameters.push_back(builder.getInt64Ty());
  Type* result = returns_in_memory ? builder.getVoidTy() : passed_type(old.getReturnType());
  Function* function =
      Function::Create(FunctionType::get(result, parameters, false), GlobalValue::InternalLinkage, "", old.getParent());
  function->setName("function");
  function->setCallingConv(CallingConv::SPIR_FUNC);
  keep_out_of_line(*function);
  function->splice(function->begin(), &old);

  builder.SetInsertPoint(function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Argument& parameter : old.args())
    parameter.replaceAllUsesWith(receive(builder, function->getArg(1 + parameter.getArgNo()), parameter.getType()));
  for (ReturnInst* end : all_of_type<ReturnInst>(*function)) {
    Value* value = end->getReturnValue();
    if (!value) continue;
    builder.SetInsertPoint(end);
    if (returns_in_memory)
      builder.CreateStore(value, builder.CreateIntToPtr(function->getArg(parameters.size() - 1), builder.getPtrTy()));
    builder.Insert(ReturnInst::Create(builder.getContext(), returns_in_memory ? nullptr : send(builder, value)));
    end->eraseFromParent();
  }
  for (User* call : to_vector(old.users())) redirect(*cast<CallInst>(call), *function);
  old.eraseFromParent();
}

} // namespace

SmallVector<Function*> simplify_signatures(Function& kernel) {
  const auto callees = [&] {
    return to_vector(make_pointer_range(make_filter_range(*kernel.getParent(), is_out_of_line)));
  };
  for (Function* function : callees()) simplify_signature(*function);
  SmallVector<Function*> all = callees();
  all.push_back(&kernel);
  return all;
}

} // namespace candor::lower::spirv
