// How accessors reach memory. Accessors own nothing, so that they are plain bytes in a kernel.
// The plugin finds the two bindings in closures by name, and their layout is part of the kernel image format.
#pragma once

#include <sycl/access.hpp>
#include <sycl/id.hpp>

namespace candor::detail {

struct buffer_binding {
  /// The buffer's first byte, where the accessor is used. A placeholder's is filled in at each launch.
  void* data = nullptr;
  std::uint64_t accessor = 0; ///< shared by an accessor's copies; 0 if it has no buffer
  std::uint64_t buffer = 0;
};

struct local_binding {
  std::size_t offset = 0;     ///< in the work-group's local memory
  std::uint64_t accessor = 0; ///< as above
};

/// What an accessor asks of its buffer.
struct access_request {
  sycl::access_mode mode;
  sycl::target target;
  bool no_init;
  int dimensions;
  std::size_t element_size;
  triple buffer_range;
  triple range;
  triple offset;
};

} // namespace candor::detail
