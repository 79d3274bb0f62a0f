// The host's ABI and LLVM's optimiser create integers of any width, and C++ has one of 128 bits. Each integer of a
// width that SPIR-V lacks becomes a list of 64-bit limbs. The lowest limb comes first, and the bits above the integer's
// width are always zero.
#include "compiler/lower/targets/spirv/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

namespace candor::lower::spirv {
namespace {

using Limbs = SmallVector<Value*, 2>;

bool has_unsupported_width(const Value* value) {
  const Type* type = value->getType();
  return type->isIntegerTy() && !is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
}

unsigned width(const Value* value) { return value->getType()->getIntegerBitWidth(); }

unsigned limb_count(const Value* value) { return divideCeil(width(value), 64); }

class Legalizer {
public:
  explicit Legalizer(LLVMContext& context)
      : builder_(context), limb_(builder_.getInt64Ty()), zero_(builder_.getInt64(0)) {}

  void run(Function& function) {
    SmallVector<Instruction*> originals;
    for (BasicBlock* block : ReversePostOrderTraversal(&function))
      for (Instruction& each : *block)
        if (has_unsupported_width(&each) || any_of(each.operand_values(), has_unsupported_width))
          originals.push_back(&each);
    for (Instruction* original : originals) {
      builder_.SetInsertPoint(original);
      if (has_unsupported_width(original)) {
        Limbs result = make(*original);
        limbs_[original] = std::move(result);
      } else {
        original->replaceAllUsesWith(consume(*original));
      }
    }
    for (Instruction* original : originals)
      if (auto* phi = dyn_cast<PHINode>(original))
        for (const Use& input : phi->incoming_values())
          for (const auto [whole, part] : zip(limbs_of(phi), limbs_of(input)))
            cast<PHINode>(whole)->addIncoming(part, phi->getIncomingBlock(input));
    for (Instruction* original : originals) original->dropAllReferences();
    for (Instruction* original : originals) original->eraseFromParent();
  }

private:
  Limbs limbs_of(Value* value) {
    if (!has_unsupported_width(value)) return {builder_.CreateZExt(value, limb_)};
    if (isa<Instruction>(value)) return limbs_.lookup(value);
    Limbs parts(limb_count(value), zero_);
    if (const auto* known = dyn_cast<ConstantInt>(value))
      for (const auto [index, part] : enumerate(parts)) part = builder_.getInt64(known->getValue().getRawData()[index]);
    return parts;
  }

  /// Returns the limbs of a value, sign-extended to fill the highest limb.
  Limbs signed_limbs_of(Value* value) {
    Limbs parts = limbs_of(value);
    const unsigned spare = 64 * parts.size() - width(value);
    parts.back() = builder_.CreateAShr(builder_.CreateShl(parts.back(), spare), spare);
    return parts;
  }

  Limbs limbs_of(Value* value, bool with_sign) { return with_sign ? signed_limbs_of(value) : limbs_of(value); }

  Value* sign_of(const Limbs& parts) { return builder_.CreateAShr(parts.back(), 63); }

  Limbs fit(Limbs parts, const Value& result, Value* filler = nullptr) {
    parts.resize(limb_count(&result), filler ? filler : zero_);
    parts.back() = builder_.CreateAnd(parts.back(), UINT64_MAX >> (64 * parts.size() - width(&result)));
    return parts;
  }

  Limbs add(const Limbs& a, const Limbs& b, Value* carry) {
    Limbs sum;
    for (const auto [x, y] : zip(a, b)) {
      Value* plain = builder_.CreateAdd(x, y);
      sum.push_back(builder_.CreateAdd(plain, carry));
      carry = builder_.CreateZExt(
          builder_.CreateOr(builder_.CreateICmpULT(plain, x), builder_.CreateICmpULT(sum.back(), plain)), limb_);
    }
    return sum;
  }

  Limbs multiply(const Limbs& a, const Limbs& b) {
    Limbs product(a.size(), zero_);
    for (size_t i = 0; i < a.size(); ++i)
      for (size_t j = 0; i + j < a.size(); ++j) {
        Limbs term(a.size(), zero_);
        term[i + j] = builder_.CreateMul(a[i], b[j]);
        if (i + j + 1 < a.size()) term[i + j + 1] = instruction(builder_, "ocl_u_mul_hi", limb_, {a[i], b[j]});
        product = add(product, term, zero_);
      }
    return product;
  }

