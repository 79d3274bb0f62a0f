#include "support/testing.hpp"

#include <algorithm>

namespace {

using sycl::bundle_state;
namespace specific = sycl::info::kernel_device_specific;

class Set;
class Impossible;
class Unused;

struct Sized {
  [[sycl::reqd_work_group_size(2, 32)]] [[sycl::work_group_size_hint(2, 32)]] void operator()(sycl::nd_item<2>) const {}
};

void set(sycl::handler& group, int* cell) {
  group.single_task<Set>([=] { *cell = 7; });
}

} // namespace

/// Never called: a kernel is known without a launch.
void hold_kernels(sycl::queue& queue) {
  queue.parallel_for(sycl::nd_range<2>({2, 32}, {2, 32}), Sized());
  queue.single_task<Impossible>([]() [[sycl::device_has(sycl::aspect::custom)]] {});
}

TEST_CASE("kernels have ids, by their name or their functor's type") {
  const sycl::kernel_id id = sycl::get_kernel_id<Set>();
  CHECK(std::string(id.get_name()) == "Set");
  CHECK(id != sycl::get_kernel_id<Sized>());
  CHECK(std::ranges::count(sycl::get_kernel_ids(), id) == 1);
  CHECK(failure_of(sycl::get_kernel_id<Unused>).message.ends_with("::Unused`"));
  FAILURE("bad-bundle", runtime, sycl::is_compatible<Unused>(sycl::device()));
}

TEST_CASE("a bundle goes through its states, and its kernel runs") {
  sycl::queue queue;
  const sycl::context context = queue.get_context();
  const auto first = sycl::compile(sycl::get_kernel_bundle<Set, bundle_state::input>(context));
  const auto second = sycl::get_kernel_bundle<bundle_state::object>(
      context, [](const auto& image) { return image.has_kernel(sycl::get_kernel_id<Sized>()); });
  const auto linked = sycl::link({first, second, first});
  CHECK(linked.get_kernel_ids() == std::vector{sycl::get_kernel_id<Set>(), sycl::get_kernel_id<Sized>()});
  CHECK(sycl::join<bundle_state::object>({first, second}).get_kernel_ids() == linked.get_kernel_ids());
  CHECK(linked.end() - linked.begin() == 2);
  CHECK(linked.get_kernel<Set>().get_kernel_bundle() == linked);

  Shared<int> cell(queue, 1);
  queue
      .submit([&](sycl::handler& group) {
        group.use_kernel_bundle(linked);
        set(group, cell.data());
      })
      .wait();
  CHECK(cell[0] == 7);
}

TEST_CASE("a bundle must fit the queue and the kernel") {
  sycl::queue queue;
  const auto foreign = sycl::get_kernel_bundle<Set, bundle_state::executable>(sycl::context(queue.get_device()));
  const auto other = sycl::build(sycl::get_kernel_bundle<Sized, bundle_state::input>(queue.get_context()));
  const auto submit_with = [&](const auto& bundle) {
    return failure_of([&] {
      queue.submit([&](sycl::handler& group) {
        group.use_kernel_bundle(bundle);
        set(group, nullptr);
      });
    });
  };
  CHECK(submit_with(foreign).message == "the kernel bundle is of another context than the queue");
  CHECK(submit_with(other).errc == sycl::errc::kernel_not_supported);
  FAILURE("bad-bundle", invalid, other.get_kernel<Set>());
  FAILURE("bad-bundle", invalid, sycl::join<bundle_state::executable>({foreign, other}));
}

TEST_CASE("a kernel that needs what the device lacks is in no bundle, and the reason is told") {
  const sycl::context context;
  CHECK(sycl::is_compatible<Set>(context.get_devices()[0]));
  CHECK_FALSE(sycl::is_compatible<Impossible>(context.get_devices()[0]));
  CHECK_FALSE(sycl::has_kernel_bundle<Impossible, bundle_state::executable>(context));
  CHECK(sycl::has_kernel_bundle<Set, bundle_state::executable>(context));
  const auto failure =
      FAILURE("bad-bundle", invalid, sycl::get_kernel_bundle<Impossible, bundle_state::executable>(context));
  CHECK(failure.causes.at(0).code == "kernel-not-supported");
}

TEST_CASE("a kernel tells its limits on a device") {
  const sycl::device device;
  const auto bundle = sycl::get_kernel_bundle<bundle_state::executable>(sycl::context(device));
  const sycl::kernel sized = bundle.get_kernel<Sized>();
  CHECK(sized.get_info<specific::work_group_size>(device) == 64);
  CHECK((sized.get_info<specific::compile_work_group_size>(device) == sycl::range(2, 32, 1)));
  const uint32_t lanes = sized.get_info<specific::max_sub_group_size>(device);
  CHECK(has_sub_groups_of(lanes));
  CHECK(sized.get_info<specific::max_num_sub_groups>(device) == 64 / lanes);
  CHECK(sized.get_info<specific::private_mem_size>(device) < 1024);
  CHECK(sized.get_info<sycl::info::kernel::attributes>() == "reqd_work_group_size(2,32) work_group_size_hint(2,32)");

  const sycl::kernel plain = bundle.get_kernel<Set>();
  CHECK(plain.get_info<specific::work_group_size>(device) ==
        device.get_info<sycl::info::device::max_work_group_size>());
  const auto failure = failure_of([&] { plain.get_info<sycl::info::kernel::num_args>(); });
  CHECK((failure.errc == sycl::errc::invalid && mentions(failure, "num_args has no answer for the kernel `Set`")));
}

TEST_CASE("joining no bundles gives an empty one, and images hash by their kernel") {
  constexpr auto executable = sycl::bundle_state::executable;
  CHECK(sycl::join<executable>({}).empty());
  static_assert(std::is_invocable_v<decltype(sycl::get_kernel_id<Sized>)>);
  const auto bundle = sycl::get_kernel_bundle<executable>(sycl::context());
  const std::hash<sycl::device_image<executable>> hash;
  CHECK((hash(bundle.begin()[0]) == hash(*bundle.begin()) && hash(bundle.begin()[0]) != hash(bundle.begin()[1])));
}

TEST_CASE("a bundle that holds a name serves every kernel of that name") {
  class Twice;
  sycl::queue queue;
  Shared<int> cells(queue, 2);
  const auto bundle = sycl::get_kernel_bundle<Twice, bundle_state::executable>(queue.get_context());
  queue.submit([&](sycl::handler& group) {
    group.use_kernel_bundle(bundle);
    group.single_task<Twice>([out = cells.data()] { out[0] = 1; });
  });
  queue.submit([&](sycl::handler& group) {
    group.use_kernel_bundle(bundle);
    group.single_task<Twice>([out = cells.data()] { out[1] = 2; });
  });
  queue.wait();
  CHECK_EACH(cells, i, i + 1);
}
