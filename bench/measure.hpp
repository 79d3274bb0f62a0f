// What the benchmark programs share. Each prints lines of "name seconds", and fails if a result is wrong.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int repeats = 15;
constexpr int runs = repeats + 1;

/// Prints the median time of `body`, divided by `count`. A first run is not timed.
template <class Body> void measure(const char* name, int count, const Body& body) {
  body();
  std::vector<double> seconds;
  for (int i = 0; i < repeats; ++i) {
    const auto start = std::chrono::steady_clock::now();
    body();
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(seconds.begin(), seconds.end());
  std::printf("%s %.6e\n", name, seconds[repeats / 2] / count);
}

inline void verify(const char* name, bool right) {
  if (right) return;
  std::fprintf(stderr, "wrong result: %s\n", name);
  std::exit(1);
}

inline size_t elements(char** arguments) { return std::strtoull(arguments[1], nullptr, 10); }

constexpr int launches = 2000;
