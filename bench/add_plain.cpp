// add_sycl.cpp without SYCL.
#include <chrono>
#include <cstdio>
#include <functional>
#include <vector>

int main() {
  const auto start = std::chrono::steady_clock::now();
  constexpr size_t n = 1024;
  std::vector<float> a(n);
  std::vector<float> b(n);
  for (size_t i = 0; i < n; ++i) a[i] = b[i] = static_cast<float>(i);
  const std::function<void(size_t)> add = [&](size_t i) { a[i] += b[i]; };
  for (size_t i = 0; i < n; ++i) add(i);
  std::printf("%g after %g s\n", a[n - 1],
              std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
