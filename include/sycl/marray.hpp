#pragma once

#include <sycl/detail/elementwise.hpp>

namespace sycl {

template <class T, std::size_t N> class marray : candor::detail::elementwise_operators {
public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using iterator = T*;
  using const_iterator = const T*;

  constexpr marray() = default;
  explicit constexpr marray(const T& each) { *this = each; }

  /// Constructs an marray from scalars and shorter marrays.
  template <class First, class... Rest,
            candor::detail::when<(candor::detail::elements_supplied<First, T> + ... +
                                  candor::detail::elements_supplied<Rest, T>) == N> = 0>
  constexpr marray(const First& first, const Rest&... rest) {
    T* next = elements_;
    (candor::detail::append(next, first), ..., candor::detail::append(next, rest));
  }

  template <class U, candor::detail::when<std::is_convertible_v<U, T>> = 0> constexpr marray& operator=(const U& each) {
    for (T& element : elements_) element = static_cast<T>(each);
    return *this;
  }

  constexpr operator std::conditional_t<N == 1, T, candor::detail::no_scalar>() const { return elements_[0]; }

  static constexpr std::size_t size() noexcept { return N; }
  constexpr T& operator[](std::size_t index) { return elements_[index]; }
  constexpr const T& operator[](std::size_t index) const { return elements_[index]; }
  constexpr T* begin() { return elements_; }
  constexpr const T* begin() const { return elements_; }
  constexpr T* end() { return elements_ + N; }
  constexpr const T* end() const { return elements_ + N; }

private:
  T elements_[N]{};
};

template <class T, class... U> marray(T, U...) -> marray<T, sizeof...(U) + 1>;

#define CANDOR_ALIASES(prefix, T) CANDOR_SIZED_ALIASES(marray, m##prefix, T)
CANDOR_NAMED_ELEMENTS(CANDOR_ALIASES)
CANDOR_ALIASES(bool, bool)
#undef CANDOR_ALIASES

} // namespace sycl
