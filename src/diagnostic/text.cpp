#define FMT_HEADER_ONLY
#include "diagnostic/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <system_error>

namespace candor {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string describe_bytes(uint64_t bytes) {
  if (bytes < 1024) return format("{} byte{}", bytes, bytes == 1 ? "" : "s");
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  // Each unit covers ten more bits, and 1 KiB is the first number that has 11.
  const size_t unit = (std::bit_width(bytes) - 11) / 10;
  const double amount = static_cast<double>(bytes) / static_cast<double>(uint64_t{1024} << (10 * unit));
  return format("{} bytes ({:.4g} {})", bytes, amount, units.at(unit));
}

std::string describe_errno(int number) { return std::generic_category().message(number); }

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return text.substr(0, 0);
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

} // namespace candor
