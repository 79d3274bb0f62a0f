#include "compiler/lower/targets/cpu/vector_math.hpp"

#include "compiler/lower/passes/math.hpp"
#include "compiler/lower/passes/math_libraries.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/VFABIDemangler.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace candor::lower {
namespace {

/// The functions that libmvec has, as of glibc 2.35.
constexpr StringLiteral vector_forms[] = {"acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",
                                          "cosh",  "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1", "hypot", "log",
                                          "log10", "log1p", "log2", "pow",   "sin",   "sinh",  "tan",   "tanh"};

constexpr StringLiteral vector_prefix = "_ZGV";

/// Declares libmvec's form of the scalar function `name` for a vector type. It is not speculatable, or LLVM would move
/// the call of a fallback above the branch that skips it.
Function* vector_form(Module& module, StringRef name, FixedVectorType* type, unsigned parameters) {
  const uint64_t bits = type->getPrimitiveSizeInBits();
  const char instruction_set = bits == 512 ? 'e' : bits == 256 ? 'd' : 'b';
  FunctionCallee callee =
      module.getOrInsertFunction(format("{}{}N{}{}_{}", vector_prefix.str(), instruction_set, type->getNumElements(),
                                        std::string(parameters, 'v'), name.str()),
                                 FunctionType::get(type, SmallVector<Type*>(parameters, type), false));
  auto* function = cast<Function>(callee.getCallee());
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setDoesNotAccessMemory();
  return function;
}

/// Returns a function that calls `form` and preserves half of the vector registers, of which libmvec preserves none.
/// Around a fallback, LLVM would otherwise keep values in memory on the usual path too.
Function* with_saved_registers(Function& form) {
  const std::string name = ("rare." + form.getName()).str();
  if (Function* known = form.getParent()->getFunction(name)) return known;
  Function* wrapper = Function::Create(form.getFunctionType(), Function::InternalLinkage, name, form.getParent());
  wrapper->setAttributes(form.getAttributes());
  wrapper->setCallingConv(CallingConv::Intel_OCL_BI);
  IRBuilder<> builder(BasicBlock::Create(form.getContext(), "", wrapper));
  builder.CreateRet(builder.CreateCall(&form, SmallVector<Value*>(make_pointer_range(wrapper->args()))));
  return wrapper;
}

FixedVectorType* vector_of(Type* real, unsigned bits) {
  return FixedVectorType::get(real, bits / real->getScalarSizeInBits());
}

/// Emits `rsqrt` as AVX-512's estimate and one correction, which is within 2 units in the last place. Its square roots
/// and divisions are slow.
Value* estimate_rsqrt(IRBuilderBase& builder, Value* x) {
  const bool is_float = x->getType()->getScalarType()->isFloatTy();
  const auto constant = [&](double value) { return ConstantFP::get(x->getType(), value); };
  Value* estimate =
      is_float ? builder.CreateIntrinsic(Intrinsic::x86_avx512_rsqrt14_ps_512, {x, x, builder.getInt16(UINT16_MAX)})
               : builder.CreateIntrinsic(Intrinsic::x86_avx512_rsqrt14_pd_512, {x, x, builder.getInt8(UINT8_MAX)});
  Value* error = builder.CreateFMA(builder.CreateFNeg(builder.CreateFMul(x, estimate)), estimate, constant(1));
  // For zeros and infinities the error is NaN. The estimate is exact there, and any positive error leaves it so.
  error = builder.CreateSelect(builder.CreateFCmpOLT(error, constant(1)), error, constant(1));
  // The correction is the series of (1 - error)^(-1/2). Each of its terms gives 13 more bits.
  Value* series = constant(is_float ? 0.5 : 5.0 / 16);
  if (!is_float)
    for (const double term : {3.0 / 8, 0.5}) series = builder.CreateFMA(series, error, constant(term));
  return builder.CreateFMA(builder.CreateFMul(estimate, series), error, estimate);
}

/// Repeats a call on vectors of any length, with the form for registers of `bits` bits, in as many pieces as that
/// takes.
Value* call_in_registers(IRBuilderBase& builder, const CallInst& original, ArrayRef<Value*> arguments, unsigned bits) {
  StringRef name = callee_of(original);
  if (name.starts_with(vector_prefix)) name = name.rsplit('_').second;
  auto* type = cast<FixedVectorType>(arguments[0]->getType());
  FixedVectorType* full = vector_of(type->getElementType(), bits);
  const unsigned count = type->getNumElements();
  const unsigned lanes = full->getNumElements();
  // Spare lanes get an ordinary argument, since libmvec handles special ones one by one.
  Constant* filler = ConstantFP::get(type, name.starts_with("acosh") ? 2 : 0.5);
  SmallVector<Value*> pieces;
  for (unsigned first = 0; first < count; first += lanes) {
    SmallVector<int> taken;
    for (unsigned lane = first; lane < first + lanes; ++lane) taken.push_back(std::min(lane, count));
    const auto piece = map_to_vector(
        arguments, [&](Value* all) { return builder.CreateShuffleVector(builder.CreateFreeze(all), filler, taken); });
    if (name.starts_with("rsqrt")) {
      pieces.push_back(estimate_rsqrt(builder, piece[0]));
      continue;
    }
    Module& module = *builder.GetInsertBlock()->getModule();
    CallInst* call = builder.CreateCall(vector_form(module, name, full, piece.size()), piece);
    if (original.hasFnAttr(Attribute::Cold)) call->addFnAttr(Attribute::Cold);
    pieces.push_back(call);
  }
  Value* all = pieces.size() == 1 ? pieces[0] : concatenateVectors(builder, pieces);
  return count % lanes == 0 ? all : builder.CreateShuffleVector(all, createSequentialMask(0, count, 0));
}

} // namespace

