// oneMKL's names for oneMath, which has the same interface and can be built with Candor. `candor++` puts this folder on
// the include path only if it finds oneMath, so that `__has_include` tells the truth.
#pragma once

#include <oneapi/math.hpp>
#include <oneapi/mkl/blas.hpp>
