// joint_matrix. The values are small integers, so every device must give exactly the host's result.
#include "support/testing.hpp"

namespace {

namespace mx = sycl::ext::oneapi::experimental::matrix;
using mx::layout;
using mx::use;
using sycl::half;
using sycl::ext::oneapi::bfloat16;
using tf32 = mx::precision::tf32;

template <class T> using Stored = std::conditional_t<std::is_same_v<T, tf32>, float, T>;
template <class T, use Use, size_t Rows, size_t Columns, layout Layout = layout::dynamic>
using Matrix = mx::joint_matrix<sycl::sub_group, T, Use, Rows, Columns, Layout>;

template <class T> auto pointer(T* address) {
  return sycl::address_space_cast<sycl::access::address_space::generic_space, sycl::access::decorated::no>(address);
}

/// Returns a work-group that is one sub-group on a GPU, and may be several equal ones elsewhere.
sycl::nd_range<1> one_warp() {
  const size_t size = std::ranges::max(sycl::device().get_info<sycl::info::device::sub_group_sizes>());
  return {size, size};
}

/// A matrix in memory. It starts `offset` elements into its allocation, and each row or column has `gap` unused ones.
template <class T, layout Layout> struct Placed {
  static constexpr size_t packed = Layout == layout::ext_intel_packed ? 4 / sizeof(T) : 1;

  Placed(const sycl::queue& queue, size_t rows, size_t columns, size_t offset, size_t gap)
      : stride((Layout == layout::col_major ? rows : columns * packed) + gap),
        elements(queue, offset + stride * std::max(rows, columns), T(100)), start(elements.data() + offset) {}

  T& operator()(size_t row, size_t column) {
    return Layout == layout::col_major ? start[column * stride + row]
                                       : start[row / packed * stride + column * packed + row % packed];
  }

  size_t stride;
  Shared<T> elements;
  T* start;
};

template <class T> T sample(size_t row, size_t column, size_t seed) {
  const int value = static_cast<int>((row * 5 + column * 3 + row * column * seed) % 7);
  return static_cast<T>(std::is_unsigned_v<T> ? value * 40 : value - 3);
}

/// Checks `d = a * b + c`. The factors pass through local memory if `is_local`.
template <class Ta, class Tb, class Tc, class Td, size_t M, size_t N, size_t K, layout LayoutA = layout::row_major,
          layout LayoutB = layout::row_major, layout LayoutC = layout::row_major>
void check_product(bool is_local = false, size_t offset = 0, size_t gap = 0) {
  INFO(M, " x ", N, " x ", K, ", local ", is_local, ", offset ", offset, ", gap ", gap);
  sycl::queue queue;
  Placed<Stored<Ta>, LayoutA> a(queue, M, K, offset, gap);
  Placed<Stored<Tb>, LayoutB> b(queue, K, N, offset, gap);
  Placed<Tc, LayoutC> c(queue, M, N, offset, gap);
  Placed<Td, LayoutC> d(queue, M, N, offset, gap);
  Placed<Td, LayoutC> expected(queue, M, N, offset, gap);
  for (size_t i = 0; i < M * K; ++i) a(i / K, i % K) = sample<Stored<Ta>>(i / K, i % K, 1);
  for (size_t i = 0; i < K * N; ++i) b(i / N, i % N) = sample<Stored<Tb>>(i / N, i % N, 2);
  for (size_t i = 0; i < M * N; ++i) {
    auto sum = static_cast<double>(c(i / N, i % N) = sample<Tc>(i / N, i % N, 3));
    for (size_t k = 0; k < K; ++k) sum += static_cast<double>(a(i / N, k)) * static_cast<double>(b(k, i % N));
    expected(i / N, i % N) = static_cast<Td>(sum);
  }
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<Stored<Ta>> local_a(a.elements.size(), group);
    const sycl::local_accessor<Stored<Tb>> local_b(b.elements.size(), group);
    group.parallel_for(one_warp(), [=, all_a = a.elements.data(), all_b = b.elements.data(), in = c.start,
                                    out = d.start, a_stride = a.stride, b_stride = b.stride,
                                    stride = c.stride](sycl::nd_item<1> item) {
      for (size_t i = item.get_local_id(0); i < local_a.size(); i += item.get_local_range(0)) local_a[i] = all_a[i];
      for (size_t i = item.get_local_id(0); i < local_b.size(); i += item.get_local_range(0)) local_b[i] = all_b[i];
      sycl::group_barrier(item.get_group());
      const sycl::sub_group lanes = item.get_sub_group();
      if (lanes.get_group_linear_id() != 0) return;
      Matrix<Ta, use::a, M, K, LayoutA> left;
      Matrix<Tb, use::b, K, N, LayoutB> right;
      Matrix<Tc, use::accumulator, M, N> addend;
      Matrix<Td, use::accumulator, M, N> result;
      mx::joint_matrix_load(lanes, left, pointer(is_local ? &local_a[offset] : all_a + offset), a_stride);
      mx::joint_matrix_load(lanes, right, pointer(is_local ? &local_b[offset] : all_b + offset), b_stride);
      mx::joint_matrix_load(lanes, addend, pointer(in), stride, LayoutC);
      mx::joint_matrix_mad(lanes, result, left, right, addend);
      mx::joint_matrix_store(lanes, result, pointer(out), stride, LayoutC);
    });
  });
  queue.wait();
  CHECK_EACH(d.elements, i, expected.elements[i]);
}

