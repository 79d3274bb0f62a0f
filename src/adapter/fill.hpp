#pragma once

#include "adapter/support.hpp"

#include <algorithm>

namespace candor::adapter {

/// Repeats the first `filled` bytes at a place until there are `bytes`, by doubling them with `copy(to, from, bytes)`.
template <class Copy> void repeat_by_copies(candor_place to, uint64_t filled, uint64_t bytes, const Copy& copy) {
  for (; filled < bytes; filled *= 2) copy(to + filled, to, std::min(filled, bytes - filled));
}

/// Fills memory that the driver can copy to but cannot set. The first copy must read the pattern before it returns.
template <class Copy>
void fill_by_copies(candor_place to, const void* pattern, uint64_t pattern_bytes, uint64_t count, const Copy& copy) {
  copy(to, candor_place{nullptr, as_native(pattern)}, pattern_bytes);
  repeat_by_copies(to, pattern_bytes, pattern_bytes * count, copy);
}

/// Fills with a pattern of any length, on a driver that repeats only aligned words whose size is a power of two.
/// `set(place, word, word_bytes, count)` and `copy(to, from, bytes)` must take effect in order.
template <class Set, class Copy>
void fill_in_words(candor_place to, const void* pattern, uint64_t pattern_bytes, uint64_t count, uint64_t widest_word,
                   const Set& set, const Copy& copy) {
  const auto* words = static_cast<const char*>(pattern);
  const uint64_t bytes = pattern_bytes * count;
  const uint64_t sizes = to.offset | pattern_bytes | widest_word;
  const uint64_t word = sizes & -sizes;
  if (std::equal(words + word, words + pattern_bytes, words)) return set(to, words, word, bytes / word);
  for (uint64_t at = 0; at < pattern_bytes; at += word) set(to + at, words + at, word, 1);
  repeat_by_copies(to, pattern_bytes, bytes, copy);
}

} // namespace candor::adapter
