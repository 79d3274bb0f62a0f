// This header has what vec, its swizzles and marray share: the traits that describe their elements, and their
// operators.
#pragma once

#include <sycl/detail/rounding.hpp>

namespace sycl {
template <class T, int N> class vec;
template <class T, std::size_t N> class marray;
} // namespace sycl

namespace candor::detail {

namespace no_adl {
template <class Vec, int... Indices> class swizzle_view;
} // namespace no_adl

struct scalar_shape {
  static constexpr int count = 0;
};

template <class T> struct shape_of;

template <class T, int N> shape_of<sycl::vec<T, N>> shape_of_base(const sycl::vec<T, N>*);
template <class T, std::size_t N> shape_of<sycl::marray<T, N>> shape_of_base(const sycl::marray<T, N>*);
scalar_shape shape_of_base(...);

/// A class that derives from a vec or an marray has the shape of that base. Any other type is a scalar.
template <class T> struct shape_of : decltype(detail::shape_of_base(std::add_pointer_t<T>())){};

template <class T, int N> struct shape_of<sycl::vec<T, N>> {
  static constexpr int count = N;
  using element = T;
  using value = sycl::vec<T, N>;
  template <class U> using with = sycl::vec<U, N>;
  using mask_element = signed_like<T>;
  static constexpr mask_element true_value = -1;
};

template <class Vec, int... Indices>
struct shape_of<swizzle_view<Vec, Indices...>> : shape_of<sycl::vec<typename Vec::value_type, sizeof...(Indices)>> {};

template <class T, std::size_t N> struct shape_of<sycl::marray<T, N>> {
  static constexpr int count = N;
  using element = T;
  using value = sycl::marray<T, N>;
  template <class U> using with = sycl::marray<U, N>;
  using mask_element = bool;
  static constexpr mask_element true_value = true;
};

template <class T> inline constexpr bool has_elements = shape_of<T>::count != 0;
template <class T> using element_of = typename shape_of<T>::element;
template <class T> using value_form = typename shape_of<T>::value;
template <class T> using mask_of = typename shape_of<T>::template with<typename shape_of<T>::mask_element>;

template <class T, class Value, class = void> inline constexpr bool is_form_of = false;
template <class T, class Value>
inline constexpr bool is_form_of<T, Value, std::enable_if_t<std::is_same_v<value_form<T>, Value>>> = true;

/// This is true if `T` can be the other operand of a `Value`, either element by element or as one scalar for all
/// elements.
template <class T, class Value>
inline constexpr bool is_operand_for =
    is_form_of<T, Value> ||
    std::disjunction_v<std::is_convertible<T, element_of<Value>>, std::is_convertible<T, Value>>;

template <class A, class B, when<is_operand_for<B, value_form<A>>> = 0> value_form<A> common_form(int);
template <class A, class B, when<is_operand_for<A, value_form<B>>> = 0> value_form<B> common_form(long);

/// This is the type in which a binary operator computes.
template <class A, class B> using operands = decltype(common_form<A, B>(0));

template <class Value, class T> constexpr element_of<Value> operand(const T& x, int index) {
  if constexpr (is_form_of<T, Value>)
    return x[index];
  else if constexpr (std::is_convertible_v<T, element_of<Value>>)
    return static_cast<element_of<Value>>(x);
  else
    return static_cast<const Value&>(x)[index];
}

/// Returns the `Value` whose elements are `f(0)`, `f(1)` and so on.
template <class Value, class F> constexpr Value generate(const F& f) {
  Value all{};
  for (int i = 0; i < shape_of<Value>::count; ++i) all[i] = static_cast<element_of<Value>>(f(i));
  return all;
}

/// This is the number of elements that one argument of a constructor supplies. An unsuitable argument counts as too
/// many.
template <class T, class Element, class = void>
inline constexpr int elements_supplied = std::is_convertible_v<T, Element> ? 1 : 1 << 20;
template <class T, class Element>
inline constexpr int elements_supplied<T, Element, std::enable_if_t<std::is_same_v<element_of<T>, Element>>> =
    shape_of<T>::count;

template <class Element, class T> constexpr void append(Element*& next, const T& part) {
  if constexpr (elements_supplied<T, Element> == shape_of<T>::count)
    for (int i = 0; i < shape_of<T>::count; ++i) *next++ = part[i];
  else
    *next++ = static_cast<Element>(part);
}

template <class T> using plain = std::remove_cv_t<std::remove_reference_t<T>>;

/// An assignment to a `T` goes through this reference, since a derived class hides the assignments of its base.
template <class T, class Value = value_form<plain<T>>>
using assigned = std::conditional_t<std::is_convertible_v<std::remove_reference_t<T>*, Value*>, Value&, T&>;

template <class T> using if_writable = when<std::is_assignable_v<assigned<T>, value_form<plain<T>>>>;

namespace no_adl {

/// The operators are hidden friends of this base class, so that lookup does not consider them for other operands.
struct elementwise_operators {
  // A compound assignment has a default for `B`, so that its right side can be a braced list.
#define CANDOR_ARITHMETIC(op, assign, for_reals)                                                                       \
  template <class A, class B, class V = operands<A, B>, when<for_reals || !is_real<element_of<V>>> = 0>                \
  friend constexpr V operator op(const A& a, const B& b) {                                                             \
    return generate<V>([&](int i) { return operand<V>(a, i) op operand<V>(b, i); });                                   \
  }                                                                                                                    \
  template <class A, class B = value_form<plain<A>>, class V = value_form<plain<A>>, if_writable<A> = 0,               \
            when<is_operand_for<B, V> && (for_reals || !is_real<element_of<V>>)> = 0>                                  \
  friend constexpr A& operator assign(A&& a, const B& b) {                                                             \
    static_cast<assigned<A>>(a) = V(a) op b;                                                                           \
    return a;                                                                                                          \
  }
  CANDOR_ARITHMETIC(+, +=, true)
  CANDOR_ARITHMETIC(-, -=, true)
  CANDOR_ARITHMETIC(*, *=, true)
  CANDOR_ARITHMETIC(/, /=, true)
  CANDOR_ARITHMETIC(%, %=, false)
  CANDOR_ARITHMETIC(&, &=, false)
  CANDOR_ARITHMETIC(|, |=, false)
  CANDOR_ARITHMETIC(^, ^=, false)
  CANDOR_ARITHMETIC(<<, <<=, false)
  CANDOR_ARITHMETIC(>>, >>=, false)
#undef CANDOR_ARITHMETIC

#define CANDOR_RELATION(op)                                                                                            \
  template <class A, class B, class V = operands<A, B>>                                                                \
  friend constexpr mask_of<V> operator op(const A& a, const B& b) {                                                    \
    return generate<mask_of<V>>(                                                                                       \
        [&](int i) { return operand<V>(a, i) op operand<V>(b, i) ? shape_of<V>::true_value : 0; });                    \
  }
  CANDOR_RELATION(==)
  CANDOR_RELATION(!=)
  CANDOR_RELATION(<)
  CANDOR_RELATION(>)
  CANDOR_RELATION(<=)
  CANDOR_RELATION(>=)
  CANDOR_RELATION(&&)
  CANDOR_RELATION(||)
#undef CANDOR_RELATION

#define CANDOR_UNARY(op, for_reals)                                                                                    \
  template <class A, when<for_reals || !is_real<element_of<A>>> = 0>                                                   \
  friend constexpr value_form<A> operator op(const A& a) {                                                             \
    return generate<value_form<A>>([&](int i) { return op operand<value_form<A>>(a, i); });                            \
  }
  CANDOR_UNARY(+, true)
  CANDOR_UNARY(-, true)
  CANDOR_UNARY(~, false)
#undef CANDOR_UNARY

