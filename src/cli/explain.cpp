#include "cli/explain.hpp"

#include "diagnostic/code.hpp"
#include "diagnostic/text.hpp"

#include <iostream>

namespace candor::cli {

void print_codes_as_markdown() {
  std::cout << "# Error codes\n\n"
               "Every failure has one of these codes, in brackets at the end of its first line. `candor explain CODE` "
               "prints one\nsection of this page, and `candor explain --markdown` generates the whole page.\n";
  for (const CodeInfo& each : all_codes()) {
    const size_t examples = each.explanation.rfind("\n\n");
    std::cout << format("\n## {}\n\n`sycl::errc::{}`. {}\n\n```\n{}\n```\n", each.name, name_of(each.errc),
                        each.explanation.substr(0, examples), each.explanation.substr(examples + 2));
  }
}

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
