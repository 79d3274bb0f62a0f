#include "measure.hpp"

#include <sys/mman.h>

namespace {

/// On huge pages, as Candor's large allocations are.
double* allocate(size_t count) {
  constexpr size_t huge_page = 2 << 20;
  void* memory = std::aligned_alloc(huge_page, (count * sizeof(double) / huge_page + 1) * huge_page);
  madvise(memory, count * sizeof(double), MADV_HUGEPAGE);
  return static_cast<double*>(memory);
}

} // namespace

int main(int, char** argv) {
  const size_t n = elements(argv);
  double* a = allocate(n);
  double* b = allocate(n);
  double* c = allocate(n);
#pragma omp parallel for
  for (size_t i = 0; i < n; ++i) {
    b[i] = 1;
    c[i] = 2;
  }

  measure("triad", 1, [&] {
#pragma omp parallel for simd
    for (size_t i = 0; i < n; ++i) a[i] = b[i] + scalar * c[i];
  });
  double result = 0;
  measure("dot", 1, [&] {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (size_t i = 0; i < n; ++i) sum += a[i] * b[i];
    result = sum;
  });
  verify("triad and dot", result == 7.0 * n);
}
