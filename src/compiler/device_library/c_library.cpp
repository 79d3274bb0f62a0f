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

// Kernels call these under -fno-builtin and _FORTIFY_SOURCE. Clang turns the calls inside them into intrinsics.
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
  void sincos##f(T x, T* sine, T* cosine) {                                                                            \
    *sine = __builtin_sin##f(x);                                                                                       \
    *cosine = __builtin_cos##f(x);                                                                                     \
  }

CANDOR_DERIVED_MATH(float, f)
CANDOR_DERIVED_MATH(double, )
}
