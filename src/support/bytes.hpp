// Reading from bytes that may be damaged.
#pragma once

#include <cstdint>
#include <string_view>

namespace candor {

/// Empty unless all of it is there.
inline std::string_view part_of(std::string_view bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes.size() && size <= bytes.size() - offset ? bytes.substr(offset, size) : std::string_view();
}

/// Zeros unless all of it is there.
template <class T> T read_at(std::string_view bytes, uint64_t offset) {
  T value{};
  part_of(bytes, offset, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

} // namespace candor
