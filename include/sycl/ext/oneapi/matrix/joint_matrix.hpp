// sycl_ext_oneapi_matrix: a small matrix that the work-items of a sub-group hold together. Every device takes every
// shape and type. One whose matrix units lack the types computes with ordinary instructions.
#pragma once

#include <sycl/detail/assert_fail.hpp>
#include <sycl/detail/matrix_operations.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::ext::oneapi::experimental::matrix {

enum class use { a, b, accumulator };

/// In `ext_intel_packed`, as many rows are interleaved as have 4 bytes in one column.
enum class layout { row_major, col_major, ext_intel_packed, dynamic };

namespace precision {
/// A float of which a product uses only the first 10 bits of the fraction.
class tf32;
} // namespace precision

} // namespace sycl::ext::oneapi::experimental::matrix

namespace candor::detail {

namespace matrix = sycl::ext::oneapi::experimental::matrix;

template <class T> using matrix_element = std::conditional_t<std::is_same_v<T, matrix::precision::tf32>, float, T>;

template <class T> inline constexpr bool is_integer_byte = std::is_integral_v<T> && sizeof(matrix_element<T>) == 1;

/// Returns the instruction that multiplies these types, on a unit that has it.
template <class A, class B, class Sum> constexpr matrix_operands operands_of() {
  if constexpr (is_integer_byte<A> && is_integer_byte<B> && std::is_same_v<Sum, std::uint32_t>) {
    if (std::is_signed_v<A>) return std::is_signed_v<B> ? matrix_operands::s8_s8 : matrix_operands::s8_u8;
    return std::is_signed_v<B> ? matrix_operands::u8_s8 : matrix_operands::u8_u8;
  } else if constexpr (std::is_same_v<A, B> && std::is_same_v<Sum, float>) {
    if (std::is_same_v<A, sycl::half>) return matrix_operands::f16;
    if (std::is_same_v<A, sycl::ext::oneapi::bfloat16>) return matrix_operands::bf16;
    if (std::is_same_v<A, matrix::precision::tf32>) return matrix_operands::tf32;
  } else if constexpr (std::is_same_v<A, B> && std::is_same_v<A, double> && std::is_same_v<Sum, double>) {
    return matrix_operands::f64;
  }
  return matrix_operands::other;
}

/// Sums have at least 32 bits. Those of integers are unsigned, so that they wrap around.
template <class C, class D, bool IsWide = sizeof(C) == 8 || sizeof(D) == 8>
using matrix_sum = std::conditional_t<std::is_integral_v<C> && std::is_integral_v<D>,
                                      std::conditional_t<IsWide, std::uint64_t, std::uint32_t>,
                                      std::conditional_t<IsWide, double, float>>;

/// Returns the unit whose distributions the kernel's matrices have. Every unit multiplies halves.
inline matrix_unit kernel_matrix_unit() { return __candor_matrix_unit(matrix_operands::f16); }

inline matrix_distribution columns_in_sub_group(unsigned rows, unsigned columns) {
  return matrix_distribution::by_columns(rows, columns, own_sub_group().get_local_linear_range());
}

/// One work-item's part of a matrix.
template <class T, matrix::use Use, unsigned Rows, unsigned Columns> struct matrix_fragment {
  using element = matrix_element<T>;

  static matrix_distribution parts() {
    const matrix_unit unit = kernel_matrix_unit();
    if (unit == matrix_unit::none) return columns_in_sub_group(Rows, Columns);
    if (Use == matrix::use::accumulator)
      return matrix_distribution::of_accumulator(unit, sizeof(element), Rows, Columns);
    return matrix_distribution::of_factor(unit, Use == matrix::use::a, sizeof(element), Rows, Columns);
  }

  /// Calls `visit(slot, position)` for each element that this work-item holds.
  template <class Visit> static void for_each(const Visit& visit) {
    const matrix_distribution own = parts();
    CANDOR_UNROLL for (unsigned slot = 0; slot < own.slots(); ++slot) {
      const matrix_position position = own.position_of(__candor_sub_group_lane(), slot);
      if (own.holds(position)) visit(slot, position);
    }
  }

  template <class U> static matrix_memory<U> memory(U* start, std::size_t stride, matrix::layout layout) {
    constexpr unsigned packed_rows = sizeof(element) < 4 ? 4 / sizeof(element) : 1;
    return {start, stride, layout == matrix::layout::col_major,
            layout == matrix::layout::ext_intel_packed ? packed_rows : 1};
  }

  void load(const element* start, std::size_t stride, matrix::layout layout) {
    if (Use == matrix::use::accumulator || !detail::load_blocks(slots, parts(), memory(start, stride, layout)))
      detail::load_matrix(slots, parts(), memory(start, stride, layout));
  }

  void store(element* start, std::size_t stride, matrix::layout layout) const {
    detail::store_matrix(slots, parts(), memory(start, stride, layout));
  }

  /// Copies the elements into whole columns, as a product sees them.
  template <class Sum> void copy_as_columns(Sum* to) const {
    const matrix_distribution columns = columns_in_sub_group(Rows, Columns);
    detail::copy_matrix(to, columns, slots, parts());
    if constexpr (!std::is_same_v<T, element> && Use != matrix::use::accumulator) {
      CANDOR_UNROLL for (unsigned slot = 0; slot < columns.slots(); ++slot) {
        to[slot] = sycl::bit_cast<float>(sycl::bit_cast<std::uint32_t>(static_cast<float>(to[slot])) & 0xffffe000U);
      }
    }
  }

  element slots[matrix_capacity(Rows, Columns)];
};

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental::matrix {

template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout = layout::dynamic>
struct joint_matrix {
  static_assert(std::is_same_v<Group, sycl::sub_group>, "a joint_matrix belongs to a sycl::sub_group");
  static_assert(Rows > 0 && Cols > 0 && Rows * Cols <= 4096, "a joint_matrix has from 1 to 4096 elements");
  static_assert((Use == use::accumulator) == (Layout == layout::dynamic),
                "a joint_matrix for use::a or use::b needs a layout, and an accumulator has none");

  joint_matrix() {
    if (!__candor_has_whole_warps() && candor::detail::kernel_matrix_unit() != candor::detail::matrix_unit::none &&
        candor::detail::own_sub_group().get_local_linear_range() != __candor_sub_group_max_size())
      __assert_fail("joint_matrix is in a whole sub-group", __FILE__, __LINE__, __func__);
  }
  joint_matrix(const joint_matrix&) = delete;
  joint_matrix& operator=(const joint_matrix&) = delete;

private:
  friend struct candor::detail::private_access;

  candor::detail::matrix_fragment<T, Use, Rows, Cols> impl_;
};

template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, class Value>
void joint_matrix_fill(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout>& matrix, const Value& value) {
  using element = candor::detail::matrix_element<T>;
  auto& own = candor::detail::private_access::impl(matrix);
  const candor::detail::matrix_distribution parts = own.parts();
  CANDOR_UNROLL for (unsigned slot = 0; slot < parts.slots(); ++slot) {
    const bool is_element = parts.holds(parts.position_of(__candor_sub_group_lane(), slot));
    own.slots[slot] = is_element ? static_cast<element>(value) : element(0);
  }
}

template <class Group, class T, std::size_t Rows, std::size_t Cols, class U, access::address_space Space,
          access::decorated Decorated>
void joint_matrix_load(Group, joint_matrix<Group, T, use::accumulator, Rows, Cols>& matrix,
                       multi_ptr<U, Space, Decorated> from, std::size_t stride, layout order) {
  candor::detail::private_access::impl(matrix).load(from.get_raw(), stride, order);
}

template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, class U,
          access::address_space Space, access::decorated Decorated>
void joint_matrix_load(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout>& matrix,
                       multi_ptr<U, Space, Decorated> from, std::size_t stride) {
  static_assert(Use != use::accumulator, "loading an accumulator takes a layout after the stride");
  candor::detail::private_access::impl(matrix).load(from.get_raw(), stride, Layout);
}

template <class Group, class T, std::size_t Rows, std::size_t Cols, class U, access::address_space Space,
          access::decorated Decorated>
void joint_matrix_store(Group, const joint_matrix<Group, T, use::accumulator, Rows, Cols>& matrix,
                        multi_ptr<U, Space, Decorated> to, std::size_t stride, layout order) {
  candor::detail::private_access::impl(matrix).store(to.get_raw(), stride, order);
}

/// Computes `d = a * b + c`. `d` may be `c`.
template <class Group, class Ta, class Tb, class Tc, class Td, std::size_t M, std::size_t K, std::size_t N,
          layout LayoutA, layout LayoutB>
void joint_matrix_mad(Group group, joint_matrix<Group, Td, use::accumulator, M, N>& d,
                      const joint_matrix<Group, Ta, use::a, M, K, LayoutA>& a,
                      const joint_matrix<Group, Tb, use::b, K, N, LayoutB>& b,
                      const joint_matrix<Group, Tc, use::accumulator, M, N>& c) {
  namespace own = candor::detail;
  using sum = own::matrix_sum<own::matrix_element<Tc>, own::matrix_element<Td>>;
  constexpr own::matrix_operands operands = own::operands_of<Ta, Tb, sum>();
  const auto& left = own::private_access::impl(a);
  const auto& right = own::private_access::impl(b);
  const auto& addend = own::private_access::impl(c);
  auto& result = own::private_access::impl(d);

  own::matrix_fragment<sum, use::accumulator, M, N> sums;
  if (__candor_matrix_unit(operands) != own::matrix_unit::none) {
    own::copy_matrix(sums.slots, sums.parts(), addend.slots, addend.parts());
    own::multiply_tiles<operands>(sums.slots, sums.parts(), left.slots, left.parts(), right.slots, right.parts());
    return own::copy_matrix(result.slots, result.parts(), sums.slots, sums.parts());
  }
  sum left_columns[M * K];
  sum right_columns[K * N];
  left.copy_as_columns(left_columns);
  right.copy_as_columns(right_columns);
  addend.copy_as_columns(sums.slots);
  own::multiply_columns<M, N, K>(sums.slots, left_columns, right_columns, group.get_local_linear_range());
  own::copy_matrix(result.slots, result.parts(), sums.slots, own::columns_in_sub_group(M, N));
}

template <class Group, class From, class To, std::size_t Rows, std::size_t Cols, use FromUse, use ToUse,
          layout FromLayout, layout ToLayout>
void joint_matrix_copy(Group, const joint_matrix<Group, From, FromUse, Rows, Cols, FromLayout>& from,
                       joint_matrix<Group, To, ToUse, Rows, Cols, ToLayout>& to) {
  const auto& source = candor::detail::private_access::impl(from);
  auto& destination = candor::detail::private_access::impl(to);
  candor::detail::copy_matrix(destination.slots, destination.parts(), source.slots, source.parts());
}

/// Calls `function(element)` once for each element, in the work-item that holds it.
template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, class Function>
void joint_matrix_apply(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout>& matrix, Function&& function) {
  auto& own = candor::detail::private_access::impl(matrix);
  own.for_each([&](unsigned slot, candor::detail::matrix_position) { function(own.slots[slot]); });
}

/// Calls `function(x, y)` with the elements that two matrices have at one position.
template <class Group, class T, class U, use Use, std::size_t Rows, std::size_t Cols, layout Layout, class Function>
void joint_matrix_apply(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout>& first,
                        joint_matrix<Group, U, Use, Rows, Cols, Layout>& second, Function&& function) {
  using namespace candor::detail;
  auto& own = private_access::impl(first);
  auto& other = private_access::impl(second);
  matrix_element<U> beside[matrix_capacity(Rows, Cols)];
  copy_matrix(beside, own.parts(), other.slots, other.parts());
  own.for_each([&](unsigned slot, matrix_position) { function(own.slots[slot], beside[slot]); });
  copy_matrix(other.slots, other.parts(), beside, own.parts());
}

/// This is a hint, which Candor does not need: the loads of a matrix are issued ahead of their use.
template <std::size_t Rows, std::size_t Cols, class Group, class T, class Properties = empty_properties_t>
void joint_matrix_prefetch(Group, T*, std::size_t, layout, Properties = {}) {}

/// Rounds to the nearest tf32, and from a tie to the even one.
inline float round_to_tf32(float value) {
  const auto bits = sycl::bit_cast<std::uint32_t>(value);
  const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
  return sycl::bit_cast<float>((is_nan ? bits | 0x400000U : bits + 0xfffU + (bits >> 13 & 1)) & 0xffffe000U);
}

} // namespace sycl::ext::oneapi::experimental::matrix

// These two are from sycl_ext_intel_matrix.
namespace sycl::ext::intel::experimental::matrix {

/// Calls `function(element, row, column)` once for each element.
template <class Group, class T, candor::detail::matrix::use Use, std::size_t Rows, std::size_t Cols,
          candor::detail::matrix::layout Layout, class Function>
void joint_matrix_apply(Group, candor::detail::matrix::joint_matrix<Group, T, Use, Rows, Cols, Layout>& matrix,
                        Function&& function) {
  auto& own = candor::detail::private_access::impl(matrix);
  own.for_each([&](unsigned slot, candor::detail::matrix_position position) {
    function(own.slots[slot], std::size_t{position.row}, std::size_t{position.column});
  });
}

/// Stores a factor in its own layout.
template <class Group, class T, candor::detail::matrix::use Use, std::size_t Rows, std::size_t Cols,
          candor::detail::matrix::layout Layout, class U, access::address_space Space, access::decorated Decorated>
void joint_matrix_store(Group, const candor::detail::matrix::joint_matrix<Group, T, Use, Rows, Cols, Layout>& matrix,
                        multi_ptr<U, Space, Decorated> to, std::size_t stride) {
  candor::detail::private_access::impl(matrix).store(to.get_raw(), stride, Layout);
}

} // namespace sycl::ext::intel::experimental::matrix
