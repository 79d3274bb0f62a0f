// In a loop that is declared parallel, LLVM looks for no dependences at all, not even within one iteration. Its
// vectoriser then makes two changes that the declaration does not justify: it widens atomic and volatile accesses into
// plain ones, and it moves strided accesses past each other to form interleaved groups.
#include "compiler/lower/targets/cpu/parallel_loop.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

/// Returns whether LLVM may form interleaved groups. The loads of a group move up to the first of them, and its stores
/// move down to the last. So grouping can only break the order of a store and a later access to the same bytes.
bool may_group_accesses(Function& item) {
  constexpr size_t max_queries = 100'000;
  const TargetLibraryInfoImpl functions(item.getParent()->getTargetTriple());
  const TargetLibraryInfo library(functions);
  AssumptionCache assumptions(item);
  BasicAAResult by_address(item.getDataLayout(), item, library, assumptions);
  ScopedNoAliasAAResult by_scope;
  TypeBasedAAResult by_type(/*UsingTypeSanitizer=*/false);
  AAResults all(library);
  all.addAAResult(by_scope);
  all.addAAResult(by_type);
  all.addAAResult(by_address);
  BatchAAResults aliases(all);

  SmallVector<MemoryLocation> stored;
  size_t queries = 0;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&item))
    for (const Instruction& instruction : *block) {
      if (!instruction.mayReadOrWriteMemory()) continue;
      queries += stored.size();
      if (queries > max_queries) return false;
      for (const MemoryLocation& earlier : stored)
        if (isModOrRefSet(aliases.getModRefInfo(&instruction, earlier))) return false;
      if (const auto* store = dyn_cast<StoreInst>(&instruction))
        stored.push_back(MemoryLocation::get(store));
      else if (const auto* copy = dyn_cast<MemIntrinsic>(&instruction)) // It may still become a store.
        stored.push_back(MemoryLocation::getForDest(copy));
    }
  return true;
}

} // namespace

void declare_parallel(BranchInst& back, CallInst& item) {
  Function& body = *item.getCalledFunction();
  if (any_of(instructions(body), [](const Instruction& each) { return each.isAtomic() || each.isVolatile(); })) return;
  set_option("enable-interleaved-mem-accesses", may_group_accesses(body) ? "true" : "false");
  // Inlining copies the access group to each access.
  MDNode* accesses = MDNode::getDistinct(item.getContext(), {});
  item.setMetadata(LLVMContext::MD_access_group, accesses);
  add_loop_property(back, "llvm.loop.parallel_accesses", {accesses});
}

} // namespace candor::lower
