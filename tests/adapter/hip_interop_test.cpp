// HIP's own limits and its interoperability, on the stand-in with two GPUs.
#include "adapter/hip/api.hpp"
#include "support/testing.hpp"

using namespace candor::adapter::hip;

#define DECLARE(name, ...) extern "C" Result name(__VA_ARGS__);
CANDOR_HIP_FUNCTIONS(DECLARE)

namespace {

constexpr sycl::backend hip = sycl::backend::ext_oneapi_hip;

struct SecondGpu {
  sycl::device device = sycl::device::get_devices().at(1);
  sycl::queue queue{device};
};

int current_device() {
  int device = -1;
  hipGetDevice(&device);
  return device;
}

} // namespace

TEST_CASE_FIXTURE(
    SecondGpu, "kernels with local memory and reductions fit their code objects, and the user's device stays current") {
  Shared<int> sum(queue, 1);
  queue
      .submit([&](sycl::handler& group) {
        const sycl::local_accessor<int> tile(16000, group);
        group.parallel_for(sycl::nd_range<1>(2048, 1024), sycl::reduction(sum.data(), sycl::plus<>()),
                           [=](sycl::nd_item<1> item, auto& total) { total += tile[item.get_local_id(0)]; });
      })
      .wait();
  CHECK(current_device() == 0);
  CHECK(device.get_info<sycl::info::device::sub_group_sizes>() == std::vector<size_t>{8, 16, 32, 64});
}

TEST_CASE_FIXTURE(SecondGpu, "an nd_range has fewer than 2^32 work-items in each dimension, and a range any number") {
  constexpr size_t items = size_t{1} << 32;
  const auto failure =
      FAILURE("too-many-groups", nd_range, queue.parallel_for(sycl::nd_range<1>(items, 256), [](auto) {}));
  CHECK(failure.message == "Number of work-groups exceed limit for dimension 0 : 16777216 > 16777215");
  queue.parallel_for(items, [](auto) {}).wait();
}

TEST_CASE_FIXTURE(SecondGpu, "objects make the round trip") {
  CHECK(sycl::get_native<hip>(device) == 1);
  CHECK(sycl::make_device<hip>(1) == device);
  CHECK(sycl::make_context<hip>(sycl::get_native<hip>(sycl::context(device))).get_devices() == std::vector{device});
  const sycl::queue made = sycl::make_queue<hip>(sycl::get_native<hip>(queue), queue.get_context());
  CHECK((made.get_device() == device && sycl::get_native<hip>(made) == sycl::get_native<hip>(queue)));
  const sycl::event event = queue.single_task([] {});
  CHECK(sycl::get_native<hip>(sycl::make_event<hip>(sycl::get_native<hip>(event), queue.get_context())) ==
        sycl::get_native<hip>(event));
}

TEST_CASE_FIXTURE(SecondGpu, "a host task has its queue's device current, and reaches its buffers") {
  sycl::buffer<int> buffer(100);
  int current = -1;
  queue.submit([&](sycl::handler& group) {
    group.host_task([&, cells = buffer.get_access(group)](const sycl::interop_handle& handle) {
      current = current_device();
      hipMemsetD32Async(handle.get_native_mem<hip>(cells), 7, cells.size(), handle.get_native_queue<hip>());
    });
  });
  CHECK_EACH(buffer.get_host_access(), i, 7);
  CHECK(current == 1);
}

TEST_CASE("peer access reaches the driver from the right device") {
  const std::vector gpus = sycl::device().get_platform().get_devices();
  CHECK(gpus[1].ext_oneapi_can_access_peer(gpus[0], sycl::ext::oneapi::peer_access::atomics_supported));
  gpus[1].ext_oneapi_enable_peer_access(gpus[0]);
  gpus[1].ext_oneapi_disable_peer_access(gpus[0]);
}
