#pragma once

// The order is part of the kernel image format.
#define CANDOR_ASPECTS(X)                                                                                              \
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

} // namespace sycl
