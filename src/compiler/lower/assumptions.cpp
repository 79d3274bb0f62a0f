// What the variant promises of the kernel's arguments becomes constants, narrow loads and aliasing scopes.
#include "compiler/lower/aliasing/scopes.hpp"
#include "compiler/lower/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>

#include <map>

namespace candor::lower {
namespace {

/// The loads of whole words from the closure, by their offsets.
std::multimap<uint64_t, LoadInst*> words_read(Job& job) {
  std::multimap<uint64_t, LoadInst*> words;
  for (LoadInst* load : all_of_type<LoadInst>(*job.kernel)) {
    if (!load->isSimple() || !(load->getType()->isIntegerTy(64) || load->getType()->isPointerTy())) continue;
    if (const std::optional<uint64_t> offset = closure_offset_of(job, *load)) words.emplace(*offset, load);
  }
  return words;
}

void use_values(Job& job) {
  const ArgumentAssumptions& assumptions = job.request.variant.assumptions;
  const KernelFacts& facts = job.facts;
  MDBuilder metadata(job.module->getContext());
  for (const auto& [offset, load] : words_read(job)) {
    IRBuilder<> builder(load);
    if (load->getType()->isPointerTy()) {
      if (assumptions.aligned && std::ranges::count(facts.captures, offset, &Capture::offset) != 0)
        load->setMetadata(
            LLVMContext::MD_align,
            MDNode::get(load->getContext(), metadata.createConstant(builder.getInt64(ArgumentAssumptions::alignment))));
      continue;
    }
    const auto position_in = [&](const std::vector<uint32_t>& offsets) {
      return is_contained(offsets, offset) ? static_cast<size_t>(find(offsets, offset) - offsets.begin()) : SIZE_MAX;
    };
    if (const size_t i = position_in(facts.local_shapes);
        i < assumptions.local_shapes.size() && assumptions.local_shapes[i] != 0) {
      replace(*load, builder.getInt64(assumptions.local_shapes[i] - 1));
    } else if (const size_t bit = position_in(facts.integers);
               bit < ArgumentAssumptions::mask_bits && (assumptions.fits_int32 >> bit & 1)) {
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
