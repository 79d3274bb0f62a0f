// A sycl::stream stores its values unformatted in this log, and the host formats them afterwards. The layout and the
// values of the enumerations are part of the kernel image format.
#pragma once

#include <candor/source_location.hpp>
#include <sycl/detail/runtime.hpp>

namespace sycl {
enum class stream_manipulator : int {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};
} // namespace sycl

namespace candor::detail {

struct stream_entry {
  enum kind_type : std::uint32_t {
    text,
    signed_integer,
    unsigned_integer,
    float32,
    float64,
    pointer,
    manipulator,
    precision,
    width
  };

  std::uint64_t work_item;
  std::uint64_t bits; ///< For text, this holds up to eight characters, with the first in the lowest byte.
  kind_type kind;
  std::uint32_t bytes; ///< The size of an integer's type, or the length of the text.
};

/// This header is followed by `capacity` entries.
struct stream_log {
  std::uint32_t count; ///< This may exceed the capacity.
  std::uint32_t capacity;
  /// Kernels increment this counter. It points to `count`, or to device memory if the device needs that for atomics.
  std::uint32_t* kernel_count;
};

/// Returns a new log, which the runtime prints when the command has finished.
stream_log* open_stream(sycl::handler& group, std::size_t characters, source_location where);

} // namespace candor::detail
