// Older releases of DPC++ have sycl_ext_oneapi_complex in this header.
#pragma once

#include <sycl/ext/oneapi/experimental/complex/complex.hpp>
