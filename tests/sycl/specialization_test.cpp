#include "support/testing.hpp"

namespace {

struct Scale {
  float factor;
  int shift;
};

constexpr sycl::specialization_id<int> count(3);
constexpr sycl::specialization_id<Scale> scale(Scale{2, 1});
constexpr sycl::specialization_id<int> unread(0);

class Fill;

/// `count` values, and zeros after them.
std::vector<float> filled(sycl::queue& queue, const std::function<void(sycl::handler&)>& prepare) {
  Shared<float> values(queue, 5);
  queue
      .submit([&](sycl::handler& group) {
        prepare(group);
        group.parallel_for<Fill>(5, [out = values.data()](sycl::item<1> i, sycl::kernel_handler constants) {
          const Scale line = constants.get_specialization_constant<scale>();
          if (static_cast<int>(i) < constants.get_specialization_constant<count>())
            out[i] = line.factor * i + line.shift;
        });
      })
      .wait();
  return {values.begin(), values.end()};
}

void nothing(sycl::handler&) {}

} // namespace

TEST_CASE("a specialization constant has its default, or the value of this command group") {
  sycl::queue queue;
  const auto set = [](sycl::handler& group) {
    group.set_specialization_constant<count>(4);
    group.set_specialization_constant<unread>(9);
    CHECK(group.get_specialization_constant<count>() == 4);
    CHECK(group.get_specialization_constant<scale>().shift == 1);
  };
  CHECK(filled(queue, nothing) == std::vector<float>{1, 3, 5, 0, 0});
  CHECK(filled(queue, set) == std::vector<float>{1, 3, 5, 7, 0});
  CHECK(filled(queue, nothing) == std::vector<float>{1, 3, 5, 0, 0});
}

TEST_CASE("a bundle keeps the values that it was built with") {
  sycl::queue queue;
  auto input = sycl::get_kernel_bundle<Fill, sycl::bundle_state::input>(queue.get_context());
  CHECK(input.has_specialization_constant<scale>());
  CHECK_FALSE(input.has_specialization_constant<unread>());
  input.set_specialization_constant<scale>({-1, 10});
  const auto built = sycl::build(input);
  input.set_specialization_constant<scale>({0, 0});
  CHECK(built.get_specialization_constant<scale>().shift == 10);
  CHECK(filled(queue, [&](sycl::handler& group) { group.use_kernel_bundle(built); }) ==
        std::vector<float>{10, 9, 8, 0, 0});

  FAILURE("bad-bundle", invalid, queue.submit([&](sycl::handler& group) {
    group.use_kernel_bundle(built);
    group.set_specialization_constant<count>(1);
  }));
}

TEST_CASE("every kind of kernel can take a kernel_handler") {
  sycl::queue queue{sycl::property::queue::in_order()};
  Shared<int> sum(queue, 1);
  queue.single_task(
      [p = sum.data()](sycl::kernel_handler constants) { *p = constants.get_specialization_constant<count>(); });
  queue.parallel_for(sycl::nd_range<1>(8, 4), sycl::reduction(sum.data(), sycl::plus<>()),
                     [](sycl::nd_item<1>, auto& total, sycl::kernel_handler constants) {
                       total += constants.get_specialization_constant<count>();
                     });
  queue.wait();
  CHECK(sum[0] == 27);
}
