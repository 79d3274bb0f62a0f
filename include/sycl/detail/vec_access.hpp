// This header has the members that a vec and a swizzle share.
#pragma once

#include <sycl/detail/elementwise.hpp>
#include <sycl/multi_ptr.hpp>

namespace candor::detail::no_adl {

/// `Self` must provide `operator[]`, `swizzle` and `unchecked_swizzle`.
template <class Self, class T, int N> class vec_access : elementwise_operators {
public:
  using element_type = T;
  using value_type = T;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * (N == 3 ? 4 : N); }
  static constexpr std::size_t get_count() noexcept { return size(); }
  static constexpr std::size_t get_size() noexcept { return byte_size(); }

  constexpr operator std::conditional_t<N == 1, T, no_scalar>() const { return self()[0]; }

  template <class U, when<N == 1 && !has_elements<U> && !std::is_convertible_v<T, U> &&
                          (std::is_arithmetic_v<U> || std::is_enum_v<U>)> = 0>
  explicit constexpr operator U() const {
    return static_cast<U>(self()[0]);
  }
  template <class U, when<N == 1 && std::is_same_v<T, sycl::half> && std::is_arithmetic_v<U>> = 0, class = void>
  explicit constexpr operator U() const {
    return static_cast<U>(self()[0]);
  }

  template <class U, sycl::rounding_mode Mode = sycl::rounding_mode::automatic> sycl::vec<U, N> convert() const {
    return generate<sycl::vec<U, N>>([&](int i) { return rounded<U, Mode, T>(self()[i]); });
  }

  template <class Vec> Vec as() const {
    static_assert(sizeof(Vec) == byte_size(), "vec::as needs a vec of the same number of bytes");
    return __builtin_bit_cast(Vec, sycl::vec<T, N>(self()));
  }

  /// In `load` and `store`, `offset` counts whole vectors of N elements.
  void load(std::size_t offset, const T* from) {
    for (int i = 0; i < N; ++i) self()[i] = from[offset * N + i];
  }
  void store(std::size_t offset, T* to) const {
    for (int i = 0; i < N; ++i) to[offset * N + i] = self()[i];
  }

  /// The standard takes a pointer to const here. DPC++ also takes one to mutable elements.
  template <sycl::access::address_space Space, sycl::access::decorated Decoration>
  void load(std::size_t offset, sycl::multi_ptr<const T, Space, Decoration> from) {
    load(offset, from.get());
  }
  template <sycl::access::address_space Space, sycl::access::decorated Decoration>
  void load(std::size_t offset, sycl::multi_ptr<T, Space, Decoration> from) {
    load(offset, from.get());
  }
  template <sycl::access::address_space Space, sycl::access::decorated Decoration>
  void store(std::size_t offset, sycl::multi_ptr<T, Space, Decoration> to) const {
    store(offset, to.get());
  }

  /// These take an accessor, as SYCL 1.2.1 did.
  template <class Accessor, class = typename Accessor::template accessor_ptr<sycl::access::decorated::no>>
  void load(std::size_t offset, const Accessor& from) {
    load(offset, from.template get_multi_ptr<sycl::access::decorated::no>());
  }
  template <class Accessor, class = typename Accessor::template accessor_ptr<sycl::access::decorated::no>>
  void store(std::size_t offset, const Accessor& to) const {
    store(offset, to.template get_multi_ptr<sycl::access::decorated::no>());
  }

#define CANDOR_BOTH(name, ...)                                                                                         \
  constexpr decltype(auto) name() { return __VA_ARGS__; }                                                              \
  constexpr decltype(auto) name() const { return __VA_ARGS__; }
#define CANDOR_ELEMENT(name, index) CANDOR_BOTH(name, at<index>(self()))
  // clang-format off
  CANDOR_ELEMENT(x, 0) CANDOR_ELEMENT(y, 1) CANDOR_ELEMENT(z, 2) CANDOR_ELEMENT(w, 3)
  CANDOR_ELEMENT(r, 0) CANDOR_ELEMENT(g, 1) CANDOR_ELEMENT(b, 2) CANDOR_ELEMENT(a, 3)
  CANDOR_ELEMENT(s0, 0) CANDOR_ELEMENT(s1, 1) CANDOR_ELEMENT(s2, 2) CANDOR_ELEMENT(s3, 3)
  CANDOR_ELEMENT(s4, 4) CANDOR_ELEMENT(s5, 5) CANDOR_ELEMENT(s6, 6) CANDOR_ELEMENT(s7, 7)
  CANDOR_ELEMENT(s8, 8) CANDOR_ELEMENT(s9, 9) CANDOR_ELEMENT(sA, 10) CANDOR_ELEMENT(sB, 11)
  CANDOR_ELEMENT(sC, 12) CANDOR_ELEMENT(sD, 13) CANDOR_ELEMENT(sE, 14) CANDOR_ELEMENT(sF, 15)

