#include "compiler/format/hash.hpp"

#include "diagnostic/text.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace candor {

std::string Hash::hex() const { return format("{:016x}{:016x}", high, low); }

Hash hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

} // namespace candor
