// The first and the second launch of small kernels, in SYCL or in CUDA. It prints their means over the kernels.
#include "portable.hpp"

#include <utility>

namespace {

template <int Amount> struct Add {
  ON_BOTH void operator()(int i) const { cells[i] += Amount; }

  int* cells;
};

template <int... Amounts> void launch_each(const char* name, int* cells, std::integer_sequence<int, Amounts...>) {
  measure_once(name, sizeof...(Amounts), [&] { (run_for_each(group_size, Add<Amounts>{cells}), ...); });
}

} // namespace

int main() {
  constexpr int kernels = 16;
  const Array<int> cells(group_size);
  run_for_each(group_size, Add<-1>{cells.data()}); // The very first launch also starts parts of the driver.
  launch_each("first-launch", cells.data(), std::make_integer_sequence<int, kernels>());
  launch_each("second-launch", cells.data(), std::make_integer_sequence<int, kernels>());
  verify("first launches", cells.values().back() == kernels * (kernels - 1) - 1);
}
