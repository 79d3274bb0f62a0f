// For bindings of other languages, whose callers are not lines of C++, and whose libraries bring their own streams.
#pragma once

#include <sycl/interop.hpp>
#include <sycl/kernel_bundle.hpp>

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

/// Returns what Clang has made of the SYCL source that a bundle was built from. The bytes serve all devices.
std::string images_of(const sycl::kernel_bundle<sycl::bundle_state::executable>& bundle);

/// Makes that bundle again, without Clang. `names` are its registered names. Throws for the bytes of another release.
sycl::kernel_bundle<sycl::bundle_state::executable> load_images(const sycl::context& owner, const sycl::device& target,
                                                                std::string images,
                                                                const std::vector<std::string>& names);

/// A thread that waits for a compiler calls `is_interrupted` at first, and then a few times a second. If that returns
/// true, the compiler is ended and the call throws. It runs under the runtime's locks, so it must not block.
void set_interruption_check(bool (*is_interrupted)());

/// Stops the kernels on the built-in CPU, and lets `exit` return without a wait for any other device. The process
/// cannot use SYCL afterwards.
void abandon_work();

/// With these two around a `fork`, the child can go on using the built-in CPU, where it runs kernels on one thread. The
/// first waits for that device's work, for ten seconds at most. No other thread may use SYCL in between.
void prepare_fork();
void finish_fork(bool is_child);

} // namespace candor
