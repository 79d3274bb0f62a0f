#include "compiler/lower/cpu/vector_math.hpp"

#include "compiler/lower/math.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/VFABIDemangler.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace candor::lower {
namespace {

/// As of glibc 2.35.
constexpr StringLiteral vector_forms[] = {"acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",
                                          "cosh",  "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1", "hypot", "log",
                                          "log10", "log1p", "log2", "pow",   "sin",   "sinh",  "tan",   "tanh"};

Function* vector_form(Function& scalar, unsigned bits) {
  const unsigned lanes = bits / scalar.getReturnType()->getScalarSizeInBits();
  const char instruction_set = bits == 512 ? 'e' : bits == 256 ? 'd' : 'b';
  Type* vector = FixedVectorType::get(scalar.getReturnType(), lanes);
  FunctionCallee callee = scalar.getParent()->getOrInsertFunction(
      format("_ZGV{}N{}{}_{}", instruction_set, lanes, std::string(scalar.arg_size(), 'v'), scalar.getName().str()),
      FunctionType::get(vector, SmallVector<Type*>(scalar.arg_size(), vector), false));
  auto* function = cast<Function>(callee.getCallee());
  function->addFnAttrs(AttrBuilder(scalar.getContext(), scalar.getAttributes().getFnAttrs()));
  return function;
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
  // One step of Newton's method; for zeros and infinities it gives NaN, and the root is exact as it is.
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
  for (CallInst* call : calls_of(module, "logf")) {
    IRBuilder<> builder(call);
    Value* binary = call_math(builder, "log2", {call->getArgOperand(0)});
    replace(*call, builder.CreateFMul(binary, ConstantFP::get(call->getType(), numbers::ln2)));
  }
}

void estimate_inverse_roots(Module& module) {
  using namespace PatternMatch;
  constexpr unsigned lanes = 16;
  for (BinaryOperator* division : all_of_type<BinaryOperator>(module)) {
    const auto* type = dyn_cast<FixedVectorType>(division->getType());
    Value* x = nullptr;
    if (!type || !type->getElementType()->isFloatTy() || type->getNumElements() % lanes != 0 ||
        !match(division, m_FDiv(m_FPOne(), m_Sqrt(m_Value(x)))) || !division->hasAllowContract())
      continue;
    IRBuilder<> builder(division);
    SmallVector<Value*> pieces;
    for (unsigned first = 0; first < type->getNumElements(); first += lanes) {
      Value* piece = builder.CreateShuffleVector(x, createSequentialMask(first, lanes, 0));
      pieces.push_back(
          builder.CreateIntrinsic(Intrinsic::x86_avx512_rsqrt14_ps_512, {piece, piece, builder.getInt16(UINT16_MAX)}));
    }
    Value* estimate = pieces.size() == 1 ? pieces[0] : concatenateVectors(builder, pieces);
    Value* error = builder.CreateFMA(builder.CreateFNeg(builder.CreateFMul(x, estimate)), estimate,
                                     ConstantFP::get(x->getType(), 1));
    Value* better =
        builder.CreateFMA(builder.CreateFMul(estimate, ConstantFP::get(x->getType(), 0.5)), error, estimate);
    // For zeros and infinities the step gives NaN, and the estimate is exact.
    replace(*division, builder.CreateSelect(builder.CreateFCmpORD(better, better), better, estimate));
  }
}

bool VectorMath::has(const Function& scalar) const {
  return is_math_function(scalar) && is_contained(vector_forms, math_stem(scalar));
}

Value* VectorMath::call(IRBuilderBase& builder, Function& scalar, ArrayRef<Value*> arguments) const {
  const auto* type = cast<FixedVectorType>(arguments[0]->getType());
  const unsigned bits = std::min<unsigned>(register_bits_, type->getPrimitiveSizeInBits());
  const unsigned lanes = bits / type->getScalarSizeInBits();
  SmallVector<Value*> pieces;
  for (unsigned first = 0; first < type->getNumElements(); first += lanes) {
    const auto piece = [&](Value* all) {
      return builder.CreateShuffleVector(builder.CreateFreeze(all), createSequentialMask(first, lanes, 0));
    };
    pieces.push_back(builder.CreateCall(vector_form(scalar, bits), map_to_vector(arguments, piece)));
  }
  return pieces.size() == 1 ? pieces[0] : concatenateVectors(builder, pieces);
}

void VectorMath::offer_to_loops(Module& module) const {
  SetVector<GlobalValue*> offered;
  for (CallInst* call : all_of_type<CallInst>(module)) {
    Function* scalar = call->getCalledFunction();
    if (!has(*scalar)) continue;
    SmallVector<std::string> names;
    for (unsigned bits = 128; bits <= register_bits_; bits *= 2) {
      Function* form = vector_form(*scalar, bits);
      offered.insert(form);
      names.push_back(format("{0}({0})", form->getName().str()));
    }
    VFABI::setVectorVariantNames(call, names);
  }
  appendToCompilerUsed(module, offered.getArrayRef());
}

} // namespace candor::lower
