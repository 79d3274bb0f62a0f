#pragma once

#include <iosfwd>

#define SYCL_BACKEND_CUDA 1
#define SYCL_BACKEND_OPENCL 1
#define SYCL_EXT_ONEAPI_BACKEND_CUDA 1
#define SYCL_EXT_ONEAPI_BACKEND_HIP 1
#define SYCL_EXT_ONEAPI_BACKEND_LEVEL_ZERO 1

namespace sycl {

enum class backend : int {
#define CANDOR_BACKEND(name, ...) name,
#include <candor/backends.def>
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
#define CANDOR_BACKEND(name, NAME, dpcpp_name, ...)                                                                    \
  case backend::name: return out << dpcpp_name;
#include <candor/backends.def>
  }
  return out << static_cast<int>(which);
}

} // namespace sycl
