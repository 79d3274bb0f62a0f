// This header has the types of OpenCL C, under the names that the standard gives them.
#pragma once

#include <sycl/vec.hpp>

#define CANDOR_ALIASES(name, T)                                                                                        \
  using cl_##name = T;                                                                                                 \
  CANDOR_SIZED_ALIASES(vec, cl_##name, T)

namespace sycl::opencl {
using cl_bool = bool;
CANDOR_NAMED_ELEMENTS(CANDOR_ALIASES)
} // namespace sycl::opencl

/// SYCL 1.2.1 declared these types directly in `sycl`. `cl_bool` is left out there, because it would clash with
/// OpenCL's `cl_bool`, which is another type.
namespace sycl {
CANDOR_NAMED_ELEMENTS(CANDOR_ALIASES)
} // namespace sycl

#undef CANDOR_ALIASES
