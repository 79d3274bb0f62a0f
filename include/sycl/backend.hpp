#pragma once

#define SYCL_BACKEND_CUDA 1
#define SYCL_BACKEND_OPENCL 1
#define SYCL_EXT_ONEAPI_BACKEND_CUDA 1
#define SYCL_EXT_ONEAPI_BACKEND_HIP 1
#define SYCL_EXT_ONEAPI_BACKEND_LEVEL_ZERO 1

namespace sycl {

enum class backend : int {
  cpu,
  cuda,
  opencl,
  level_zero,
  hip,
  offload,
  // DPC++'s names
  ext_oneapi_native_cpu = cpu,
  ext_oneapi_cuda = cuda,
  ext_oneapi_level_zero = level_zero,
  ext_oneapi_hip = hip,
  ext_oneapi_offload = offload
};

} // namespace sycl
