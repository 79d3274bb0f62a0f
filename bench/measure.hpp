// What the benchmark programs share. Each prints lines of "name seconds", and fails if a result is wrong.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef __CUDACC__
#define ON_BOTH __host__ __device__
#else
#define ON_BOTH
#endif

constexpr int repeats = 15;
constexpr int runs = repeats + 1;

template <class Body> double seconds_of(const Body& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Prints the time of one call of `body`, divided by `count`.
template <class Body> void measure_once(const char* name, int count, const Body& body) {
  std::printf("%s %.6e\n", name, seconds_of(body) / count);
}

/// Prints the median time of `body`, divided by `count`. A first run is not timed.
template <class Body> void measure(const char* name, int count, const Body& body) {
  body();
  std::vector<double> seconds(repeats);
  for (double& each : seconds) each = seconds_of(body);
  std::sort(seconds.begin(), seconds.end());
  std::printf("%s %.6e\n", name, seconds[repeats / 2] / count);
}

inline void verify(const char* name, bool right) {
  if (right) return;
  std::fprintf(stderr, "wrong result: %s\n", name);
  std::exit(1);
}

/// Whole numbers from `low` to `high`, so that sums of floats are exact in any order.
template <class T> std::vector<T> numbers(size_t count, int low, int high) {
  static uint32_t state = 1;
  std::vector<T> all(count);
  for (T& each : all) {
    state = state * 1664525 + 1013904223;
    each = static_cast<T>(low + static_cast<int>(uint64_t{state} * (high - low + 1) >> 32));
  }
  return all;
}

/// Compares some hundred elements, the first and the last among them.
template <class T, class Expected>
void check_some(const char* name, const std::vector<T>& result, const Expected& expected, double tolerance = 0) {
  constexpr size_t samples = 499;
  for (size_t sample = 0; sample <= samples; ++sample) {
    const size_t i = (result.size() - 1) * sample / samples;
    const double wanted = expected(i);
    verify(name, std::abs(result[i] - wanted) <= tolerance * (1 + std::abs(wanted)));
  }
}

inline size_t elements(char** arguments) { return std::strtoull(arguments[1], nullptr, 10); }

constexpr int launches = 2000;
