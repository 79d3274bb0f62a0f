// A matrix product on a GPU's matrix units. Each sub-group computes one tile. Any other device runs it as vector code.
#include <sycl/sycl.hpp>

#include <cstdio>

namespace {

namespace matrix = sycl::ext::oneapi::experimental::matrix;
using sycl::ext::oneapi::bfloat16;

constexpr size_t n = 256;
constexpr size_t tile = 16;

template <class T, matrix::use Use, matrix::layout Layout = matrix::layout::dynamic>
using Tile = matrix::joint_matrix<sycl::sub_group, T, Use, tile, tile, Layout>;

template <class T> auto global(T* address) {
  return sycl::address_space_cast<sycl::access::address_space::global_space, sycl::access::decorated::no>(address);
}

void multiply(sycl::queue& queue, const bfloat16* a, const bfloat16* b, float* c) {
  // A work-group computes a row of tiles, and its sub-groups take turns. So their size does not matter.
  constexpr size_t group_size = 128;
  queue.parallel_for(sycl::nd_range<1>(n / tile * group_size, group_size), [=](sycl::nd_item<1> item) {
    const sycl::sub_group lanes = item.get_sub_group();
    const size_t row = item.get_group(0) * tile;
    for (size_t column = lanes.get_group_id()[0] * tile; column < n; column += lanes.get_group_range()[0] * tile) {
      Tile<bfloat16, matrix::use::a, matrix::layout::row_major> left;
      Tile<bfloat16, matrix::use::b, matrix::layout::row_major> right;
      Tile<float, matrix::use::accumulator> sum;
      matrix::joint_matrix_fill(lanes, sum, 0);
      for (size_t k = 0; k < n; k += tile) {
        matrix::joint_matrix_load(lanes, left, global(a + row * n + k), n);
        matrix::joint_matrix_load(lanes, right, global(b + k * n + column), n);
        matrix::joint_matrix_mad(lanes, sum, left, right, sum);
      }
      matrix::joint_matrix_store(lanes, sum, global(c + row * n + column), n, matrix::layout::row_major);
    }
  });
}

} // namespace

int main() try {
  sycl::queue queue;
  auto* a = sycl::malloc_shared<bfloat16>(n * n, queue);
  auto* b = sycl::malloc_shared<bfloat16>(n * n, queue);
  auto* c = sycl::malloc_shared<float>(n * n, queue);
  for (size_t i = 0; i < n * n; ++i) {
    a[i] = i % 7;
    b[i] = i % 5;
  }
  multiply(queue, a, b, c);
  queue.wait();

  size_t wrong = 0;
  for (size_t i = 0; i < n * n; ++i) {
    float expected = 0;
    for (size_t k = 0; k < n; ++k) expected += static_cast<float>(a[i / n * n + k]) * b[k * n + i % n];
    wrong += c[i] == expected ? 0 : 1;
  }
  std::printf("%zu of %zu elements are wrong\n", wrong, n * n);
  for (void* memory : std::initializer_list<void*>{a, b, c}) sycl::free(memory, queue);
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
