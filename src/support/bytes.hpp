// Bounds-checked reads from bytes that may be damaged.
#pragma once

#include <cstdint>
#include <string_view>

namespace candor {

/// Returns `size` bytes from `offset`, or an empty view unless all of them are there.
inline std::string_view part_of(std::string_view bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes.size() && size <= bytes.size() - offset ? bytes.substr(offset, size) : std::string_view();
}

/// Returns the value at `offset`, or zeros unless all of its bytes are there.
template <class T> T read_at(std::string_view bytes, uint64_t offset) {
  T value{};
  part_of(bytes, offset, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

} // namespace candor
