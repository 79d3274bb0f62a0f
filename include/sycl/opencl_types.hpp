// The types of OpenCL C, under the names that the standard gives them.
#pragma once

#include <sycl/vec.hpp>

namespace sycl::opencl {

using cl_bool = bool;

#define CANDOR_ALIASES(name, T)                                                                                        \
  using cl_##name = T;                                                                                                 \
  CANDOR_SIZED_ALIASES(vec, cl_##name, T)
CANDOR_NAMED_ELEMENTS(CANDOR_ALIASES)
#undef CANDOR_ALIASES

} // namespace sycl::opencl
