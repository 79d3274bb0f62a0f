// candor++ precompiles this file (src/compiler/driver/header_cache.hpp).
#include <sycl/sycl.hpp>
