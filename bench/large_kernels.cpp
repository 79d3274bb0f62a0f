// The first launch of large kernels, which should run without a cache. Their code is proportional to SIZE.
#include "portable.hpp"

#include <utility>

#ifndef SIZE
#define SIZE 160
#endif

namespace {

constexpr auto steps = std::make_integer_sequence<unsigned, SIZE>();

template <unsigned... Steps> unsigned reduce_often(sycl::group<1> group, std::integer_sequence<unsigned, Steps...>) {
  unsigned total = 0;
  ((total += sycl::reduce_over_group(group, Steps ^ (total & 1), sycl::plus<>())), ...);
  return total;
}

float shade(float x) { return sycl::sin(x) * sycl::exp(-x * x) + sycl::pow(1 + x * x, 0.3F) * sycl::tanh(x); }

/// This stands for one material of a renderer. All of them share a function that is expensive to compile.
template <unsigned Number> float material(float x) {
  for (unsigned bounce = 0; bounce <= Number % 3; ++bounce) x = x > 0.5F ? shade(x / (Number + 1)) : shade(x + 1) / 2;
  return x;
}

template <unsigned... Numbers> float render(unsigned number, float x, std::integer_sequence<unsigned, Numbers...>) {
  ((x = number == Numbers ? material<Numbers>(x) : x), ...);
  return x;
}

} // namespace

int main() {
  const Array<unsigned> totals(group_size);
  measure_once("reductions", 1, [out = totals.data()] {
    queue()
        .parallel_for(
            sycl::nd_range<1>(group_size, group_size),
            [=](sycl::nd_item<1> item) { out[item.get_global_id(0)] = reduce_often(item.get_group(), steps); })
        .wait();
  });
  verify("reductions", totals.values().back() == group_size * SIZE * (SIZE - 1) / 2);

  const Array<float> colours(group_size);
  const auto colour = [](size_t i) { return render(i % SIZE, static_cast<float>(i) / group_size, steps); };
  measure_once("materials", 1,
               [&] { run_for_each(group_size, [=, out = colours.data()](int i) { out[i] = colour(i); }); });
  check_some("materials", colours.values(), colour, 1e-4);
}
