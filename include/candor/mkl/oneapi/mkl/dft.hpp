#pragma once

#include <oneapi/math/dft.hpp>
#include <oneapi/mkl/types.hpp>
