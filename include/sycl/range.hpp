#pragma once

#include <sycl/detail/index_array.hpp>

namespace sycl {

template <int Dimensions> class range : public candor::detail::index_array<range<Dimensions>, Dimensions> {
public:
  using candor::detail::index_array<range, Dimensions>::index_array;

  constexpr std::size_t size() const noexcept {
    std::size_t product = this->get(0);
    if constexpr (Dimensions > 1) product *= this->get(1);
    if constexpr (Dimensions > 2) product *= this->get(2);
    return product;
  }
};

range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

} // namespace sycl
