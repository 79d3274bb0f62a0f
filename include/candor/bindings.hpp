// For bindings of other languages, whose callers are not lines of C++, and whose libraries bring their own streams.
#pragma once

#include <sycl/interop.hpp>

#include <cstdint>

namespace candor {

/// Does `group.parallel_for(space, kernel)` for a `range` or an `nd_range`, and names `where` in its failures.
template <class Space>
void parallel_for_at(source_location where, sycl::handler& group, const Space& space, const sycl::kernel& kernel) {
  group.parallel_for(detail::located<Space>(space, where), kernel);
}

/// Makes an in-order queue that submits to a CUDA or HIP stream, where 0 is the default stream. The queue has the
/// device and the context of `like`, and profiles if `like` does. The stream stays the caller's, and must outlive it.
inline sycl::queue queue_on_stream(std::uintptr_t stream, const sycl::queue& like) {
  using sycl::property::queue::enable_profiling;
  detail::native_input input;
  input.handles = {stream};
  input.devices = {like.get_device()};
  if (like.has_property<enable_profiling>()) input.properties = {enable_profiling()};
  return detail::queue_from(like.get_backend(), input, like.get_context(), {}, {});
}

} // namespace candor
