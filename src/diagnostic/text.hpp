// String formatting and small string helpers.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace candor {

/// Formats type-erased arguments, so that only text.cpp has to compile the implementation of fmt.
std::string format_packed(fmt::string_view pattern, fmt::format_args arguments);

struct FormatFunction {
  template <class... Args> std::string operator()(fmt::format_string<Args...> pattern, Args&&... arguments) const {
    return format_packed(pattern, fmt::make_format_args(arguments...));
  }
};

/// Formats like `std::format`. It is an object because that turns off argument-dependent lookup, which would also find
/// `std::format` or `llvm::format` and make unqualified calls ambiguous.
inline constexpr FormatFunction format;

/// Returns a size as text, such as "512 bytes" or "1610612736 bytes (1.5 GiB)".
std::string describe_bytes(uint64_t bytes);

/// Returns the system's message for an `errno` value.
std::string describe_errno(int number);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// Returns the pieces between separators, including empty ones. They point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

template <class Range> std::string join(const Range& items, std::string_view separator = ", ") {
  std::string text;
  std::string_view before_item;
  for (const auto& item : items) {
    text += format("{}{}", before_item, item);
    before_item = separator;
  }
  return text;
}

} // namespace candor
