// Arithmetic and words for the sizes that users give.
#pragma once

#include "diagnostic/text.hpp"

#include <sycl/id.hpp>

#include <optional>
#include <span>

namespace candor::runtime {

/// Empty if it does not fit 64 bits.
inline std::optional<uint64_t> checked_product(const detail::triple& extent, uint64_t factor = 1) {
  for (const size_t size : extent.values)
    if (size == 0) return 0;
  for (const size_t size : extent.values)
    if (__builtin_mul_overflow(factor, size, &factor)) return std::nullopt;
  return factor;
}

/// As the user wrote it: "{16, 32}".
inline std::string braced(const detail::triple& extent, int dimensions) {
  return format("{{{}}}", join(std::span(extent.values).last(dimensions)));
}

constexpr uint64_t divide_up(uint64_t count, uint64_t step) { return count / step + (count % step != 0); }

} // namespace candor::runtime