void make_lgamma_reentrant(Module& module) {
  for (const StringRef name : {"lgamma", "lgammaf"})
    for (CallInst* call : calls_of(module, name)) {
      IRBuilder<> builder(call);
      BasicBlock& entry = call->getFunction()->getEntryBlock();
      Value* sign = IRBuilder<>(&entry, entry.begin()).CreateAlloca(builder.getInt32Ty());
      const FunctionCallee reentrant =
          module.getOrInsertFunction((name + "_r").str(), call->getType(), call->getType(), sign->getType());
      replace(*call, builder.CreateCall(reentrant, {call->getArgOperand(0), sign}));
    }
}

void avoid_imprecise_math(Module& module) {
  // This adds one step of Newton's method. For zeros and infinities the step gives NaN, and the root is already exact.
  for (CallInst* call : calls_of(module, "cbrt")) {
    IRBuilder<> builder(call);
    Value* x = call->getArgOperand(0);
    Value* root = call_math(builder, "cbrt", {x});
    Value* excess = builder.CreateFSub(builder.CreateFDiv(x, builder.CreateFMul(root, root)), root);
    Value* better = builder.CreateFAdd(root, builder.CreateFMul(excess, ConstantFP::get(x->getType(), 1.0 / 3)));
    replace(*call, builder.CreateSelect(builder.CreateFCmpORD(better, better), better, root));
  }
  for (CallInst* call : calls_of(module, "cbrtf")) {
    IRBuilder<> builder(call);
    Value* root = call_math(builder, "cbrt", {builder.CreateFPExt(call->getArgOperand(0), builder.getDoubleTy())});
    replace(*call, builder.CreateFPTrunc(root, call->getType()));
  }
  // With a subnormal divisor, a result of zero may have the wrong sign.
  for (CallInst* call : calls_of(module, "remainder")) {
    IRBuilder<> builder(call);
    Value* x = call->getArgOperand(0);
    Value* rest = call_math(builder, "remainder", {x, call->getArgOperand(1)});
    Value* is_zero = builder.CreateFCmpOEQ(rest, ConstantFP::getZero(x->getType()));
    replace(*call, builder.CreateSelect(is_zero, builder.CreateCopySign(rest, x), rest));
  }
  for (CallInst* call : calls_of(module, "logf")) {
    IRBuilder<> builder(call);
    Value* binary = call_math(builder, "log2", {call->getArgOperand(0)});
    replace(*call, builder.CreateFMul(binary, ConstantFP::get(call->getType(), numbers::ln2)));
  }
}

bool VectorMath::has(const Function& scalar) const {
  return is_math_function(scalar) && (is_contained(vector_forms, math_stem(scalar)) || math_stem(scalar) == "rsqrt");
}

Value* VectorMath::call(IRBuilderBase& builder, const CallInst& scalar, ArrayRef<Value*> arguments) const {
  return call_in_registers(builder, scalar, arguments, register_bits_);
}

void VectorMath::offer_to_loops(Module& module) const {
  SetVector<GlobalValue*> offered;
  for (CallInst* call : all_of_type<CallInst>(module)) {
    Function* scalar = call->getCalledFunction();
    // In a loop that LLVM has vectorised, a fallback would run for all arguments.
    if (!scalar || !has(*scalar) || is_math_fallback(call)) continue;
    SmallVector<std::string> names;
    for (unsigned bits = 128; bits <= register_bits_; bits *= 2) {
      Function* form = vector_form(module, scalar->getName(), vector_of(call->getType(), bits), call->arg_size());
      offered.insert(form);
      names.push_back(format("{0}({0})", form->getName().str()));
    }
    VFABI::setVectorVariantNames(call, names);
  }
  appendToCompilerUsed(module, offered.getArrayRef());
}

void VectorMath::use_widest_forms(Module& module) const {
  removeFromUsedLists(module, [](Constant* used) { return used->getName().starts_with(vector_prefix); });
  for (CallInst* call : all_of_type<CallInst>(module)) {
    const StringRef name = callee_of(*call);
    IRBuilder<> builder(call);
    SmallVector<Value*> arguments(call->args());
    if (name.starts_with(vector_prefix)) {
      replace(*call, call_in_registers(builder, *call, arguments, register_bits_));
    } else if (!name.empty() && has(*call->getCalledFunction())) {
      for (Value*& argument : arguments) argument = builder.CreateVectorSplat(1, argument);
      replace(*call, builder.CreateExtractElement(call_in_registers(builder, *call, arguments, register_bits_), 0UL));
    }
  }
  for (CallInst* call : all_of_type<CallInst>(module))
    if (callee_of(*call).starts_with(vector_prefix) && call->hasFnAttr(Attribute::Cold)) {
      call->setCalledFunction(with_saved_registers(*call->getCalledFunction()));
      call->setCallingConv(CallingConv::Intel_OCL_BI);
    }
}

} // namespace candor::lower
