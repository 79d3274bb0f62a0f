// Small pieces of text handling. Only text.cpp compiles the body of `format`.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace candor {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments);

template <class... Args> std::string format(fmt::format_string<Args...> pattern, Args&&... arguments) {
  return format_packed(pattern, fmt::make_format_args(arguments...));
}

/// "512 bytes", or "1610612736 bytes (1.5 GiB)".
std::string describe_bytes(uint64_t bytes);

/// The system's words for an `errno`.
std::string describe_errno(int number);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// The pieces between separators, empty ones included. They point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

template <class Range> std::string join(const Range& items, std::string_view separator = ", ") {
  std::string text;
  bool first = true;
  for (const auto& item : items) text += candor::format("{}{}", std::exchange(first, false) ? "" : separator, item);
  return text;
}

} // namespace candor
