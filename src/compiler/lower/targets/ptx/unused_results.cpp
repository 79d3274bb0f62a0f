// LLVM's back end has no `red`, so it is put into the back end's output.
#include "compiler/lower/targets/ptx/unused_results.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Regex.h>

namespace candor::lower {

std::string drop_unused_atomic_results(llvm::StringRef ptx) {
  if (!ptx.contains("atom.") || ptx.contains("fence.") || ptx.contains("membar.")) return ptx.str();
  llvm::StringMap<unsigned> mentions; // These are the names of the registers, without their `%`.
  for (const llvm::StringRef rest : llvm::split(ptx, '%')) ++mentions[rest.take_while(llvm::isAlnum)];

  static const llvm::Regex atomic(
      R"(atom((\.(relaxed|cta|gpu|sys|global|shared))*\.(add|and|or|xor|min|max)\.[a-z0-9.]+[[:space:]]+)%([a-z0-9]+), )");
  std::string result;
  for (const llvm::StringRef line : llvm::split(ptx.rtrim('\n'), '\n')) {
    llvm::SmallVector<llvm::StringRef, 6> parts;
    const bool is_unused = line.contains("atom.") && atomic.match(line, &parts) && mentions[parts[5]] == 1;
    result += (is_unused ? atomic.sub("red\\1", line) : line.str()) + '\n';
  }
  return result;
}

} // namespace candor::lower
