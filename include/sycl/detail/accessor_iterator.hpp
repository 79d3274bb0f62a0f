#pragma once

#include <sycl/id.hpp>

#include <vector> // This declares the iterator tags and std::reverse_iterator, and compiles faster than <iterator>.

namespace candor::detail {

/// This iterator visits the elements of a ranged accessor in row-major order.
template <class T, int Dimensions> class accessor_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  accessor_iterator() = default;
  accessor_iterator(T* first, sycl::range<Dimensions> box, sycl::range<Dimensions> buffer, difference_type position)
      : first_(first), box_(box), buffer_(buffer), position_(position) {}

  template <class U, when<std::is_same_v<U, const T> && !std::is_const_v<T>> = 0>
  operator accessor_iterator<U, Dimensions>() const {
    return {first_, box_, buffer_, position_};
  }

  reference operator*() const {
    return first_[detail::linearize(detail::delinearize(static_cast<std::size_t>(position_), box_), buffer_)];
  }
  pointer operator->() const { return &**this; }
  reference operator[](difference_type step) const { return *(*this + step); }

  accessor_iterator& operator+=(difference_type step) {
    position_ += step;
    return *this;
  }
  accessor_iterator& operator-=(difference_type step) { return *this += -step; }
  accessor_iterator& operator++() { return *this += 1; }
  accessor_iterator& operator--() { return *this -= 1; }
  accessor_iterator operator++(int) {
    const auto old = *this;
    ++*this;
    return old;
  }
  accessor_iterator operator--(int) {
    const auto old = *this;
    --*this;
    return old;
  }

  friend accessor_iterator operator+(accessor_iterator at, difference_type step) { return at += step; }
  friend accessor_iterator operator+(difference_type step, accessor_iterator at) { return at += step; }
  friend accessor_iterator operator-(accessor_iterator at, difference_type step) { return at -= step; }
  friend difference_type operator-(const accessor_iterator& a, const accessor_iterator& b) {
    return a.position_ - b.position_;
  }

#define CANDOR_COMPARISON(op)                                                                                          \
  friend bool operator op(const accessor_iterator& a, const accessor_iterator& b) { return a.position_ op b.position_; }
  CANDOR_COMPARISON(==)
  CANDOR_COMPARISON(!=)
  CANDOR_COMPARISON(<)
  CANDOR_COMPARISON(>)
  CANDOR_COMPARISON(<=)
  CANDOR_COMPARISON(>=)
#undef CANDOR_COMPARISON

private:
  T* first_ = nullptr;
  sycl::range<Dimensions> box_;
  sycl::range<Dimensions> buffer_;
  difference_type position_ = 0;
};

} // namespace candor::detail
