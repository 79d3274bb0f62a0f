// Property lists, and the extensions that only add properties, names or device descriptors.
#include "support/testing.hpp"

namespace {

namespace oneapi = sycl::ext::oneapi;
namespace ext = sycl::ext::oneapi::experimental;

TEST_CASE("a property list has one type for every order of its properties") {
  using Forward = decltype(ext::properties{ext::alignment<16>, ext::data_placement_striped, ext::full_group});
  using Backward = decltype(ext::properties{ext::full_group, ext::data_placement_striped, ext::alignment<16>});
  CHECK(std::is_same_v<Forward, Backward>);
  CHECK(!std::is_same_v<Forward, decltype(ext::properties{ext::alignment<16>, ext::full_group})>);
  CHECK(std::is_same_v<decltype(ext::properties{}), ext::empty_properties_t>);
  CHECK(std::is_empty_v<Forward>);

  CHECK(Forward::has_property<ext::full_group_key>());
  CHECK(!Forward::has_property<ext::contiguous_memory_key>());
  CHECK(Forward::get_property<ext::alignment_key>().value == 16);
  CHECK(bool(Forward::get_property<ext::data_placement_key>() != ext::data_placement_blocked));
}

TEST_CASE("a property list keeps the values of its run-time properties") {
  std::string log;
  const ext::properties list{ext::save_log(&log), ext::full_group, ext::build_options("-O1")};
  const ext::properties copy = list; // NOLINT(performance-unnecessary-copy-initialization): this tests a copy
  CHECK(copy.get_property<ext::save_log_key>().log == &log);
  CHECK(copy.get_property<ext::build_options_key>().words == std::vector<std::string>{"-O1"});

  const decltype(list) without_constants{ext::build_options("-O2"), ext::save_log(nullptr)};
  CHECK(without_constants.get_property<ext::build_options_key>().words == std::vector<std::string>{"-O2"});
}

TEST_CASE("the traits tell keys, values and lists apart") {
  using Value = ext::full_group_key::value_t;
  using List = decltype(ext::properties{ext::save_log(nullptr)});
  CHECK((ext::is_property_key_v<ext::full_group_key> && !ext::is_property_value_v<ext::full_group_key>));
  CHECK((!ext::is_property_key_v<Value> && ext::is_property_value_v<Value>));
  CHECK((ext::is_property_key_v<ext::save_log> && ext::is_property_value_v<ext::save_log>));
  CHECK((ext::is_property_list_v<List> && !ext::is_property_key_v<List> && !ext::is_property_value_v<List>));
  CHECK((!ext::is_property_list_v<int> && !ext::is_property_value_of_v<int, sycl::queue>));
}

TEST_CASE("a queue that discards its events runs its commands in order") {
  using oneapi::property::queue::discard_events;
  sycl::queue queue{{discard_events(), sycl::property::queue::in_order()}};
  CHECK(queue.has_property<discard_events>());
  CHECK(!sycl::queue().has_property<discard_events>());
  Shared<int> value(queue, 1, 3);
  queue.single_task([out = value.data()] { *out += 4; });
  queue.single_task([out = value.data()] { *out *= 5; });
  queue.wait();
  CHECK(value[0] == 35);
}

TEST_CASE("pointers to Intel's USM address spaces are global pointers") {
  sycl::queue queue;
  int* on_device = sycl::malloc_device<int>(1, queue);
  int* on_host = sycl::malloc_host<int>(1, queue);
  const sycl::ext::intel::device_ptr<int> counter = on_device;
  const sycl::ext::intel::host_ptr<int> result = on_host;
  queue.memset(counter, 0, sizeof(int)).wait();
  queue
      .parallel_for(100,
                    [=](sycl::id<1> i) {
                      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                       sycl::access::address_space::ext_intel_global_device_space>(*counter) += i;
                    })
      .wait();
  queue.single_task([=] { *result = *sycl::global_ptr<int>(counter); }).wait();
  CHECK(*on_host == 4950);
  sycl::free(on_device, queue);
  sycl::free(on_host, queue);
}

TEST_CASE("the older names of the work-item queries describe the calling work-item") {
  sycl::queue queue;
  Shared<size_t> found(queue, 24);
  queue
      .parallel_for(sycl::nd_range<2>({4, 6}, {2, 3}),
                    [out = found.data()](sycl::nd_item<2>) {
                      const size_t in_group = sycl::reduce_over_group(ext::this_group<2>(), 1, oneapi::plus<>());
                      out[ext::this_item<2>().get_linear_id()] =
                          1000 * in_group + 100 * ext::this_nd_item<2>().get_group(1) + ext::this_id<2>()[0];
                    })
      .wait();
  CHECK_EACH(found, i, 6000 + 100 * (i % 6 / 3) + i / 6);
}

TEST_CASE("the work-group query tells the limit that a launch enforces") {
  sycl::queue queue;
  const sycl::id<3> most = queue.get_device().get_info<ext::info::device::max_work_groups<3>>();
  CHECK(queue.get_device().get_info<ext::info::device::max_work_groups<1>>()[0] == most[2]);
  CHECK(queue.get_device().get_info<ext::info::device::max_global_work_groups>() >= std::min<size_t>(most[0], INT_MAX));
  CHECK(queue.get_device().get_info<oneapi::info::device::num_compute_units>() >= 1);
  CHECK(std::max({most[0], most[1], most[2]}) <= INT_MAX);
  CHECK(queue.get_device().get_info<ext::info::device::max_global_work_groups>() <= INT_MAX);
  if (most[0] == INT_MAX) return; // The device may allow more than the query can tell.
  const sycl::nd_range<3> too_many({most[0] + 1, 1, 1}, {1, 1, 1});
  FAILURE("too-many-groups", nd_range, queue.parallel_for(too_many, [](sycl::nd_item<3>) {}));
}

TEST_CASE("a queue takes one priority") {
  namespace property = oneapi::property::queue;
  sycl::queue urgent{property::priority_high()};
  sycl::queue idle{property::priority_low()};
  CHECK((urgent.has_property<property::priority_high>() && !urgent.has_property<property::priority_low>()));
  Shared<int> value(urgent, 1, 3);
  const sycl::event added = idle.single_task([out = value.data()] { *out += 4; });
  urgent.single_task(added, [out = value.data()] { *out *= 5; }).wait();
  CHECK(value[0] == 35);
  const sycl::property_list both{property::priority_low(), property::priority_normal()};
  FAILURE("invalid-argument", invalid, const sycl::queue refused(both));
}

TEST_CASE("the host and a kernel agree on the architecture") {
  using ext::arch_category;
  using ext::architecture;
  const sycl::device device;
  const architecture own = device.get_info<ext::info::device::architecture>();
  CHECK(device.ext_oneapi_architecture_is(own));
  CHECK(device.is_cpu() == (own == architecture::x86_64));
  const bool is_nvidia = device.ext_oneapi_architecture_is(arch_category::nvidia_gpu);
  CHECK(is_nvidia == (device.get_info<sycl::info::device::vendor>().find("NVIDIA") != std::string::npos));
  const int branch = on_device([] {
    int taken = 0;
    ext::if_architecture_is<architecture::intel_gpu_bdw, architecture::x86_64>([&] { taken += 1; })
        .else_if_architecture_is_ge<architecture::nvidia_gpu_sm_70>([&] { taken += 10; })
        .else_if_architecture_is_le<architecture::intel_cpu_spr>([&] { taken += 100; })
        .otherwise([&] { taken += 1000; });
    return taken;
  });
  // The model of an NVIDIA GPU is unknown to liboffload.
  CHECK(branch == (device.is_cpu() ? 1 : device.get_backend() == sycl::backend::ext_oneapi_cuda ? 10 : 1000));
}

template <class Query> void check_query(sycl::aspect aspect) {
  const sycl::device device;
  INFO("aspect ", static_cast<int>(aspect));
  if (device.has(aspect))
    CHECK(device.get_info<Query>() != typename Query::return_type());
  else
    CHECK(failure_of([&] { device.get_info<Query>(); }).errc == sycl::errc::feature_not_supported);
}

TEST_CASE("each of Intel's device queries answers exactly if the device has its aspect") {
  namespace info = sycl::ext::intel::info::device;
  using enum sycl::aspect;
  check_query<info::device_id>(ext_intel_device_id);
  check_query<info::pci_address>(ext_intel_pci_address);
  check_query<info::gpu_eu_count>(ext_intel_gpu_eu_count);
  check_query<info::gpu_eu_simd_width>(ext_intel_gpu_eu_simd_width);
  check_query<info::gpu_slices>(ext_intel_gpu_slices);
  check_query<info::gpu_subslices_per_slice>(ext_intel_gpu_subslices_per_slice);
  check_query<info::gpu_eu_count_per_subslice>(ext_intel_gpu_eu_count_per_subslice);
  check_query<info::gpu_hw_threads_per_eu>(ext_intel_gpu_hw_threads_per_eu);
  check_query<info::max_mem_bandwidth>(ext_intel_max_mem_bandwidth);
  check_query<info::memory_clock_rate>(ext_intel_memory_clock_rate);
  check_query<info::memory_bus_width>(ext_intel_memory_bus_width);
  CHECK(sycl::device().has(ext_intel_gpu_eu_simd_width) == (sycl::device().get_backend() == sycl::backend::level_zero));
}

TEST_CASE("the clock advances from one kernel's start to its end") {
  skip_unless(sycl::device().has(sycl::aspect::ext_oneapi_clock_sub_group), "the device has no clock");
  CHECK(on_device([] {
    const uint64_t start = ext::clock<ext::clock_scope::sub_group>();
    for (int attempt = 0; attempt < 1'000'000; ++attempt)
      if (ext::clock<ext::clock_scope::sub_group>() != start) return true;
    return false;
  }));
}

} // namespace
