#pragma once

#include <sycl/ext/aspects.hpp>

#include <type_traits>

// The order is part of the kernel image format.
#define CANDOR_ASPECTS(X) CANDOR_STANDARD_ASPECTS(X) CANDOR_EXTENSION_ASPECTS(X)
#define CANDOR_STANDARD_ASPECTS(X)                                                                                     \
  X(cpu)                                                                                                               \
  X(gpu)                                                                                                               \
  X(accelerator)                                                                                                       \
  X(custom)                                                                                                            \
  X(emulated)                                                                                                          \
  X(host_debuggable)                                                                                                   \
  X(fp16)                                                                                                              \
  X(fp64)                                                                                                              \
  X(atomic64)                                                                                                          \
  X(image)                                                                                                             \
  X(online_compiler)                                                                                                   \
  X(online_linker)                                                                                                     \
  X(queue_profiling)                                                                                                   \
  X(usm_device_allocations)                                                                                            \
  X(usm_host_allocations)                                                                                              \
  X(usm_atomic_host_allocations)                                                                                       \
  X(usm_shared_allocations)                                                                                            \
  X(usm_atomic_shared_allocations)                                                                                     \
  X(usm_system_allocations)

namespace sycl {

enum class aspect : int {
#define CANDOR_ASPECT(name) name,
  CANDOR_ASPECTS(CANDOR_ASPECT)
#undef CANDOR_ASPECT
};

// A program may meet any device, so little is known when it is compiled.
template <aspect A> struct any_device_has : std::bool_constant<A != aspect::image> {};
template <aspect A> struct all_devices_have : std::false_type {};
template <aspect A> inline constexpr bool any_device_has_v = any_device_has<A>::value;
template <aspect A> inline constexpr bool all_devices_have_v = all_devices_have<A>::value;

} // namespace sycl
