// The aspects that extensions add. Their order is part of the kernel image format. A set of aspects has 64 bits.
#pragma once

#define CANDOR_EXTENSION_ASPECTS(X)                                                                                    \
  X(ext_intel_free_memory)                                                                                             \
  X(ext_intel_device_info_uuid)                                                                                        \
  X(ext_intel_device_id)                                                                                               \
  X(ext_intel_pci_address)                                                                                             \
  X(ext_intel_gpu_eu_count)                                                                                            \
  X(ext_intel_gpu_eu_simd_width)                                                                                       \
  X(ext_intel_gpu_slices)                                                                                              \
  X(ext_intel_gpu_subslices_per_slice)                                                                                 \
  X(ext_intel_gpu_eu_count_per_subslice)                                                                               \
  X(ext_intel_gpu_hw_threads_per_eu)                                                                                   \
  X(ext_intel_memory_clock_rate)                                                                                       \
  X(ext_intel_memory_bus_width)                                                                                        \
  X(ext_oneapi_fragment)                                                                                               \
  X(ext_oneapi_chunk)                                                                                                  \
  X(ext_oneapi_ballot_group)                                                                                           \
  X(ext_oneapi_fixed_size_group)                                                                                       \
  X(ext_oneapi_opportunistic_group)                                                                                    \
  X(ext_oneapi_clock_sub_group)                                                                                        \
  X(ext_oneapi_clock_work_group)                                                                                       \
  X(ext_oneapi_graph)                                                                                                  \
  X(ext_oneapi_limited_graph)                                                                                          \
  CANDOR_ABSENT_ASPECTS(X)

// No device has these, because Candor lacks their features. Programs ask for them in order to choose another path.
#define CANDOR_ABSENT_ASPECTS(X)                                                                                       \
  X(ext_intel_esimd)                                                                                                   \
  X(ext_intel_legacy_image)                                                                                            \
  X(ext_intel_matrix)                                                                                                  \
  X(ext_intel_max_mem_bandwidth)                                                                                       \
  X(ext_oneapi_async_memory_alloc)                                                                                     \
  X(ext_oneapi_bindless_images)                                                                                        \
  X(ext_oneapi_clock_device)                                                                                           \
  X(ext_oneapi_is_component)                                                                                           \
  X(ext_oneapi_is_composite)                                                                                           \
  X(ext_oneapi_queue_profiling_tag)                                                                                    \
  X(ext_oneapi_srgb)                                                                                                   \
  X(ext_oneapi_tangle)                                                                                                 \
  X(ext_oneapi_tangle_group)                                                                                           \
  X(ext_oneapi_virtual_mem)
