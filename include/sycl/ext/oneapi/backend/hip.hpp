// DPC++ has HIP's native types in this header. Candor has them in <sycl/sycl.hpp>.
#pragma once

#include <sycl/sycl.hpp>
