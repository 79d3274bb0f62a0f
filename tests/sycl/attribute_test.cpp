#include "support/testing.hpp"

namespace {

/// The size that a kernel's attribute requires, as the refusal of a wrong launch tells it.
template <class Kernel> std::string required_size(const Kernel& kernel) {
  sycl::queue queue;
  return failure_of([&] { queue.parallel_for(sycl::nd_range<1>(1, 1), kernel).wait(); }).fact("allowed");
}

struct Before {
  [[sycl::reqd_work_group_size(4)]] void operator()(sycl::nd_item<1>) const {}
  [[sycl::reqd_work_group_size(2, 2)]] void operator()(sycl::nd_item<2>) const {}
};

template <int N> struct Dependent {
  [[using sycl: work_group_size_hint(8), reqd_work_group_size(N + 1)]] void operator()(sycl::nd_item<1>) const {}
};

template <int N> struct After {
  void operator()(sycl::nd_item<1>) const [[sycl::reqd_work_group_size(N)]] {}
};

struct AfterName {
  void operator() [[sycl::reqd_work_group_size(11)]] (sycl::nd_item<1>) const {}
};

struct Derived : Before {};

template <int N> auto dependent_lambda() {
  [[maybe_unused]] constexpr int twice = 2 * N;
  return [](auto) [[sycl::vec_type_hint(float)]] [[sycl::reqd_work_group_size(twice + N)]] {};
}

} // namespace

TEST_CASE("an attribute is read wherever it stands") {
  CHECK(required_size([](sycl::nd_item<1>) [[sycl::reqd_work_group_size(32)]] {}) == "{32}");
  CHECK(required_size(Before()) == "{4}");
  CHECK(required_size(AfterName()) == "{11}");
  CHECK(required_size(Derived()) == "{4}");
  CHECK(required_size(Dependent<6>()) == "{7}");
  CHECK(required_size(After<9>()) == "{9}");
  CHECK(required_size(dependent_lambda<5>()) == "{15}");
  CHECK(required_size([](sycl::nd_item<1>) {}).empty());
}

TEST_CASE("the attributes' names stay free outside brackets") {
  const auto reqd_work_group_size = [](int n) { return n + 1; };
  [[maybe_unused]] const int intel = 0;
  CHECK(reqd_work_group_size(1) == 2);
}

TEST_CASE("a launch must be what the kernel requires, and the device must have it") {
  sycl::queue queue;
  queue.parallel_for(sycl::nd_range<2>({4, 4}, {2, 2}), Before()).wait();
  const auto mismatch =
      FAILURE("group-size-mismatch", nd_range, queue.parallel_for(sycl::nd_range<2>({4, 4}, {4, 1}), Before()));
  CHECK(mismatch.message == "the local range is {4, 1}, and the kernel requires {2, 2}");
  CHECK(mismatch.kernel == "Before");

  const auto wide = FAILURE(
      "kernel-not-supported", kernel_not_supported,
      queue.parallel_for(sycl::nd_range<1>(128, 128), [](sycl::nd_item<1>) [[intel::reqd_sub_group_size(128)]] {}));
  CHECK(wide.fact("given") == "128");
  const auto lacking =
      FAILURE("kernel-not-supported", kernel_not_supported,
              queue.single_task([]() [[sycl::device_has(sycl::aspect::fp64, sycl::aspect::custom)]] {}));
  CHECK(mentions(lacking, "the aspect custom"));
}

namespace {

template <int Size> auto kernel_with_local_constant(size_t* out) {
  [[maybe_unused]] constexpr int size = Size;
  return [=](sycl::nd_item<1> item)
             [[sycl::reqd_sub_group_size(size)]] { *out = item.get_sub_group().get_max_local_range()[0]; };
}

} // namespace

TEST_CASE("an attribute's argument may be a local constant of a function template") {
  skip_without_sub_groups_of(16);
  sycl::queue queue;
  Shared<size_t> size(queue, 1);
  queue.parallel_for(sycl::nd_range<1>(1, 1), kernel_with_local_constant<16>(size.data())).wait();
  CHECK(size[0] == 16);
}
