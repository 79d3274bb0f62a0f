#pragma once

#include <sycl/id.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset> class item {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;

  constexpr id<Dimensions> get_id() const noexcept { return id_; }
  std::size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  range<Dimensions> get_range() const noexcept { return range_; }
  std::size_t get_range(int dimension) const noexcept { return range_[dimension]; }
  std::size_t get_linear_id() const noexcept { return candor::detail::linearize(id_ - offset_, range_); }

  template <bool W = WithOffset, candor::detail::when<W> = 0> id<Dimensions> get_offset() const noexcept {
    return offset_;
  }

  template <bool W, candor::detail::when<W && !WithOffset> = 0> operator item<Dimensions, W>() const noexcept {
    return candor::detail::private_access::make<item<Dimensions, W>>(id_, range_, offset_);
  }

  operator candor::detail::integer_if_1d<Dimensions>() const noexcept { return id_; }

  // These are templates so that a comparison with an integer uses the conversion above instead.
  template <bool W> friend bool operator==(const item& a, const item<Dimensions, W>& b) noexcept {
    return a.id_ == b.get_id() && a.range_ == b.get_range() && a.get_linear_id() == b.get_linear_id();
  }
  template <bool W> friend bool operator!=(const item& a, const item<Dimensions, W>& b) noexcept { return !(a == b); }

private:
  friend struct candor::detail::private_access;
  item(candor::detail::internal, id<Dimensions> index, range<Dimensions> extent, id<Dimensions> offset) noexcept
      : id_(index), range_(extent), offset_(offset) {}

  id<Dimensions> id_;
  range<Dimensions> range_;
  id<Dimensions> offset_;
};

} // namespace sycl