  CANDOR_BOTH(lo, half_of<0, 1>(self(), halves()))
  CANDOR_BOTH(hi, half_of<(N + 1) / 2, 1>(self(), halves()))
  CANDOR_BOTH(even, half_of<0, 2>(self(), halves()))
  CANDOR_BOTH(odd, half_of<1, 2>(self(), halves()))

#ifdef SYCL_SIMPLE_SWIZZLES
  // The macro of each level defines one swizzle, and passes that name with each of the four letters to the next level.
#define CANDOR_LEVEL_4(A, B, C, D, name, ...) CANDOR_BOTH(name, self().template swizzle<__VA_ARGS__>())
#define CANDOR_LEVEL_3(A, B, C, D, name, ...) CANDOR_LEVEL_4(A, B, C, D, name, __VA_ARGS__) \
  CANDOR_LEVEL_4(A, B, C, D, name##A, __VA_ARGS__, 0) CANDOR_LEVEL_4(A, B, C, D, name##B, __VA_ARGS__, 1) \
  CANDOR_LEVEL_4(A, B, C, D, name##C, __VA_ARGS__, 2) CANDOR_LEVEL_4(A, B, C, D, name##D, __VA_ARGS__, 3)
#define CANDOR_LEVEL_2(A, B, C, D, name, ...) CANDOR_LEVEL_4(A, B, C, D, name, __VA_ARGS__) \
  CANDOR_LEVEL_3(A, B, C, D, name##A, __VA_ARGS__, 0) CANDOR_LEVEL_3(A, B, C, D, name##B, __VA_ARGS__, 1) \
  CANDOR_LEVEL_3(A, B, C, D, name##C, __VA_ARGS__, 2) CANDOR_LEVEL_3(A, B, C, D, name##D, __VA_ARGS__, 3)
#define CANDOR_LEVEL_1(A, B, C, D, name, index) \
  CANDOR_LEVEL_2(A, B, C, D, name##A, index, 0) CANDOR_LEVEL_2(A, B, C, D, name##B, index, 1) \
  CANDOR_LEVEL_2(A, B, C, D, name##C, index, 2) CANDOR_LEVEL_2(A, B, C, D, name##D, index, 3)
#define CANDOR_LETTERS(A, B, C, D) CANDOR_LEVEL_1(A, B, C, D, A, 0) CANDOR_LEVEL_1(A, B, C, D, B, 1) \
  CANDOR_LEVEL_1(A, B, C, D, C, 2) CANDOR_LEVEL_1(A, B, C, D, D, 3)
  CANDOR_LETTERS(x, y, z, w)
  CANDOR_LETTERS(r, g, b, a)
#undef CANDOR_LETTERS
#undef CANDOR_LEVEL_1
#undef CANDOR_LEVEL_2
#undef CANDOR_LEVEL_3
#undef CANDOR_LEVEL_4
#endif
#undef CANDOR_ELEMENT
#undef CANDOR_BOTH

private:
  using halves = std::make_integer_sequence<int, (N + 1) / 2>;
  // clang-format on

  constexpr Self& self() { return static_cast<Self&>(*this); }
  constexpr const Self& self() const { return static_cast<const Self&>(*this); }

  template <int Index, class V> static constexpr decltype(auto) at(V& v) {
    static_assert(Index < N, "the vec has no such element");
    return v[Index];
  }

  /// Returns `lo`, `hi`, `even` or `odd`. For a vec of three elements, the result may include the padding as a fourth.
  template <int First, int Step, class V, int... Index>
  static constexpr auto half_of(V& v, std::integer_sequence<int, Index...>) {
    static_assert(N > 1, "a vec of one element has no halves");
    return v.template unchecked_swizzle<(First + Step * Index)...>();
  }
};

} // namespace candor::detail::no_adl
