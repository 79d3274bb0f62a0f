// What a kernel leaves for printf: values as they are, which the host formats afterwards.
// Its layout and the values of the enumeration are part of the kernel image format.
#pragma once

#include <cstdint>

namespace candor::detail {

/// A call is a `pattern`, whose `bits` count the call's items, and then the arguments. The characters of a pattern and
/// of a `text` follow it, with a null, in as many items as they need.
struct print_item {
  enum kind_type : std::uint64_t { none, pattern, text, int32, int64, float32, float64, pointer };

  kind_type kind;
  std::uint64_t bits;
};

/// `capacity` items follow it. The launches of a stream share one.
struct alignas(print_item) print_log {
  std::uint32_t count; ///< may pass the capacity
  std::uint32_t capacity;
};

/// What a kernel is given. It lies before the log, in the same allocation.
struct print_launch {
  std::uint32_t distance; ///< in bytes, to the log
  std::uint32_t count;    ///< of the items that this launch has written
  std::uint32_t is_lost;  ///< set by a call that finds no room
};

} // namespace candor::detail
