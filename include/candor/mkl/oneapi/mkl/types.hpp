#pragma once

#include <oneapi/math/types.hpp>

namespace oneapi::mkl {
using namespace math;
} // namespace oneapi::mkl
