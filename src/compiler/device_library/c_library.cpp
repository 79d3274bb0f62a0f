// The parts of the C library that the C++ library's templates call, and the libm functions that follow from others.
// This is compiled to bitcode for the host's ABI, and linked into a kernel before it is inlined.
#include <cstddef>

namespace {

template <class T> int saturated_exponent(T exponent) {
  constexpr T beyond_any_double = 100000;
  return static_cast<int>(exponent > beyond_any_double    ? beyond_any_double
                          : exponent < -beyond_any_double ? -beyond_any_double
                                                          : exponent);
}

/// For a positive `x`. The exponential of lgamma is precise only where lgamma is small, so the rest comes from
/// gamma(x) = (x - 1) gamma(x - 1), as a product with its rounding errors kept apart.
#define CANDOR_GAMMA(T, f, overflow)                                                                                   \
  T gamma_of_positive(T x) {                                                                                           \
    if (x > (overflow)) return __builtin_inf##f();                                                                     \
    if (x < 1) return __builtin_exp##f(__builtin_lgamma##f(x + 1)) / x;                                                \
    T product = 1;                                                                                                     \
    T error = 0;                                                                                                       \
    while (x >= 2) {                                                                                                   \
      x -= 1;                                                                                                          \
      const T next = product * x;                                                                                      \
      error = error * x + __builtin_fma##f(product, x, -next);                                                         \
      product = next;                                                                                                  \
    }                                                                                                                  \
    const T rest = __builtin_exp##f(__builtin_lgamma##f(x));                                                           \
    return __builtin_isinf(product) ? product : __builtin_fma##f(product, rest, error * rest);                         \
  }

CANDOR_GAMMA(float, f, 35.1F)
CANDOR_GAMMA(double, , 171.7)

} // namespace

extern "C" {

int memcmp(const void* left, const void* right, std::size_t size) {
  const auto* a = static_cast<const unsigned char*>(left);
  const auto* b = static_cast<const unsigned char*>(right);
  for (std::size_t i = 0; i < size; ++i)
    if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}

int bcmp(const void* left, const void* right, std::size_t size) { return memcmp(left, right, size); }

const void* memchr(const void* bytes, int wanted, std::size_t size) {
  for (const auto* next = static_cast<const unsigned char*>(bytes); size > 0; ++next, --size)
    if (*next == static_cast<unsigned char>(wanted)) return next;
  return nullptr;
}

std::size_t strlen(const char* text) {
  std::size_t length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }

// Reached under -fno-builtin and _FORTIFY_SOURCE. Clang turns the calls inside into intrinsics.
#define CANDOR_MEMORY_FUNCTION(name, Source)                                                                           \
  void* name(void* to, Source from, std::size_t size) { return __builtin_##name(to, from, size); }                     \
  void* __##name##_chk(void* to, Source from, std::size_t size, std::size_t) {                                         \
    return __builtin_##name(to, from, size);                                                                           \
  }

CANDOR_MEMORY_FUNCTION(memcpy, const void*)
CANDOR_MEMORY_FUNCTION(memmove, const void*)
CANDOR_MEMORY_FUNCTION(memset, int)

#define CANDOR_DERIVED_MATH(T, f)                                                                                      \
  T scalbn##f(T x, int exponent) { return __builtin_ldexp##f(x, exponent); }                                           \
  T scalbln##f(T x, long exponent) { return __builtin_ldexp##f(x, saturated_exponent(exponent)); }                     \
  long lround##f(T x) { return static_cast<long>(__builtin_round##f(x)); }                                             \
  long lrint##f(T x) { return static_cast<long>(__builtin_rint##f(x)); }                                               \
  long long llround##f(T x) { return lround##f(x); }                                                                   \
  long long llrint##f(T x) { return lrint##f(x); }                                                                     \
  T modf##f(T x, T* whole) {                                                                                           \
    *whole = __builtin_trunc##f(x);                                                                                    \
    return __builtin_copysign##f(x == *whole ? 0 : x - *whole, x);                                                     \
  }                                                                                                                    \
  /* libclc's is off by hundreds of units in the last place. */                                                        \
  T tgamma##f(T x) {                                                                                                   \
    constexpr T pi = 3.14159265358979323846;                                                                           \
    if (x == 0) return 1 / x;                                                                                          \
    if (!(x < 0)) return gamma_of_positive(x);                                                                         \
    const T nearest = __builtin_rint##f(x);                                                                            \
    if (x == nearest) return __builtin_nan##f("");                                                                     \
    const T sine = __builtin_sin##f(pi * (x - nearest)) * (__builtin_fmod##f(nearest, 2) == 0 ? 1 : -1);               \
    return -pi / sine / x / gamma_of_positive(-x);                                                                     \
  }                                                                                                                    \
  void sincos##f(T x, T* sine, T* cosine) {                                                                            \
    *sine = __builtin_sin##f(x);                                                                                       \
    *cosine = __builtin_cos##f(x);                                                                                     \
  }

CANDOR_DERIVED_MATH(float, f)
CANDOR_DERIVED_MATH(double, )
}
