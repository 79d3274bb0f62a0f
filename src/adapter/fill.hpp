#pragma once

#include "adapter/support.hpp"

#include <algorithm>

namespace candor::adapter {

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
  // Write the pattern once, then double what is there.
  for (uint64_t at = 0; at < pattern_bytes; at += word) set(to + at, words + at, word, 1);
  for (uint64_t filled = pattern_bytes; filled < bytes; filled *= 2)
    copy(to + filled, to, std::min(filled, bytes - filled));
}

} // namespace candor::adapter