  template <class A> friend constexpr mask_of<A> operator!(const A& a) {
    return generate<mask_of<A>>([&](int i) { return !a[i] ? shape_of<A>::true_value : 0; });
  }

#define CANDOR_STEP(op)                                                                                                \
  template <class A, if_writable<A> = 0> friend constexpr A& operator op(A&& a) {                                      \
    for (int i = 0; i < shape_of<plain<A>>::count; ++i) op a[i];                                                       \
    return a;                                                                                                          \
  }                                                                                                                    \
  template <class A, if_writable<A> = 0> friend constexpr value_form<plain<A>> operator op(A&& a, int) {               \
    const value_form<plain<A>> old = a;                                                                                \
    op a;                                                                                                              \
    return old;                                                                                                        \
  }
  CANDOR_STEP(++)
  CANDOR_STEP(--)
#undef CANDOR_STEP
};

} // namespace no_adl

/// A vec or an marray of one element converts to that element. A longer one converts to this unusable type instead.
struct no_scalar {
  no_scalar() = delete;
  explicit no_scalar(internal);
};

} // namespace candor::detail

// clang-format off
/// Expands `X(prefix of the alias, element type)` for each element type that has aliases such as `float4`.
#define CANDOR_NAMED_ELEMENTS(X) \
  X(char, std::int8_t) X(short, std::int16_t) X(int, std::int32_t) X(long, std::int64_t) \
  X(uchar, std::uint8_t) X(ushort, std::uint16_t) X(uint, std::uint32_t) X(ulong, std::uint64_t) \
  X(schar, signed char) X(longlong, long long) X(ulonglong, unsigned long long) \
  X(half, half) X(float, float) X(double, double)
// clang-format on

#define CANDOR_SIZED_ALIASES(Class, prefix, T)                                                                         \
  using prefix##2 = Class<T, 2>;                                                                                       \
  using prefix##3 = Class<T, 3>;                                                                                       \
  using prefix##4 = Class<T, 4>;                                                                                       \
  using prefix##8 = Class<T, 8>;                                                                                       \
  using prefix##16 = Class<T, 16>;
