#include "diagnostic/code.hpp"

#include "diagnostic/text.hpp"

#include <algorithm>
#include <array>

namespace candor {
namespace {

constexpr CodeInfo codes[] = {
#define CANDOR_CODE(id, name, error, explanation) {name, sycl::errc::error, explanation},
#include "diagnostic/codes.def"
#undef CANDOR_CODE
};

} // namespace

const CodeInfo& info_of(Code code) { return codes[static_cast<size_t>(code)]; }

std::span<const CodeInfo> all_codes() { return codes; }

const CodeInfo* find_code(std::string_view name) {
  std::string normalized = lower_case(trim(name));
  std::erase_if(normalized, [](char c) { return c == '[' || c == ']'; });
  std::ranges::replace(normalized, '_', '-');
  const auto* found = std::ranges::find(codes, normalized, &CodeInfo::name);
  return found == std::end(codes) ? nullptr : found;
}

std::string_view name_of(sycl::errc errc) {
  constexpr std::array names{"success",
                             "runtime",
                             "kernel",
                             "accessor",
                             "nd_range",
                             "event",
                             "kernel_argument",
                             "build",
                             "invalid",
                             "memory_allocation",
                             "platform",
                             "profiling",
                             "feature_not_supported",
                             "kernel_not_supported",
                             "backend_mismatch"};
  const auto index = static_cast<size_t>(errc);
  return index < names.size() ? names[index] : "unknown";
}

} // namespace candor
