// Valid code that NVIDIA's assembler has translated wrongly. See src/compiler/lower/targets/ptx/ptxas_bugs.cpp.
#include "support/testing.hpp"

#include <candor/checks.hpp>

namespace {

template <class Narrow, class Bits, class Real> bool stores_low_bits(Real x) {
  return is_as_on_host([](Real y) { return static_cast<Narrow>(sycl::bit_cast<Bits>(y + y)); }, x);
}

uint32_t count_multiples(const uint32_t* values, uint32_t* marks, uint32_t count, uint32_t factor) {
  uint32_t found = 0;
  for (uint32_t i = 0; i < count; ++i)
    if (sycl::mul_hi(factor + 1, values[i]) % 3 == 0) marks[found++] = i;
  return found;
}

} // namespace

TEST_CASE("storing the low bits of a floating-point result does not convert the number") {
  CHECK(stores_low_bits<uint16_t, uint32_t>(0.7F));
  CHECK(stores_low_bits<uint8_t, uint32_t>(0.7F));
  skip_without_type<double>();
  CHECK(stores_low_bits<uint32_t, uint64_t>(0.7));
  CHECK(stores_low_bits<uint16_t, uint64_t>(0.7));
}

TEST_CASE("the high half of a product may be multiplied again in a loop") {
  constexpr uint32_t count = 61;
  sycl::queue queue;
  Shared<uint32_t> values(queue, count);
  Shared<uint32_t> marks(queue, count);
  for (uint32_t i = 0; i < count; ++i) values[i] = i * 0x9e3779b9;
  const uint32_t expected = count_multiples(values.data(), marks.data(), count, 17);
  const auto run = [in = values.data(), out = marks.data()](uint32_t n, uint64_t factor) {
    return count_multiples(in, out, n, factor);
  };
  CHECK(on_device(run, count, uint64_t{17}) == expected);
}

TEST_CASE("a sub-group that lacks its first barrier reads what its neighbours have just stored") {
  skip_unless(sycl::device().get_backend() == sycl::backend::cuda && !candor::is_checking(), "this race needs a warp");
  sycl::queue queue;
  Shared<int> values(queue, 219, 1);
  Shared<int> sum(queue, 1);
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<int> partial(32, group);
    group.parallel_for(sycl::nd_range<1>(32, 32), [=, in = values.data(), out = sum.data()](sycl::nd_item<1> item) {
      const size_t own = item.get_local_id(0);
      partial[own] = 0;
      sycl::group_barrier(item.get_group());
      for (size_t i = own; i < 219; i += 32) partial[own] += in[i];
      for (size_t stride = 1; stride < 32; stride *= 2) {
        if (own + stride < 32) partial[own] += partial[own + stride];
        sycl::group_barrier(item.get_sub_group());
      }
      if (own == 0) *out = partial[0];
    });
  });
  queue.wait();
  CHECK(sum[0] == 219);
}
