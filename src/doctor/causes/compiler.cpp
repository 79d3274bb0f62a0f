// The compiler, which candor++ and kernels from source need.
#include "diagnostic/settings.hpp"
#include "doctor/causes/causes.hpp"

namespace candor::doctor {

Findings check_compiler(const RuleContext& context) {
  const Ending ending = context.machine.compile_empty_file().ending;
  if (ending.kind == Ending::Kind::answered) return {};
  Finding finding("compiler-fails", link::compiler, "candor++ cannot run Clang, so it compiles no kernels from source");
  finding.seen("{}", ending.output.empty() ? ending.how : std::string(split(ending.output, '\n').front()));
  if (const std::optional<std::string> folder = context.machine.variable(settings::llvm_dir.name))
    finding.fix("unset {}, or set it to the folder that holds Clang's bin and lib; it is {}", settings::llvm_dir.name,
                *folder);
  finding.fix("sudo apt-get install clang-22 g++  # or use the wheel or the archive, which include a compiler");
  // A program that has been compiled already does not need it.
  const std::string viewpoint = context.machine.viewpoint();
  return {finding.harmless_if(!viewpoint.empty() && viewpoint != "this process")};
}

} // namespace candor::doctor