  Limbs shift(const Limbs& parts, Value* distance, bool left, Value* filler) {
    Value* whole = builder_.CreateLShr(distance, 6);
    Value* bits = builder_.CreateAnd(distance, 63);
    const auto source = [&](int index) { // This emits the limb that moves to `index`.
      Value* chosen = filler;
      for (int from = 0; from < std::ssize(parts); ++from)
        if (const int steps = left ? index - from : from - index; steps >= 0)
          chosen = builder_.CreateSelect(builder_.CreateICmpEQ(whole, builder_.getInt64(steps)), parts[from], chosen);
      return chosen;
    };
    const auto onward = left ? Instruction::Shl : Instruction::LShr;
    const auto back = left ? Instruction::LShr : Instruction::Shl;
    Limbs result;
    for (int index = 0; index < std::ssize(parts); ++index) {
      // The shift has two steps, since a shift by 64 is undefined.
      Value* spill = builder_.CreateBinOp(back, source(left ? index - 1 : index + 1), builder_.getInt64(1));
      spill = builder_.CreateBinOp(back, spill, builder_.CreateXor(bits, 63));
      result.push_back(builder_.CreateOr(builder_.CreateBinOp(onward, source(index), bits), spill));
    }
    return result;
  }

  Limbs compute(BinaryOperator& operation) {
    const Instruction::BinaryOps code = operation.getOpcode();
    const bool with_sign = code == Instruction::AShr || code == Instruction::SDiv || code == Instruction::SRem;
    Limbs a = limbs_of(operation.getOperand(0), with_sign);
    Limbs b = limbs_of(operation.getOperand(1), with_sign && !operation.isShift());
    if (a.size() == 1 || operation.isBitwiseLogicOp()) { // Wider divisions have already become loops.
      for (const auto [x, y] : zip(a, b)) x = builder_.CreateBinOp(code, x, y);
      return a;
    }
    if (operation.isShift()) return shift(a, b[0], code == Instruction::Shl, with_sign ? sign_of(a) : zero_);
    if (code == Instruction::Mul) return multiply(a, b);
    if (operation.isIntDivRem()) refuse(operation);
    if (code == Instruction::Sub)
      for (Value*& part : b) part = builder_.CreateNot(part);
    return add(a, b, builder_.getInt64(code == Instruction::Sub));
  }

  /// Calls `each(limb, shift, address, type, alignment)` for each piece of a value in memory.
  template <class Each> void for_pieces(const Value& value, Value* address, Align alignment, const Each& each) {
    const unsigned bytes = divideCeil(width(&value), 8);
    for (unsigned at = 0, piece = 0; at < bytes; at += piece) {
      piece = std::min(8U, bit_floor(bytes - at));
      each(at / 8, at % 8 * 8, builder_.CreatePtrAdd(address, builder_.getInt64(at)), builder_.getIntNTy(piece * 8),
           commonAlignment(alignment, at));
    }
  }

  Limbs read(LoadInst& load) {
    Limbs parts(limb_count(&load), zero_);
    for_pieces(load, load.getPointerOperand(), load.getAlign(),
               [&](unsigned limb, unsigned shift, Value* address, Type* type, Align alignment) {
                 Value* piece = builder_.CreateZExt(builder_.CreateAlignedLoad(type, address, alignment), limb_);
                 parts[limb] = builder_.CreateOr(builder_.CreateShl(piece, shift), parts[limb]);
               });
    return parts;
  }

  Value* write(StoreInst& store) {
    const Limbs parts = limbs_of(store.getValueOperand());
    Value* last = nullptr;
    for_pieces(*store.getValueOperand(), store.getPointerOperand(), store.getAlign(),
               [&](unsigned limb, unsigned shift, Value* address, Type* type, Align alignment) {
                 last = builder_.CreateAlignedStore(builder_.CreateTrunc(builder_.CreateLShr(parts[limb], shift), type),
                                                    address, alignment);
               });
    return last;
  }

