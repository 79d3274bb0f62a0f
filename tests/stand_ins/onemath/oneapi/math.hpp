// A stand-in for oneMath, with its namespaces and shorter signatures.
#pragma once

#include "math/blas.hpp"
