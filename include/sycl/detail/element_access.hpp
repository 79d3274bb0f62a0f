// This header has the subscripts, iterators and size queries that all kinds of accessor share.
#pragma once

#include <sycl/detail/accessor_iterator.hpp>
#include <sycl/detail/builtins.hpp>

namespace candor::detail {

/// A zero-dimensional accessor refers to one element of a one-dimensional buffer.
constexpr int at_least_one(int dimensions) { return dimensions > 0 ? dimensions : 1; }

template <class T, int D>
T& element_at(T* first, const sycl::id<D>& index, [[maybe_unused]] const sycl::range<D>& box,
              const sycl::range<D>& whole) {
  T* element = first + detail::linearize(index, whole);
#ifdef __SYCL_SINGLE_SOURCE__
  if constexpr (D > 2) element = static_cast<T*>(__candor_subscript(element, sizeof(T), 2, index[2], box[2]));
  if constexpr (D > 1) element = static_cast<T*>(__candor_subscript(element, sizeof(T), 1, index[1], box[1]));
  element = static_cast<T*>(__candor_subscript(element, sizeof(T), D > 1 ? 0 : -1, index[0], box[0]));
#endif
  return *element;
}

/// This is the result of `a[i]` while the accessor still needs more subscripts.
template <class T, int Dimensions, int Given> class subscript {
public:
  subscript(T* first, sycl::id<Dimensions> index, sycl::range<Dimensions> box, sycl::range<Dimensions> whole)
      : first_(first), index_(index), box_(box), whole_(whole) {}

  decltype(auto) operator[](std::size_t next) const {
    sycl::id<Dimensions> index = index_;
    index[Given] = next;
    if constexpr (Given + 1 == Dimensions)
      return element_at(first_, index, box_, whole_);
    else
      return subscript<T, Dimensions, Given + 1>(first_, index, box_, whole_);
  }

private:
  T* first_;
  sycl::id<Dimensions> index_;
  sycl::range<Dimensions> box_;
  sycl::range<Dimensions> whole_;
};

namespace no_adl {

/// `Self` must provide `first()`, the address of its first element; `box()`, its range; `whole()`, the range of the
/// underlying memory; and `identity()`, a number that its copies share.
template <class Self, class T, int Dimensions> class element_access {
  static constexpr int rank = at_least_one(Dimensions);
  using no_element = no_integer;

public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using iterator = std::conditional_t<rank == 1, T*, accessor_iterator<T, rank>>;
  using const_iterator = std::conditional_t<rank == 1, const T*, accessor_iterator<const T, rank>>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  size_type size() const noexcept { return self().box().size(); }
  size_type byte_size() const noexcept { return size() * sizeof(T); }
  size_type max_size() const noexcept { return PTRDIFF_MAX / sizeof(T); }
  bool empty() const noexcept { return size() == 0; }
  size_type get_count() const noexcept { return size(); }
  size_type get_size() const noexcept { return byte_size(); }
  sycl::range<rank> get_range() const noexcept { return self().box(); }

  reference operator[](sycl::id<rank> index) const {
    return element_at(self().first(), index, self().box(), self().whole());
  }

  template <class Index,
            when<std::is_convertible_v<Index, std::size_t> && !std::is_convertible_v<Index, sycl::id<rank>>> = 0>
  decltype(auto) operator[](const Index& index) const {
    return subscript<T, rank, 0>(self().first(), {}, self().box(), self().whole())[static_cast<std::size_t>(index)];
  }

  operator std::conditional_t<Dimensions == 0, reference, no_element>() const {
    if constexpr (Dimensions == 0)
      return *self().first();
    else
      return {};
  }

  template <class Value = std::remove_const_t<T>, when<Dimensions == 0 && std::is_assignable_v<T&, Value> &&
                                                       !std::is_base_of_v<element_access, std::decay_t<Value>>> = 0>
  const Self& operator=(Value&& value) const {
    *self().first() = std::forward<Value>(value);
    return self();
  }

  iterator begin() const noexcept {
    if constexpr (rank == 1)
      return self().first();
    else
      return {self().first(), self().box(), self().whole(), 0};
  }
  iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

  void swap(Self& other) noexcept { std::swap(static_cast<Self&>(*this), other); }

  friend bool operator==(const Self& a, const Self& b) noexcept { return identity_of(a) == identity_of(b); }
  friend bool operator!=(const Self& a, const Self& b) noexcept { return !(a == b); }

  struct hash {
    std::size_t operator()(const Self& accessor) const noexcept { return identity_of(accessor); }
  };

private:
  const Self& self() const noexcept { return static_cast<const Self&>(*this); }
  static std::uint64_t identity_of(const Self& accessor) noexcept { return accessor.identity(); }
};

} // namespace no_adl

} // namespace candor::detail
