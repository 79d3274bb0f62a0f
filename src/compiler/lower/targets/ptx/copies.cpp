#include "compiler/lower/targets/ptx/copies.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {

void vectorize_short_copies(Module& module, const Machine& machine) {
  constexpr uint64_t word = 4;
  constexpr uint64_t longest = 64;
  if (all_of_type<MemCpyInst>(module).empty()) return;
  // LLVM sees the alignment of an address in local memory only once that has its own address space.
  run_passes(module, "function(infer-address-spaces,instcombine<no-verify-fixpoint>)", machine.get());
  for (MemCpyInst* copy : all_of_type<MemCpyInst>(module)) {
    const auto* length = dyn_cast<ConstantInt>(copy->getLength());
    const uint64_t bytes = length ? length->getZExtValue() : 0;
    const Align from = copy->getSourceAlign().valueOrOne();
    const Align to = copy->getDestAlign().valueOrOne();
    if (bytes == 0 || bytes > longest || bytes % word != 0 || std::min(from, to) < word || copy->isVolatile()) continue;
    IRBuilder<> builder(copy);
    Type* words = FixedVectorType::get(builder.getInt32Ty(), bytes / word);
    LoadInst* load = builder.CreateAlignedLoad(words, copy->getSource(), from);
    StoreInst* store = builder.CreateAlignedStore(load, copy->getDest(), to);
    for (Instruction* access : std::initializer_list<Instruction*>{load, store})
      access->copyMetadata(*copy, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
    copy->eraseFromParent();
  }
}

} // namespace candor::lower
