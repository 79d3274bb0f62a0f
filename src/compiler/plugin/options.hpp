// The options that candor++ passes to the plugin.
#pragma once

#include "format/facts.hpp"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace candor {

inline constexpr char plugin_name[] = "candor";

struct Options {
  IndexType index_type = IndexType::size;
  bool defers_errors = false;
  bool allows_function_pointers = false;
  /// This is the value of -ffp-contract for device code, or empty if the user has chosen none.
  std::string contraction;

  /// The -D and -U flags under -Xarch_device. The second member is true for -U, as in Clang's own list.
  std::vector<std::pair<std::string, bool>> device_macros;
};

Options options_of(const clang::CompilerInstance& compiler);

} // namespace candor