template <class T, class Sum, size_t K, layout Layout> void check_placements() {
  for (const bool is_local : {false, true})
    for (const auto& [offset, gap] : {std::pair(0, 0), std::pair(16, 16), std::pair(1, 0), std::pair(0, 3)})
      check_product<T, T, Sum, Sum, 16, 16, K, Layout, Layout, Layout>(is_local, offset, gap);
}

TEST_CASE("a matrix may lie in either layout, in either memory, at any address and with any stride") {
  skip_without_type<half>();
  check_placements<half, float, 16, layout::row_major>();
  check_placements<half, float, 16, layout::col_major>();
  check_placements<int8_t, int32_t, 16, layout::row_major>();
  check_placements<int8_t, int32_t, 16, layout::col_major>();
  check_placements<tf32, float, 8, layout::row_major>();
  check_placements<tf32, float, 8, layout::col_major>();
}

TEST_CASE("each type of a matrix unit gives the right product") {
  skip_without_type<half>();
  check_product<bfloat16, bfloat16, float, float, 16, 16, 16>(true);
  check_product<half, half, half, half, 16, 16, 16>();
  check_product<half, half, half, float, 16, 16, 16>();
  check_product<uint8_t, uint8_t, int32_t, int32_t, 16, 16, 16>();
  check_product<int8_t, uint8_t, int32_t, int32_t, 16, 16, 32>();
  check_product<uint8_t, int8_t, int32_t, int32_t, 16, 16, 32>();
  if (sycl::device().has(sycl::aspect::fp64)) check_product<double, double, double, double, 8, 8, 4>();
}

TEST_CASE("the shapes of all vendors work on every device, and so do types that no unit has") {
  skip_without_type<half>();
  check_product<half, half, float, float, 8, 32, 16>(true);
  check_product<half, half, float, float, 32, 8, 16>(true);
  check_product<half, half, float, float, 32, 32, 8, layout::col_major>(true);
  check_product<bfloat16, bfloat16, float, float, 8, 16, 16, layout::row_major, layout::ext_intel_packed>();
  check_product<int8_t, int8_t, int32_t, int32_t, 8, 8, 32, layout::row_major, layout::ext_intel_packed>();
  check_product<half, half, float, float, 3, 17, 5>();
  check_product<float, float, float, float, 16, 16, 4>();
  check_product<int16_t, int16_t, int32_t, int32_t, 5, 9, 3>();
}

TEST_CASE("a sub-group that is smaller than a warp multiplies too") {
  skip_without_type<half>();
  skip_without_sub_groups_of(16);
  sycl::queue queue;
  Shared<float> out(queue, 2 * 8 * 16);
  const auto kernel = [out = out.data()](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
    const sycl::sub_group lanes = item.get_sub_group();
    Matrix<half, use::a, 8, 16, layout::row_major> left;
    Matrix<half, use::b, 16, 16, layout::row_major> right;
    Matrix<float, use::accumulator, 8, 16> sum;
    mx::joint_matrix_fill(lanes, left, lanes.get_group_linear_id() + 1);
    mx::joint_matrix_fill(lanes, right, 3);
    mx::joint_matrix_fill(lanes, sum, 1);
    mx::joint_matrix_mad(lanes, sum, left, right, sum);
    mx::joint_matrix_store(lanes, sum, pointer(out + lanes.get_group_linear_id() * 8 * 16), 16, layout::row_major);
  };
  queue.parallel_for(sycl::nd_range<1>(32, 32), kernel).wait();
  CHECK_EACH(out, i, i < 8 * 16 ? 49 : 97);
}

template <size_t Size> void check_elementwise() {
  sycl::queue queue;
  Shared<float> out(queue, Size * Size);
  Shared<int> visits(queue, 1);
  const auto kernel = [out = out.data(), visits = visits.data()](sycl::nd_item<1> item) {
    const sycl::sub_group lanes = item.get_sub_group();
    if (lanes.get_group_linear_id() != 0) return;
    Matrix<float, use::accumulator, Size, Size> numbers;
    Matrix<int32_t, use::accumulator, Size, Size> whole;
    Matrix<half, use::a, Size, Size, layout::row_major> left;
    Matrix<half, use::b, Size, Size, layout::row_major> right;
    mx::joint_matrix_fill(lanes, numbers, 0);
    sycl::ext::intel::experimental::matrix::joint_matrix_apply(
        lanes, numbers, [](float& x, size_t row, size_t column) { x += sample<float>(row, column, 1); });
    mx::joint_matrix_copy(lanes, numbers, left);
    mx::joint_matrix_copy(lanes, numbers, right);
    mx::joint_matrix_copy(lanes, right, whole);
    mx::joint_matrix_apply(lanes, left, [&](half& x) {
      x += 1;
      ++sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*visits);
    });
    mx::joint_matrix_mad(lanes, numbers, left, right, numbers);
    mx::joint_matrix_apply(lanes, whole, numbers,
                           [](const int32_t& x, float& y) { y += static_cast<float>(1000 * x); });
    mx::joint_matrix_store(lanes, numbers, pointer(out), Size, layout::row_major);
  };
  queue.parallel_for(one_warp(), kernel).wait();
  CHECK(visits[0] == Size * Size);
  const auto expected = [](size_t row, size_t column) {
    float sum = 1001 * sample<float>(row, column, 1);
    for (size_t k = 0; k < Size; ++k) sum += (sample<float>(row, k, 1) + 1) * sample<float>(k, column, 1);
    return sum;
  };
  CHECK_EACH(out, i, expected(i / Size, i % Size));
}

