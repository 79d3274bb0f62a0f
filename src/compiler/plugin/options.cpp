#include "compiler/plugin/options.hpp"

#include <clang/Frontend/CompilerInstance.h>

namespace candor {

Options options_of(const clang::CompilerInstance& compiler) {
  Options options;
  const auto& all = compiler.getFrontendOpts().PluginArgs;
  const auto ours = all.find(plugin_name);
  if (ours == all.end()) return options;
  for (llvm::StringRef argument : ours->second) {
    if (argument == "index=int") options.index_type = IndexType::int32;
    if (argument == "index=uint") options.index_type = IndexType::uint32;
    options.defers_errors |= argument == "defer-errors";
    options.allows_function_pointers |= argument == "function-pointers";
    if (argument.consume_front("contract="))
      options.contraction = argument;
    else if (argument.consume_front("define="))
      options.device_macros.emplace_back(argument, false);
    else if (argument.consume_front("undefine="))
      options.device_macros.emplace_back(argument, true);
  }
  return options;
}

} // namespace candor
