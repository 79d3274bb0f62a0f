#pragma once

#include <sycl/detail/runtime.hpp>

#include <array>

namespace sycl {

inline constexpr std::size_t dynamic_extent = static_cast<std::size_t>(-1);

/// This class has the interface of C++20's `std::span`.
template <class T, std::size_t Extent = dynamic_extent> class span {
  template <class U> static constexpr bool holds = std::is_convertible_v<U (*)[], T (*)[]>;

public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using iterator = T*;
  using reverse_iterator = std::reverse_iterator<T*>;
  static constexpr size_type extent = Extent;

  constexpr span() noexcept = default;
  constexpr span(T* first, size_type count) noexcept : data_(first), size_(count) {}
  template <class End, candor::detail::when<std::is_pointer_v<End>> = 0>
  constexpr span(T* first, End last) noexcept : span(first, static_cast<size_type>(last - first)) {}
  template <class Container, class U = std::remove_pointer_t<decltype(std::data(std::declval<Container&>()))>,
            candor::detail::when<holds<U>> = 0>
  constexpr span(Container&& container) noexcept : span(std::data(container), std::size(container)) {}

  constexpr T* data() const noexcept { return data_; }
  constexpr size_type size() const noexcept { return size_; }
  constexpr size_type size_bytes() const noexcept { return size_ * sizeof(T); }
  constexpr bool empty() const noexcept { return size_ == 0; }
  constexpr T& operator[](size_type index) const { return data_[index]; }
  constexpr T& front() const { return data_[0]; }
  constexpr T& back() const { return data_[size_ - 1]; }
  constexpr iterator begin() const noexcept { return data_; }
  constexpr iterator end() const noexcept { return data_ + size_; }
  constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

  constexpr span<T> first(size_type count) const { return {data_, count}; }
  constexpr span<T> last(size_type count) const { return {end() - count, count}; }
  constexpr span<T> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size_ - offset : count};
  }
  template <size_type Count> constexpr span<T, Count> first() const { return first(Count); }
  template <size_type Count> constexpr span<T, Count> last() const { return last(Count); }
  template <size_type Offset, size_type Count = dynamic_extent>
  constexpr span<T, Count != dynamic_extent || Extent == dynamic_extent ? Count : Extent - Offset> subspan() const {
    return subspan(Offset, Count);
  }

private:
  T* data_ = nullptr;
  size_type size_ = 0;
};

template <class T, std::size_t N> span(T (&)[N]) -> span<T, N>;
template <class T, std::size_t N> span(std::array<T, N>&) -> span<T, N>;
template <class T, std::size_t N> span(const std::array<T, N>&) -> span<const T, N>;
template <class Container> span(Container&) -> span<std::remove_pointer_t<decltype(std::declval<Container&>().data())>>;

template <class T, std::size_t N>
span<const std::byte, N == dynamic_extent ? N : N * sizeof(T)> as_bytes(span<T, N> elements) noexcept {
  return {reinterpret_cast<const std::byte*>(elements.data()), elements.size_bytes()};
}

template <class T, std::size_t N, candor::detail::when<!std::is_const_v<T>> = 0>
span<std::byte, N == dynamic_extent ? N : N * sizeof(T)> as_writable_bytes(span<T, N> elements) noexcept {
  return {reinterpret_cast<std::byte*>(elements.data()), elements.size_bytes()};
}

} // namespace sycl
