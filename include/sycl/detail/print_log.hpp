// A kernel's `printf` stores its arguments unformatted in this log, and the host formats them afterwards. The layout
// and the values of the enumeration are part of the kernel image format.
#pragma once

#include <cstdint>

namespace candor::detail {

/// A call stores one `pattern` item, whose `bits` count the items of the call, and then its arguments. After a
/// `pattern` or a `text` item come its characters and a null, in as many items as they need.
struct print_item {
  enum kind_type : std::uint64_t { none, pattern, text, int32, int64, float32, float64, pointer };

  kind_type kind;
  std::uint64_t bits;
};

/// This header is followed by `capacity` items. All launches on one device stream share a log.
struct alignas(print_item) print_log {
  std::uint32_t count; ///< This may exceed the capacity.
  std::uint32_t capacity;
};

/// A launch receives a pointer to this structure, which lies before the log in the same allocation.
struct print_launch {
  std::uint32_t distance; ///< The number of bytes from here to the log.
  std::uint32_t count;    ///< The number of items that this launch has written.
  std::uint32_t is_lost;  ///< A call sets this if the log has no room for it.
};

} // namespace candor::detail
