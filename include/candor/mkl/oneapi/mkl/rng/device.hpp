#pragma once

#include <oneapi/math/rng/device.hpp>
#include <oneapi/mkl/types.hpp>
