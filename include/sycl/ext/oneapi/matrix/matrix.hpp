// sycl_ext_oneapi_matrix: `joint_matrix`, and the queries for its shapes.
#pragma once

#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/ext/oneapi/matrix/joint_matrix.hpp>

#include <vector>

namespace sycl::ext::oneapi::experimental::matrix {

enum class matrix_type { bf16, fp16, tf32, fp32, fp64, sint8, sint16, sint32, sint64, uint8, uint16, uint32, uint64 };

/// The shape and the types of one product. Candor lists exact shapes, so the first three members are 0.
struct combination {
  std::size_t max_msize;
  std::size_t max_nsize;
  std::size_t max_ksize;
  std::size_t msize;
  std::size_t nsize;
  std::size_t ksize;
  matrix_type atype;
  matrix_type btype;
  matrix_type ctype;
  matrix_type dtype;
};

/// Every architecture takes every shape. Where no shape is given, this has one that fills the tiles of all matrix
/// units.
template <architecture, class Ta, class Tb, class Tc, class Td = Tc, std::size_t Rows = 0, std::size_t Columns = 0,
          std::size_t Depth = 0>
struct matrix_params {
  static_assert((Rows == 0) == (Columns == 0) && (Rows == 0) == (Depth == 0), "give all three sizes, or none");

  static constexpr std::size_t M = Rows != 0 ? Rows : 16;
  static constexpr std::size_t N = Columns != 0 ? Columns : 16;
  static constexpr std::size_t K = Depth != 0 ? Depth : (std::is_same_v<Ta, precision::tf32> ? 8 : 16);

  template <class Group, layout Layout> using joint_matrix_a = joint_matrix<Group, Ta, use::a, M, K, Layout>;
  template <class Group, layout Layout> using joint_matrix_b = joint_matrix<Group, Tb, use::b, K, N, Layout>;
  template <class Group> using joint_matrix_c = joint_matrix<Group, Tc, use::accumulator, M, N>;
  template <class Group> using joint_matrix_d = joint_matrix<Group, Td, use::accumulator, M, N>;
};

} // namespace sycl::ext::oneapi::experimental::matrix

namespace sycl::ext::oneapi::experimental::info::device {
CANDOR_INFO(device, matrix_combinations, std::vector<matrix::combination>)
} // namespace sycl::ext::oneapi::experimental::info::device
