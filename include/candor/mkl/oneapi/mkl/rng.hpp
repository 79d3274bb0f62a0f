#pragma once

#include <oneapi/math/rng.hpp>
#include <oneapi/mkl/types.hpp>
