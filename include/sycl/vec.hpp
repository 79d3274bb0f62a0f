#pragma once

#include <sycl/detail/vec_access.hpp>

namespace candor::detail::no_adl {

/// This refers to some elements of a `Vec`, which may be const. It must not outlive the vec.
template <class Vec, int... Indices>
class swizzle_view : public vec_access<swizzle_view<Vec, Indices...>, typename Vec::value_type, sizeof...(Indices)> {
  static constexpr int count = sizeof...(Indices);
  using value = sycl::vec<typename Vec::value_type, count>;

  static constexpr int source_of(int index) {
    constexpr int sources[] = {Indices..., Vec::size() == 3 ? 3 : 0};
    return sources[index];
  }

  static constexpr bool is_writable = !std::is_const_v<Vec> && __builtin_popcount(((1U << Indices) | ...)) == count;

public:
  constexpr explicit swizzle_view(Vec& whole) : whole_(whole) {}
  constexpr swizzle_view(const swizzle_view&) = default;

  constexpr auto& operator[](int index) const { return whole_[source_of(index)]; }

  template <class T = value, when<is_writable && is_operand_for<T, value>> = 0>
  constexpr const swizzle_view& operator=(const T& from) const {
    // The copy is needed because `from` may overlap.
    const auto values = generate<value>([&](int i) { return operand<value>(from, i); });
    for (int i = 0; i < count; ++i) (*this)[i] = values[i];
    return *this;
  }
  constexpr const swizzle_view& operator=(const swizzle_view& from) const { return *this = value(from); }

  template <int... Chosen> constexpr auto swizzle() const {
    static_assert(((Chosen >= 0 && Chosen < count) && ...), "the swizzle has no such element");
    return unchecked_swizzle<Chosen...>();
  }

private:
  friend class swizzle_view::vec_access;
  template <int... Chosen> constexpr auto unchecked_swizzle() const {
    return swizzle_view<Vec, source_of(Chosen)...>(whole_);
  }

  Vec& whole_;
};

} // namespace candor::detail::no_adl

namespace sycl {

// These aliases are from SYCL 1.2.1.
using byte = std::uint8_t;
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3, r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7, s8 = 8, s9 = 9;
  static constexpr int sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

template <class T, int N> class vec : public candor::detail::vec_access<vec<T, N>, T, N> {
  static_assert(N == 1 || N == 2 || N == 3 || N == 4 || N == 8 || N == 16, "a vec has 1, 2, 3, 4, 8 or 16 elements");

public:
  vec() = default;
  explicit constexpr vec(const std::conditional_t<N == 1, candor::detail::no_scalar, T>& each) : elements_{} {
    *this = each;
  }

  /// Constructs a vec from scalars, vecs and swizzles.
  template <class First, class... Rest,
            candor::detail::when<(candor::detail::elements_supplied<First, T> + ... +
                                  candor::detail::elements_supplied<Rest, T>) == N> = 0>
  constexpr vec(const First& first, const Rest&... rest) : elements_{} {
    T* next = elements_;
    (candor::detail::append(next, first), ..., candor::detail::append(next, rest));
  }

  template <class U = T, candor::detail::when<std::is_convertible_v<U, T>> = 0>
  constexpr vec& operator=(const U& each) {
    const auto value = static_cast<T>(each); // The copy is needed because `each` may be one of the elements.
    for (int i = 0; i < N; ++i) elements_[i] = value;
    return *this;
  }

  constexpr T& operator[](int index) { return elements_[index]; }
  constexpr const T& operator[](int index) const { return elements_[index]; }

  template <int... Indices> constexpr auto swizzle() {
    check_indices<Indices...>();
    return unchecked_swizzle<Indices...>();
  }
  template <int... Indices> constexpr auto swizzle() const {
    check_indices<Indices...>();
    return unchecked_swizzle<Indices...>();
  }

private:
  friend class vec::vec_access;
  static constexpr int stored = N == 3 ? 4 : N;

  template <int... Indices> static constexpr void check_indices() {
    static_assert(((Indices >= 0 && Indices < N) && ...), "the vec has no such element");
  }
  template <int... Indices> constexpr auto unchecked_swizzle() {
    return candor::detail::swizzle_view<vec, Indices...>(*this);
  }
  template <int... Indices> constexpr auto unchecked_swizzle() const {
    return candor::detail::swizzle_view<const vec, Indices...>(*this);
  }

  alignas(sizeof(T) * stored < 64 ? sizeof(T) * stored : 64) T elements_[stored];
};

template <class T, class... U, candor::detail::when<!candor::detail::has_elements<T>> = 0>
vec(T, U...) -> vec<T, sizeof...(U) + 1>;
template <class Vec, int... Indices>
vec(candor::detail::swizzle_view<Vec, Indices...>) -> vec<typename Vec::value_type, sizeof...(Indices)>;

#define CANDOR_ALIASES(prefix, T) CANDOR_SIZED_ALIASES(vec, prefix, T)
CANDOR_NAMED_ELEMENTS(CANDOR_ALIASES)
#undef CANDOR_ALIASES

} // namespace sycl
