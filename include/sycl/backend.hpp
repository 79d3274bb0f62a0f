#pragma once

#include <iosfwd>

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
  // DPC++ uses the following names.
  ext_oneapi_native_cpu = cpu,
  ext_oneapi_cuda = cuda,
  ext_oneapi_level_zero = level_zero,
  ext_oneapi_hip = hip,
  ext_oneapi_offload = offload
};

/// Prints the name that DPC++ prints, since programs compare the text.
template <class Char, class Traits>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, backend which) {
  switch (which) {
  case backend::cpu: return out << "ext_oneapi_native_cpu";
  case backend::cuda: return out << "ext_oneapi_cuda";
  case backend::opencl: return out << "opencl";
  case backend::level_zero: return out << "ext_oneapi_level_zero";
  case backend::hip: return out << "ext_oneapi_hip";
  case backend::offload: return out << "ext_oneapi_offload";
  }
  return out << static_cast<int>(which);
}

} // namespace sycl
