// Single math functions, in SYCL or in CUDA. The argument is the number of work-items.
#include "portable.hpp"

#include <string>

#ifdef __CUDACC__
#define MATH
#else
#define MATH sycl
#endif

// Each work-item calls the function so often that the time of its load and store does not count.
#define MEASURE(name, ...)                                                                                             \
  measure_elements((#name "-" + type).c_str(), input, count,                                                           \
                   [] ON_BOTH(const T* in, int i) {                                                                    \
                     T sum = 0;                                                                                        \
                     for (int call = 0; call < 32; ++call) {                                                           \
                       const T x = in[i] + T(call) / 128;                                                              \
                       sum += MATH::name(__VA_ARGS__);                                                                 \
                     }                                                                                                 \
                     return sum;                                                                                       \
                   },                                                                                                  \
                   1e-3)

template <class T> void measure_functions(const std::string& type, int count) {
  std::vector<T> input = numbers<T>(count, 100, 700);
  for (T& each : input) each /= 1024;
  MEASURE(rsqrt, x);
  MEASURE(cbrt, x);
  MEASURE(exp, 8 * x);
  MEASURE(log, x);
  MEASURE(pow, x, in[i]);
  MEASURE(sin, 8 * x);
  MEASURE(atan2, x, in[i]);
  MEASURE(tanh, 2 * x);
  MEASURE(erf, 2 * x);
  MEASURE(fmod, 16 * x, in[i]);
}

int main(int, char** argv) {
  measure_functions<float>("float", static_cast<int>(elements(argv)));
  measure_functions<double>("double", static_cast<int>(elements(argv)));
}
