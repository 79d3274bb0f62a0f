// What a kernel leaves for a sycl::stream: values as they are, which the host formats afterwards.
// Its layout and the values of the enumerations are part of the kernel image format.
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
  std::uint64_t bits; ///< for text, up to eight characters, the first in the lowest byte
  kind_type kind;
  std::uint32_t bytes; ///< of an integer's type, or of text
};

/// `capacity` entries follow it.
struct stream_log {
  std::uint32_t count; ///< may pass the capacity
  std::uint32_t capacity;
  std::uint32_t* kernel_count; ///< what a kernel counts in: `count`, or device memory where atomics need that
};

/// The runtime prints it when the command has finished.
stream_log* open_stream(sycl::handler& group, std::size_t characters, source_location where);

} // namespace candor::detail
