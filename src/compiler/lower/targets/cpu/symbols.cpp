#include "compiler/lower/targets/cpu/symbols.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/Path.h>

namespace candor::lower {
namespace {

/// Repairs the line tables of a function. The passes move code between functions and keep its lines. So the function
/// gets a subprogram of its own, and all of its code is described as inlined into that.
void repair_line_table(Function& function, DICompileUnit& unit) {
  LLVMContext& context = function.getContext();
  DIBuilder builder(*function.getParent(), false, &unit);
  DISubprogram* frame =
      builder.createFunction(unit.getFile(), function.getName(), "", unit.getFile(), 0,
                             builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0, DINode::FlagArtificial,
                             DISubprogram::SPFlagDefinition | DISubprogram::SPFlagOptimized);
  builder.finalizeSubprogram(frame);
  function.setSubprogram(frame);
  DILocation* const no_line = DILocation::get(context, 0, 0, frame);
  for (BasicBlock& block : function) {
    // gdb sets one breakpoint for a line in each inlined call. Vectorising copies lines, so each block is described as
    // a call of its own.
    DILocation* const call = DILocation::getDistinct(context, 0, 0, frame);
    DenseMap<const MDNode*, MDNode*> rooted;
    for (Instruction& instruction : block) {
      // Loop metadata has lines too, and is no longer needed.
      instruction.setMetadata(LLVMContext::MD_loop, nullptr);
      if (const DebugLoc line = instruction.getDebugLoc())
        instruction.setDebugLoc(DILocation::get(context, line.getLine(), line.getCol(), line.getScope(),
                                                DebugLoc::appendInlinedAt(line, call, context, rooted)));
      else if (isa<CallBase>(instruction))
        instruction.setDebugLoc(no_line);
    }
  }
}

} // namespace

void add_debugger_symbols(Job& job) {
  Module& module = *job.module;
  Function* const entry = module.getFunction(abi::entry);
  std::string name =
      format("SYCL kernel {} at {}:{}", job.facts.name, sys::path::filename(job.facts.file).str(), job.facts.line);
  std::ranges::replace(name, '@', '_'); // A linker would take `@` for the start of a symbol version.
  for (Function& function : module)
    if (!function.isDeclaration() && (&function == entry || !function.getName().starts_with("_Z")))
      function.setName(&function == entry ? name : format("{}, {}", name, function.getName().str()));
  // Of two symbols at one address, perf shows the one that is not weak.
  entry->setLinkage(GlobalValue::InternalLinkage);
  GlobalAlias::create(GlobalValue::WeakAnyLinkage, abi::entry, entry);

  if (module.debug_compile_units().empty()) return;
  for (Function& function : module)
    if (!function.isDeclaration()) repair_line_table(function, **module.debug_compile_units_begin());
}

} // namespace candor::lower
