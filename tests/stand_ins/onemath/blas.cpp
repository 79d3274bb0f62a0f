// The results tell which layout a call has reached.
#include "oneapi/math.hpp"

int oneapi::math::blas::column_major::gemm(transpose, int size) { return size; }
int oneapi::math::blas::row_major::gemm(transpose, int size) { return -size; }
