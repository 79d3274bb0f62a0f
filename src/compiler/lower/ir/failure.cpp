#include "compiler/lower/ir/failure.hpp"

#include "format/library_files.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

namespace candor::lower {

using namespace llvm;

std::string place_of(const Instruction& instruction) {
  const DILocation* innermost = instruction.getDebugLoc();
  const DILocation* place = innermost;
  while (place && is_library_file(place->getFilename())) place = place->getInlinedAt();
  if (!place) place = innermost;
  if (!place) return "an unknown line";
  const std::string line = format("{}:{}", place->getFilename().str(), place->getLine());
  const StringRef function = place->getScope()->getSubprogram()->getName().split('<').first;
  return function.empty() || function.starts_with("operator()") ? line : format("{}, in `{}`", line, function.str());
}

void fail_at(const Instruction& culprit, Report report) {
  const std::string place = place_of(culprit);
  throw Failure{report.fact("place", place).note("at", "{}", place)};
}

} // namespace candor::lower
