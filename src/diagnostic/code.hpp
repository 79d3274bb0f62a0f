// The kinds of failure, and the page that `candor explain` shows for each.
#pragma once

#include <sycl/errc.hpp>

#include <span>
#include <string_view>

namespace candor {

enum class Code {
#define CANDOR_CODE(id, name, errc, explanation) id,
#include "diagnostic/codes.def"
#undef CANDOR_CODE
};

struct CodeInfo {
  std::string_view name;
  sycl::errc errc;              ///< the default, which `Report::errc` overrides
  std::string_view explanation; ///< the page, whose first line is a summary
};

const CodeInfo& info_of(Code code);
std::span<const CodeInfo> all_codes();

/// Finds a code by its name, ignoring letter case and brackets, and accepting underscores for hyphens. Returns null if
/// there is no such code.
const CodeInfo* find_code(std::string_view name);

std::string_view name_of(sycl::errc errc);

} // namespace candor
