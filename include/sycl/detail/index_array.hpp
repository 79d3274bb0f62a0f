// This header has the base class of `id` and `range`.
#pragma once

#include <sycl/detail/runtime.hpp>

namespace sycl {
template <int Dimensions = 1> class id;
template <int Dimensions = 1> class range;
template <int Dimensions = 1, bool WithOffset = true> class item;
} // namespace sycl

namespace candor::detail {

/// This is true if `T` applies to every dimension of an `Index`. A one-dimensional `id` with a floating-point operand
/// is left to its conversion to an integer, so that the result is a floating-point number.
template <class Index, class T>
inline constexpr bool is_index_scalar = std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>) ||
                                        (std::is_floating_point_v<T> && !std::is_same_v<Index, sycl::id<1>>);

template <class Index, class T>
inline constexpr bool is_index_operand =
    is_index_scalar<Index, T> || (std::is_class_v<T> && std::is_convertible_v<T, Index>);

template <class Index, class A, class B>
inline constexpr bool are_index_operands = (std::is_base_of_v<Index, A> && is_index_operand<Index, B>) ||
                                           (std::is_base_of_v<Index, B> && is_index_operand<Index, A>);

/// A one-dimensional index converts to an integer. One with more dimensions converts to this unusable type instead.
struct no_integer {};

template <int Dimensions> using integer_if_1d = std::conditional_t<Dimensions == 1, std::size_t, no_integer>;

namespace no_adl {

template <class Index, int Dimensions> class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "SYCL has one, two or three dimensions");

public:
  static constexpr int dimensions = Dimensions;

  constexpr index_array() noexcept = default;
  template <int D = Dimensions, when<D == 1> = 0> constexpr index_array(std::size_t a) noexcept : values_{a} {}
  template <int D = Dimensions, when<D == 2> = 0>
  constexpr index_array(std::size_t a, std::size_t b) noexcept : values_{a, b} {}
  template <int D = Dimensions, when<D == 3> = 0>
  constexpr index_array(std::size_t a, std::size_t b, std::size_t c) noexcept : values_{a, b, c} {}

  constexpr std::size_t get(int dimension) const noexcept { return values_[dimension]; }
  constexpr std::size_t& operator[](int dimension) noexcept { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return values_[dimension]; }

  template <class A, class B, when<are_index_operands<Index, A, B>> = 0>
  friend constexpr bool operator==(const A& a, const B& b) noexcept {
    for (int d = 0; d < Dimensions; ++d)
      if (part(a, d) != part(b, d)) return false;
    return true;
  }
  template <class A, class B, when<are_index_operands<Index, A, B>> = 0>
  friend constexpr bool operator!=(const A& a, const B& b) noexcept {
    return !(a == b);
  }

  // The dimensions are written out, because with a loop, lowering would see only late that an id is a plain number.
#define CANDOR_INDEX_OPERATOR(op)                                                                                      \
  template <class A, class B, when<are_index_operands<Index, A, B>> = 0>                                               \
  friend constexpr Index operator op(const A& a, const B& b) noexcept {                                                \
    Index result;                                                                                                      \
    result[0] = part(a, 0) op part(b, 0);                                                                              \
    if constexpr (Dimensions > 1) result[1] = part(a, 1) op part(b, 1);                                                \
    if constexpr (Dimensions > 2) result[2] = part(a, 2) op part(b, 2);                                                \
    return result;                                                                                                     \
  }
#define CANDOR_INDEX_ARITHMETIC(op)                                                                                    \
  CANDOR_INDEX_OPERATOR(op)                                                                                            \
  template <class B = Index, when<is_index_operand<Index, B>> = 0>                                                     \
  friend constexpr Index& operator op## = (Index & a, const B& b) noexcept {                                           \
    return a = a op b;                                                                                                 \
  }

  CANDOR_INDEX_ARITHMETIC(+)
  CANDOR_INDEX_ARITHMETIC(-)
  CANDOR_INDEX_ARITHMETIC(*)
  CANDOR_INDEX_ARITHMETIC(/)
  CANDOR_INDEX_ARITHMETIC(%)
  CANDOR_INDEX_ARITHMETIC(<<)
  CANDOR_INDEX_ARITHMETIC(>>)
  CANDOR_INDEX_ARITHMETIC(&)
  CANDOR_INDEX_ARITHMETIC(|)
  CANDOR_INDEX_ARITHMETIC(^)
  CANDOR_INDEX_OPERATOR(&&)
  CANDOR_INDEX_OPERATOR(||)
  CANDOR_INDEX_OPERATOR(<)
  CANDOR_INDEX_OPERATOR(>)
  CANDOR_INDEX_OPERATOR(<=)
  CANDOR_INDEX_OPERATOR(>=)
#undef CANDOR_INDEX_ARITHMETIC
#undef CANDOR_INDEX_OPERATOR

  friend constexpr Index operator+(const Index& a) noexcept { return a; }
  friend constexpr Index operator-(const Index& a) noexcept { return 0 - a; }
  friend constexpr Index& operator++(Index& a) noexcept { return a += 1; }
  friend constexpr Index& operator--(Index& a) noexcept { return a -= 1; }
  friend constexpr Index operator++(Index& a, int) noexcept {
    const auto old = a;
    ++a;
    return old;
  }
  friend constexpr Index operator--(Index& a, int) noexcept {
    const auto old = a;
    --a;
    return old;
  }

private:
  template <class T> static constexpr std::size_t part(const T& operand, [[maybe_unused]] int dimension) noexcept {
    if constexpr (std::is_class_v<T>)
      return Index(operand)[dimension];
    else
      return static_cast<std::size_t>(operand);
  }

  std::size_t values_[Dimensions] = {};
};

} // namespace no_adl

} // namespace candor::detail
