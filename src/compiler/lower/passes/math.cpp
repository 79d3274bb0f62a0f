#include "compiler/lower/passes/math.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

struct MathFunction {
  StringLiteral name;
  Intrinsic::ID intrinsic = Intrinsic::not_intrinsic;
  bool instruction = false; ///< Every back end implements the intrinsic without a library.
};

constexpr MathFunction math_functions[] = {{"ceil", Intrinsic::ceil, true},
                                           {"copysign", Intrinsic::copysign, true},
                                           {"fabs", Intrinsic::fabs, true},
                                           {"floor", Intrinsic::floor, true},
                                           {"fma", Intrinsic::fma, true},
                                           {"fmax", Intrinsic::maxnum, true},
                                           {"fmin", Intrinsic::minnum, true},
                                           {"nearbyint", Intrinsic::nearbyint, true},
                                           {"rint", Intrinsic::rint, true},
                                           {"round", Intrinsic::round, true},
                                           {"sqrt", Intrinsic::sqrt, true},
                                           {"trunc", Intrinsic::trunc, true},
                                           {"acos", Intrinsic::acos},
                                           {"asin", Intrinsic::asin},
                                           {"atan", Intrinsic::atan},
                                           {"atan2", Intrinsic::atan2},
                                           {"cos", Intrinsic::cos},
                                           {"cosh", Intrinsic::cosh},
                                           {"exp", Intrinsic::exp},
                                           {"exp10", Intrinsic::exp10},
                                           {"exp2", Intrinsic::exp2},
                                           {"ldexp", Intrinsic::ldexp},
                                           {"log", Intrinsic::log},
                                           {"log10", Intrinsic::log10},
                                           {"log2", Intrinsic::log2},
                                           {"pow", Intrinsic::pow},
                                           {"sin", Intrinsic::sin},
                                           {"sinh", Intrinsic::sinh},
                                           {"tan", Intrinsic::tan},
                                           {"tanh", Intrinsic::tanh},
                                           {"acosh"},
                                           {"asinh"},
                                           {"atanh"},
                                           {"cbrt"},
                                           {"erf"},
                                           {"erfc"},
                                           {"expm1"},
                                           {"fdim"},
                                           {"fmod"},
                                           {"frexp"},
                                           {"hypot"},
                                           {"ilogb"},
                                           {"lgamma"},
                                           {"log1p"},
                                           {"logb"},
                                           {"nextafter"},
                                           {"remainder"},
                                           {"remquo"},
                                           {"rsqrt"}};

const MathFunction* find_math(const Function& function) {
  if (!function.isDeclaration() || function.arg_empty()) return nullptr;
  StringRef name = function.getName();
  const Type* real = function.getArg(0)->getType();
  if (!real->isDoubleTy() && !(real->isFloatTy() && name.consume_back("f"))) return nullptr;
  const auto* found = find_if(math_functions, [&](const MathFunction& math) { return math.name == name; });
  return found == std::end(math_functions) ? nullptr : found;
}

void forget_errno(Function& function) {
  function.setDoesNotThrow();
  function.setWillReturn();
  if (any_of(function.args(), [](const Argument& argument) { return argument.getType()->isPointerTy(); })) {
    function.setOnlyAccessesArgMemory();
  } else {
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
  }
}

const MathFunction* find_library_intrinsic(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call) return nullptr;
  const auto* found = find_if(math_functions, [&](const MathFunction& math) {
    return math.intrinsic == call->getIntrinsicID() && !math.instruction;
  });
  return found == std::end(math_functions) ? nullptr : found;
}

Value* pair_of(IRBuilder<>& builder, Type* type, Value* first, Value* second) {
  return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(type), first, 0), second, 1);
}

/// Expands an intrinsic into calls of libm. Returns null if the intrinsic needs no library.
Value* expand_intrinsic(IRBuilder<>& builder, CallInst& call) {
  const SmallVector<Value*> arguments(call.args());
  Value* x = arguments[0];
  switch (call.getIntrinsicID()) {
  case Intrinsic::powi: return call_math(builder, "pow", {x, builder.CreateSIToFP(arguments[1], x->getType())});
  case Intrinsic::lround:
  case Intrinsic::llround:
    return builder.CreateFPToSI(builder.CreateUnaryIntrinsic(Intrinsic::round, x), call.getType());
  case Intrinsic::lrint:
  case Intrinsic::llrint: return builder.CreateFPToSI(builder.CreateUnaryIntrinsic(Intrinsic::rint, x), call.getType());
  case Intrinsic::sincos: {
    Value* sine = call_math(builder, "sin", {x});
    return pair_of(builder, call.getType(), sine, call_math(builder, "cos", {x}));
  }
  case Intrinsic::modf: {
    Value* whole = builder.CreateUnaryIntrinsic(Intrinsic::trunc, x);
    Value* rest = builder.CreateSelect(builder.CreateFCmpOEQ(x, whole), ConstantFP::getZero(x->getType()),
                                       builder.CreateFSub(x, whole));
    return pair_of(builder, call.getType(), builder.CreateCopySign(rest, x), whole);
  }
  case Intrinsic::frexp: {
    BasicBlock& entry = call.getFunction()->getEntryBlock();
    Value* exponent = IRBuilder<>(&entry, entry.begin()).CreateAlloca(builder.getInt32Ty());
    Value* fraction = call_math(builder, "frexp", {x, exponent});
    return pair_of(builder, call.getType(), fraction, builder.CreateLoad(builder.getInt32Ty(), exponent));
  }
  default:
    const MathFunction* math = find_library_intrinsic(call);
    return math ? call_math(builder, math->name, arguments) : nullptr;
  }
}

} // namespace