  Value* compare(ICmpInst& comparison) {
    const Limbs a = limbs_of(comparison.getOperand(0), comparison.isSigned());
    const Limbs b = limbs_of(comparison.getOperand(1), comparison.isSigned());
    Value* result = nullptr;
    for (size_t index = 0; index < a.size(); ++index) { // The highest limb that differs decides.
      const bool top = index + 1 == a.size();
      Value* here =
          builder_.CreateICmp(top ? comparison.getPredicate() : comparison.getUnsignedPredicate(), a[index], b[index]);
      result = result ? builder_.CreateSelect(builder_.CreateICmpEQ(a[index], b[index]), result, here) : here;
    }
    return result;
  }

  /// Returns the limbs of an instruction whose result has an unsupported width.
  Limbs make(Instruction& original) {
    if (isa<PHINode>(original)) {
      Limbs parts(limb_count(&original));
      for (Value*& part : parts) part = builder_.CreatePHI(limb_, original.getNumOperands());
      return parts;
    }
    Value* first = original.getOperand(0);
    if (auto* operation = dyn_cast<BinaryOperator>(&original)) return fit(compute(*operation), original);
    if (auto* load = dyn_cast<LoadInst>(&original)) return fit(read(*load), original);
    if (isa<ZExtInst, TruncInst>(original)) return fit(limbs_of(first), original);
    if (isa<SExtInst>(original)) return fit(signed_limbs_of(first), original, sign_of(signed_limbs_of(first)));
    // Wider conversions from floating point have already been expanded.
    if (isa<FPToSIInst, FPToUIInst, PtrToIntInst>(original))
      return fit({builder_.CreateCast(cast<CastInst>(original).getOpcode(), first, limb_)}, original);
    if (!isa<SelectInst>(original)) refuse(original);
    Limbs parts = limbs_of(original.getOperand(1));
    for (const auto [chosen, other] : zip(parts, limbs_of(original.getOperand(2))))
      chosen = builder_.CreateSelect(first, chosen, other);
    return parts;
  }

  /// Returns the replacement for an instruction of which only an operand has an unsupported width.
  Value* consume(Instruction& original) {
    if (auto* store = dyn_cast<StoreInst>(&original)) return write(*store);
    if (auto* comparison = dyn_cast<ICmpInst>(&original)) return compare(*comparison);
    const bool with_sign = isa<SExtInst, SIToFPInst>(original);
    const Limbs parts = limbs_of(original.getOperand(0), with_sign);
    if (isa<TruncInst, ZExtInst, SExtInst>(original)) return builder_.CreateTrunc(parts[0], original.getType());
    if (!isa<SIToFPInst, UIToFPInst, IntToPtrInst>(original)) refuse(original);
    return builder_.CreateCast(cast<CastInst>(original).getOpcode(), parts[0], original.getType());
  }

  [[noreturn]] static void refuse(const Instruction& original) {
    const Value* unsupported =
        has_unsupported_width(&original) ? &original : *find_if(original.operand_values(), has_unsupported_width);
    throw Failure{Report(Code::illegal_in_kernel,
                         "the kernel uses `{}` on an integer of {} bits, which SPIR-V does not have",
                         original.getOpcodeName(), width(unsupported))
                      .fix("convert it to a 64-bit integer first")};
  }

  IRBuilder<> builder_;
  Type* limb_;
  Value* zero_;
  DenseMap<Value*, Limbs> limbs_;
};

} // namespace

void legalize_integers(Function& function) { Legalizer(function.getContext()).run(function); }

void mask_extended_truncations(Function& function) {
  for (ZExtInst* extension : all_of_type<ZExtInst>(function)) {
    Value* source = extension->getOperand(0);
    if (!isa<TruncInst>(source)) continue;
    const APInt mask = APInt::getLowBitsSet(width(extension), width(source));
    while (const auto* truncation = dyn_cast<TruncInst>(source)) source = truncation->getOperand(0);
    IRBuilder<> builder(extension);
    replace(*extension, builder.CreateAnd(builder.CreateZExtOrTrunc(source, extension->getType()), mask));
  }
}

} // namespace candor::lower::spirv
