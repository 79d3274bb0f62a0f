#include "cli/explain.hpp"

#include "diagnostic/code.hpp"
#include "diagnostic/text.hpp"

#include <iostream>

namespace candor::cli {

bool explain(std::string_view code) {
  if (code.empty()) {
    for (const CodeInfo& each : all_codes())
      std::cout << format("{:<23}{}\n", each.name, split(each.explanation, '\n')[0]);
    return true;
  }
  const CodeInfo* found = find_code(code);
  if (found)
    std::cout << format("{} (sycl::errc::{})\n\n{}\n", found->name, name_of(found->errc), found->explanation);
  else
    std::cerr << format("candor: there is no code `{}`; `candor explain` lists all\n", code);
  return found != nullptr;
}

} // namespace candor::cli
