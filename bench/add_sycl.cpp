// A small program, to be compiled. add_plain.cpp is the same without SYCL.
#include <sycl/sycl.hpp>

#include <chrono>
#include <cstdio>

int main() { // NOLINT(bugprone-exception-escape): as small as its twin
  const auto start = std::chrono::steady_clock::now();
  constexpr size_t n = 1024;
  sycl::queue queue;
  auto* a = sycl::malloc_shared<float>(n, queue);
  auto* b = sycl::malloc_shared<float>(n, queue);
  for (size_t i = 0; i < n; ++i) a[i] = b[i] = static_cast<float>(i);
  queue.parallel_for(n, [=](sycl::id<1> i) { a[i] += b[i]; }).wait();
  std::printf("%g after %g s\n", a[n - 1],
              std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  sycl::free(a, queue);
  sycl::free(b, queue);
}
