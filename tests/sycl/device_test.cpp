#include "support/testing.hpp"

#include <candor/checks.hpp>

#include <candor/backends.hpp>

#include <algorithm>
#include <unordered_set>

TEST_CASE("platforms, devices and contexts agree with each other") {
  const sycl::device device;
  const sycl::platform platform = device.get_platform();
  CHECK(std::ranges::count(sycl::device::get_devices(), device) == 1);
  CHECK(std::ranges::count(sycl::platform::get_platforms(), platform) == 1);
  CHECK(std::ranges::count(platform.get_devices(device.get_info<sycl::info::device::device_type>()), device) == 1);
  CHECK(sycl::queue().get_context() == sycl::queue(device).get_context());
  CHECK(sycl::context(device) != sycl::context(device));
  CHECK(sycl::context(device).get_devices() == std::vector{device});
  CHECK(std::unordered_set{device, sycl::queue().get_device()}.size() == 1);
  FAILURE("invalid-argument", invalid, sycl::context{std::vector<sycl::device>()});
}

TEST_CASE("a device says what it is and what it can do") {
  namespace info = sycl::info::device;
  const sycl::device device;
  CHECK_FALSE(device.get_info<info::name>().empty());
  CHECK(device.get_info<info::max_compute_units>() >= 1);
  CHECK(device.get_info<info::max_work_item_sizes<3>>()[2] == device.get_info<info::max_work_group_size>());
  CHECK(device.get_info<info::max_work_item_sizes<1>>()[0] == device.get_info<info::max_work_group_size>());
  CHECK(std::ranges::count(device.get_info<info::aspects>(), sycl::aspect::usm_shared_allocations) == 1);
  CHECK(std::ranges::count(device.get_info<info::atomic_memory_order_capabilities>(), sycl::memory_order::seq_cst) ==
        1);
  if (device.get_backend() == sycl::backend::cpu) {
    CHECK(device.has(sycl::aspect::usm_system_allocations) == !candor::is_checking());
    CHECK(device.has(sycl::aspect::usm_atomic_shared_allocations));
  }
}

TEST_CASE("every kind of selector selects") {
  const sycl::device best;
  struct Old : sycl::default_selector {
    int operator()(const sycl::device&) const override { return -1; }
  };
  int (*function)(const sycl::device&) = [](const sycl::device& d) { return d.is_gpu() ? 2 : 1; };
  CHECK(sycl::device(function) == best);
  CHECK(sycl::device(sycl::default_selector()) == best);
  CHECK(sycl::queue(sycl::aspect_selector<sycl::aspect::fp64>()).get_device() == best);
  CHECK(sycl::device([&](const sycl::device& d) { return d == best ? 0 : -1; }) == best);
  CHECK(mentions(FAILURE("no-device", runtime, sycl::device{Old()}), "got a negative score"));
}

TEST_CASE("a selection that fails says why each device was passed over, and why each backend has none") {
  const auto failure =
      FAILURE("no-device", runtime, sycl::queue{sycl::aspect_selector(sycl::aspect::accelerator, sycl::aspect::fp64)});
  CHECK(failure.message == "no device has the aspect accelerator and fp64");
  for (const candor::BackendStatus& backend : candor::backend_status()) {
    for (const sycl::device& device : backend.devices)
      CHECK(mentions(failure, candor::device_id(device) + " (" + device.get_info<sycl::info::device::name>() +
                                  ") lacks accelerator"));
    CHECK(mentions(failure, backend.name));
  }
}

TEST_CASE("an exception of the user's keeps its text, code and context") {
  const sycl::context context;
  const sycl::exception error(context, sycl::errc::accessor, "mine");
  CHECK(std::string(error.what()) == "mine");
  CHECK(error.code() == sycl::errc::accessor);
  CHECK(std::string(error.category().name()) == "sycl");
  CHECK(error.get_context() == context);
  CHECK(error.diagnostic().message == "mine");
  CHECK_FALSE(sycl::exception(sycl::errc::build).has_context());
}