Value* call_math(IRBuilder<>& builder, StringRef stem, ArrayRef<Value*> arguments) {
  Type* real = arguments[0]->getType();
  if (real->is16bitFPTy()) { // libm has no functions for half precision.
    const auto wider = map_to_vector(arguments, [&](Value* argument) {
      return argument->getType() == real ? builder.CreateFPExt(argument, builder.getFloatTy()) : argument;
    });
    return builder.CreateFPTrunc(call_math(builder, stem, wider), real);
  }
  const auto parameters = map_to_vector(arguments, [](Value* argument) { return argument->getType(); });
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      (stem + (real->isFloatTy() ? "f" : "")).str(), FunctionType::get(real, parameters, false));
  forget_errno(*cast<Function>(callee.getCallee()));
  return builder.CreateCall(callee, arguments);
}

bool is_math_function(const Function& function) { return find_math(function) != nullptr; }

StringRef math_stem(const Function& function) { return find_math(function)->name; }

bool is_library_intrinsic(const Instruction& instruction) { return find_library_intrinsic(instruction) != nullptr; }

bool needs_math_library(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const MathFunction* math = call && call->getCalledFunction() ? find_math(*call->getCalledFunction()) : nullptr;
  return math ? !math->instruction : is_library_intrinsic(instruction);
}

void math_to_intrinsics(Module& module) {
  for (const Builtin builtin : {Builtin::rsqrt, Builtin::double_rsqrt})
    for (CallInst* call : calls_of(module, builtin)) {
      IRBuilder<> builder(call);
      builder.setFastMathFlags(call->getFastMathFlags());
      replace(*call, call_math(builder, "rsqrt", {call->getArgOperand(0)}));
    }
  for (CallInst* call : all_of_type<CallInst>(module)) {
    const MathFunction* math = call->getCalledFunction() ? find_math(*call->getCalledFunction()) : nullptr;
    if (!math) continue;
    forget_errno(*call->getCalledFunction());
    if (math->intrinsic == Intrinsic::not_intrinsic) continue;
    const SmallVector<Value*> arguments(call->args());
    replace(*call, IRBuilder<>(call).CreateIntrinsic(call->getType(), math->intrinsic, arguments, call));
  }
}

void mark_approximations(Module& module) {
  for (CallInst* marker : calls_of(module, Builtin::approximate)) {
    Value* result = marker->getArgOperand(0);
    if (isa<Instruction>(result) && isa<FPMathOperator>(result)) cast<Instruction>(result)->setHasApproxFunc(true);
    replace(*marker, result);
  }
}

void expand_rsqrt_as_division(Module& module, StringRef name) {
  for (CallInst* call : calls_of(module, name)) {
    IRBuilder<> builder(call);
    builder.setFastMathFlags(call->getFastMathFlags());
    Value* root = builder.CreateUnaryIntrinsic(Intrinsic::sqrt, call->getArgOperand(0));
    replace(*call, builder.CreateFDiv(ConstantFP::get(call->getType(), 1), root));
  }
}

void math_to_calls(Module& module) {
  for (Instruction* instruction : all_of_type<Instruction>(module)) {
    if (instruction->getNumOperands() == 0 || !instruction->getOperand(0)->getType()->isFloatingPointTy()) continue;
    IRBuilder<> builder(instruction);
    if (isa<FPMathOperator>(instruction)) builder.setFastMathFlags(instruction->getFastMathFlags());
    Value* expanded = nullptr;
    if (instruction->getOpcode() == Instruction::FRem)
      expanded = call_math(builder, "fmod", {instruction->getOperand(0), instruction->getOperand(1)});
    else if (auto* call = dyn_cast<CallInst>(instruction); call && call->getIntrinsicID() != Intrinsic::not_intrinsic)
      expanded = expand_intrinsic(builder, *call);
    if (expanded) replace(*instruction, expanded);
  }
}

} // namespace candor::lower