TEST_CASE("apply visits each element once, and copy keeps its position") {
  skip_without_type<half>();
  check_elementwise<16>();
  check_elementwise<10>();
}

TEST_CASE("a product ignores the bits that tf32 lacks, unless they are rounded first") {
  sycl::queue queue;
  Shared<float> out(queue, 2 * 16 * 16);
  const auto kernel = [out = out.data()](sycl::nd_item<1> item) {
    const sycl::sub_group lanes = item.get_sub_group();
    if (lanes.get_group_linear_id() != 0) return;
    using shape = mx::matrix_params<sycl::ext::oneapi::experimental::architecture::nvidia_gpu_sm_80, tf32, tf32, float>;
    shape::joint_matrix_a<sycl::sub_group, layout::row_major> left;
    shape::joint_matrix_b<sycl::sub_group, layout::row_major> right;
    shape::joint_matrix_c<sycl::sub_group> sum;
    mx::joint_matrix_fill(lanes, left, 1 + 0x3p-12F);
    mx::joint_matrix_fill(lanes, right, 1);
    for (size_t round = 0; round < 2; ++round) {
      mx::joint_matrix_fill(lanes, sum, 0);
      mx::joint_matrix_mad(lanes, sum, left, right, sum);
      mx::joint_matrix_store(lanes, sum, pointer(out + round * shape::M * shape::N), shape::N, layout::row_major);
      mx::joint_matrix_apply(lanes, left, [](float& x) { x = mx::round_to_tf32(x); });
    }
  };
  queue.parallel_for(one_warp(), kernel).wait();
  CHECK_EACH(out, i, i < 16 * 16 ? 8 : 8 + 0x8p-10F);
  CHECK(mx::round_to_tf32(1 + 0x1p-11F) == 1);
  CHECK(mx::round_to_tf32(1 + 0x3p-11F) == 1 + 0x1p-9F);
  CHECK(std::isnan(mx::round_to_tf32(std::bit_cast<float>(0x7f800001))));
}

TEST_CASE("a device lists the usual shapes") {
  const auto all = sycl::device().get_info<sycl::ext::oneapi::experimental::info::device::matrix_combinations>();
  for (const auto type : {mx::matrix_type::fp16, mx::matrix_type::bf16, mx::matrix_type::tf32, mx::matrix_type::sint8})
    CHECK(
        std::ranges::any_of(all, [&](const mx::combination& each) { return each.atype == type && each.msize == 16; }));
}

TEST_CASE("each distribution gives every element one slot, and has room for all its slots") {
  using candor::detail::matrix_distribution;
  using enum candor::detail::matrix_unit;
  const auto is_sound = [](const matrix_distribution& parts, unsigned rows, unsigned columns) {
    unsigned elements = 0;
    for (unsigned lane = 0; lane < parts.lanes_across * parts.lanes_along; ++lane)
      for (unsigned slot = 0; slot < parts.slots(); ++slot) {
        const auto at = parts.position_of(lane, slot);
        if (parts.lane_of(at) != lane || parts.slot_of(at) != slot) return false;
        elements += parts.holds(at) && at.row < rows && at.column < columns ? 1 : 0;
      }
    return elements == rows * columns && parts.slots() <= candor::detail::matrix_capacity(rows, columns);
  };
  for (const unsigned rows : {1, 3, 8, 9, 16, 17, 32})
    for (const unsigned columns : {1, 2, 8, 9, 16, 17, 64})
      for (const unsigned bytes : {1, 2, 4, 8}) {
        INFO(rows, " x ", columns, " of ", bytes);
        CHECK(is_sound(matrix_distribution::by_columns(rows, columns, bytes * 3), rows, columns));
        for (const auto unit : {nvidia, amd_cdna, amd_rdna}) {
          CHECK(is_sound(matrix_distribution::of_factor(unit, true, bytes, rows, columns), rows, columns));
          CHECK(is_sound(matrix_distribution::of_factor(unit, false, bytes, rows, columns), rows, columns));
          CHECK(is_sound(matrix_distribution::of_accumulator(unit, bytes, rows, columns), rows, columns));
        }
      }
}

} // namespace
