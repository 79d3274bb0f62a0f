#include "support/testing.hpp"

#include <sched.h>

namespace {

namespace about = sycl::info::device;
using enum sycl::info::partition_property;

bool can_split() { return sycl::device().get_info<about::partition_max_sub_devices>() > 1; }

} // namespace

TEST_CASE("sub-devices share their parent's compute units, context, memory and kernel bundles") {
  const sycl::device whole;
  if (!can_split()) {
    FAILURE("not-supported", feature_not_supported, whole.create_sub_devices<partition_equally>(1));
    skip("the device cannot be partitioned");
  }
  const size_t units = whole.get_info<about::max_compute_units>();
  CHECK(whole.create_sub_devices<partition_equally>(1).size() == units);
  const std::vector parts = whole.create_sub_devices<partition_by_counts>({1, units - 1});
  REQUIRE(parts.size() == 2);
  CHECK((parts[0] != parts[1] && parts[1].get_info<about::parent_device>() == whole));
  CHECK(parts[1].get_info<about::max_compute_units>() == units - 1);
  CHECK(parts[1].get_info<about::partition_type_property>() == partition_by_counts);

  cpu_set_t before;
  sched_getaffinity(0, sizeof before, &before);
  sycl::queue parent(whole);
  constexpr size_t count = 1 << 20;
  int* cells = sycl::malloc_device<int>(count, parent);
  parent.fill(cells, 0, count).wait();
  const auto bundle = sycl::get_kernel_bundle<class AddOne, sycl::bundle_state::executable>(parent.get_context());
  for (const sycl::device& part : parts) {
    sycl::queue queue(part);
    CHECK((queue.get_device() == part && queue.get_context() == parent.get_context()));
    queue.submit([&](sycl::handler& group) {
      group.use_kernel_bundle(bundle);
      group.parallel_for<AddOne>(count, [=](size_t i) { ++cells[i]; });
    });
    queue.wait();
  }
  std::vector<int> sums(count);
  parent.copy(cells, sums.data(), count).wait();
  sycl::free(cells, parent);
  CHECK_EACH(sums, i, 2);
  cpu_set_t after;
  sched_getaffinity(0, sizeof after, &after);
  CHECK(CPU_EQUAL(&before, &after));
}

TEST_CASE("a partition that does not fit is refused with the numbers") {
  const sycl::device whole;
  CHECK(failure_of([&] { whole.get_info<about::parent_device>(); }).errc == sycl::errc::invalid);
  skip_unless(can_split(), "the device cannot be partitioned");
  const size_t units = whole.get_info<about::max_compute_units>();
  const auto failure = FAILURE("invalid-argument", invalid, whole.create_sub_devices<partition_by_counts>({units, 1}));
  CHECK(failure.fact("allowed") == std::to_string(units));
  FAILURE("invalid-argument", invalid, whole.create_sub_devices<partition_equally>(0));
  FAILURE("invalid-argument", invalid, whole.create_sub_devices<partition_equally>(units + 1));
  FAILURE("not-supported", feature_not_supported,
          whole.create_sub_devices<partition_by_affinity_domain>(sycl::info::partition_affinity_domain::L1_cache));
}
