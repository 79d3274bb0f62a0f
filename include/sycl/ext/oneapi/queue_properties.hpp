// The properties that DPC++'s extensions add to queues.
#pragma once

#include <sycl/property.hpp>

namespace candor::detail {

/// The properties of extensions take the upper half of a `property_list`'s bits.
template <unsigned Position> using extension_queue_flag = flag_property<property_owner::queue, 32 + Position>;

} // namespace candor::detail

namespace sycl::ext::oneapi::property::queue {

/// Promises that the program does not use the queue's events. Candor records a native event only when someone needs it,
/// so it has nothing more to save, and the events stay valid.
struct discard_events : candor::detail::extension_queue_flag<0> {};

// A queue may have one of these. They are hints for the driver's scheduler.
struct priority_normal : candor::detail::extension_queue_flag<3> {};
struct priority_low : candor::detail::extension_queue_flag<4> {};
struct priority_high : candor::detail::extension_queue_flag<5> {};

} // namespace sycl::ext::oneapi::property::queue

namespace sycl::ext::intel::property::queue {

// These two are hints for Level Zero, where Candor always uses immediate command lists.
struct immediate_command_list : candor::detail::extension_queue_flag<1> {};
struct no_immediate_command_list : candor::detail::extension_queue_flag<2> {};

} // namespace sycl::ext::intel::property::queue
