#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace candor {

struct Hash {
  uint64_t low;
  uint64_t high;

  bool operator==(const Hash&) const = default;
  std::string hex() const;
};

Hash hash_of(std::string_view bytes);

} // namespace candor
