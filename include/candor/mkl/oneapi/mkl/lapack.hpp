#pragma once

#include <oneapi/math/lapack.hpp>
#include <oneapi/mkl/types.hpp>
