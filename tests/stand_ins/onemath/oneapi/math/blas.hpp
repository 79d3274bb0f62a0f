#pragma once

#include "types.hpp"

#define STAND_IN_ROUTINES                                                                                              \
  int gemm(transpose, int size);                                                                                       \
  void gemm_batch();                                                                                                   \
  void gemmt();                                                                                                        \
  void syrk();                                                                                                         \
  void trmm();                                                                                                         \
  void trsm();                                                                                                         \
  void trsm_batch();

namespace oneapi::math::blas {
namespace column_major {
STAND_IN_ROUTINES
} // namespace column_major
namespace row_major {
STAND_IN_ROUTINES
} // namespace row_major
} // namespace oneapi::math::blas
