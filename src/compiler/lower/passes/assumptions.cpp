#include "compiler/lower/passes/assumptions.hpp"

#include "compiler/lower/passes/alias_scopes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>

#include <map>

namespace candor::lower {
namespace {

/// Returns the loads of 64-bit integers and of pointers from the closure, by their offsets.
std::multimap<uint64_t, LoadInst*> closure_word_loads(Job& job) {
  std::multimap<uint64_t, LoadInst*> words;
  for (LoadInst* load : all_of_type<LoadInst>(*job.kernel)) {
    if (!load->isSimple() || !(load->getType()->isIntegerTy(64) || load->getType()->isPointerTy())) continue;
    if (const std::optional<uint64_t> offset = closure_offset_of(job, *load)) words.emplace(*offset, load);
  }
  return words;
}

/// Returns SIZE_MAX if `offset` is not in the list.
size_t index_of(const std::vector<uint32_t>& offsets, uint64_t offset) {
  const auto found = find(offsets, offset);
  return found == offsets.end() ? SIZE_MAX : found - offsets.begin();
}

void use_values(Job& job) {
  const ArgumentAssumptions& assumptions = job.request.variant.assumptions;
  const KernelFacts& facts = job.facts;
  MDBuilder metadata(job.module->getContext());
  for (const auto& [offset, load] : closure_word_loads(job)) {
    IRBuilder<> builder(load);
    if (load->getType()->isPointerTy()) {
      if (assumptions.aligned && std::ranges::count(facts.captures, offset, &Capture::offset) != 0)
        load->setMetadata(
            LLVMContext::MD_align,
            MDNode::get(load->getContext(), metadata.createConstant(builder.getInt64(ArgumentAssumptions::alignment))));
      continue;
    }
    const size_t shape = index_of(facts.local_shapes, offset);
    const size_t integer = index_of(facts.integers, offset);
    if (shape < assumptions.local_shapes.size() && assumptions.local_shapes[shape] != 0) {
      replace(*load, builder.getInt64(assumptions.local_shapes[shape] - 1));
    } else if (integer < ArgumentAssumptions::mask_bits && (assumptions.fits_int32 >> integer & 1)) {
      LoadInst* low = builder.CreateAlignedLoad(builder.getInt32Ty(), load->getPointerOperand(), load->getAlign());
      low->setMetadata(LLVMContext::MD_range, metadata.createRange(APInt(32, 0), APInt::getSignMask(32)));
      replace(*load, builder.CreateZExt(low, load->getType(), "", /*IsNonNeg=*/true));
    }
  }
}

} // namespace

void use_assumptions(Job& job) {
  if (job.request.variant.assumptions == ArgumentAssumptions()) return;
  add_alias_scopes(job);
  use_values(job);
}

} // namespace candor::lower
