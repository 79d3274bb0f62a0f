// DPC++ has the types of Khronos's draft for CUDA in this header. Candor has them in <sycl/sycl.hpp>, where
// SYCL_EXT_ONEAPI_BACKEND_CUDA_EXPERIMENTAL is defined before it.
#pragma once

#include <sycl/sycl.hpp>
