// Multiplies and prints the ranges that users give.
#pragma once

#include "diagnostic/text.hpp"

#include <sycl/id.hpp>

#include <optional>
#include <span>

namespace candor::runtime {

/// Returns `factor` times the size of a range, or nothing if that overflows 64 bits.
inline std::optional<uint64_t> checked_product(const detail::triple& extent, uint64_t factor = 1) {
  for (const size_t size : extent.values)
    if (size == 0) return 0;
  for (const size_t size : extent.values)
    if (__builtin_mul_overflow(factor, size, &factor)) return std::nullopt;
  return factor;
}

/// Formats a range as the user wrote it, such as "{16, 32}".
inline std::string braced(const detail::triple& extent, int dimensions) {
  return format("{{{}}}", join(std::span(extent.values).last(dimensions)));
}

constexpr uint64_t divide_up(uint64_t count, uint64_t step) { return count / step + (count % step != 0); }

} // namespace candor::runtime
