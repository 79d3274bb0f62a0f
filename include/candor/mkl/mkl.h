// The few things of oneMKL's C interface that its SYCL programs use. oneMath has no routines for the host.
#pragma once

#include <cstdlib>

#ifndef MKL_INT
#ifdef MKL_ILP64
#define MKL_INT long long
#else
#define MKL_INT int
#endif
#endif

/// Returns null if there is no memory. An alignment that is no power of two counts as 64, as in oneMKL.
inline void* mkl_malloc(std::size_t bytes, int alignment) {
  void* memory = nullptr;
  const bool is_usable = alignment > 64 && (alignment & (alignment - 1)) == 0;
  return posix_memalign(&memory, is_usable ? alignment : 64, bytes) == 0 ? memory : nullptr;
}

inline void mkl_free(void* memory) { std::free(memory); }
