// What AMD's HIP runtime and liboffload's plugin for AMD do differently from NVIDIA's driver.
#include "adapter/models/models.hpp"

#include <span>

using enum sycl::usm::alloc;

TEST_SUITE("hip.radeon-without-hmm") {
  TEST_CASE_FIXTURE(InOrder, "shared memory works without HMM, but for concurrent atomics") {
    int* cells = allocate<int>(shared, 4);
    queue.prefetch(cells, 4 * sizeof(int));
    queue.fill(cells, 7, 4).wait();
    CHECK_EACH(std::span(cells, 4), i, 7);
    CHECK_FALSE(queue.get_device().has(sycl::aspect::usm_atomic_shared_allocations));
  }
}

TEST_SUITE("hip.mi300") {
  TEST_CASE("the architecture comes from the processor's name") {
    namespace ext = sycl::ext::oneapi::experimental;
    CHECK(sycl::device().get_info<ext::info::device::architecture>() == ext::architecture::amd_gpu_gfx942);
  }

  TEST_CASE("a queue's priority reaches its stream") {
    const Count created("hipStreamCreateWithPriority");
    sycl::queue(sycl::ext::oneapi::property::queue::priority_low()).single_task([] {}).wait();
    CHECK(created() == 1);
  }

  TEST_CASE_FIXTURE(InOrder, "ordinary memory, which kernels can use, can be filled") {
    REQUIRE(queue.get_device().has(sycl::aspect::usm_system_allocations));
    std::vector<double> cells(101, 1);
    queue.memset(cells.data(), 0, 100 * sizeof(double));
    queue.fill(cells.data() + 1, 2.5, 99).wait();
    CHECK_EACH(cells, i, i == 0 ? 0 : i == 100 ? 1 : 2.5);
    CHECK(driver_function<int()>("hipGetLastError")() == 0);
  }

  TEST_CASE_FIXTURE(InOrder, "a prefetch does not wait for a kernel in the driver") {
    const Count blocked("blocked");
    const int* cells = allocate<int>(shared, 4);
    launch();
    queue.prefetch(cells, 4 * sizeof(int)).wait();
    CHECK(blocked() == 0);
  }

  TEST_CASE_FIXTURE(InOrder, "a copy within shared memory does not wait for a kernel in the driver") {
    const Count blocked("blocked");
    auto* cells = allocate<double>(shared, 8);
    launch();
    queue.fill(cells, 1.5, 4);
    launch();
    queue.copy(cells, cells + 4, 4).wait();
    CHECK(blocked() == 0);
    CHECK_EACH(std::span(cells, 8), i, 1.5);
  }

  TEST_CASE_FIXTURE(InOrder, "a fill of shared memory with one word goes straight to a busy stream") {
    auto* cells = allocate<double>(shared, 8);
    launch();
    const Count queries("hipStreamQuery");
    queue.fill(cells, 0.0, 8);
    CHECK(queries() == 0);
  }

  TEST_CASE_FIXTURE(InOrder, "an error that Candor has dealt with is not left for another library") {
    CHECK(sycl::malloc_device(size_t{1} << 40, queue) == nullptr);
    CHECK(driver_function<int()>("hipGetLastError")() == 0);
  }

  TEST_CASE("peer access that another library has enabled stays enabled") {
    const std::vector gpus = sycl::device().get_platform().get_devices();
    const auto is_enabled_after_candor = [&] {
      gpus[0].ext_oneapi_enable_peer_access(gpus[1]);
      gpus[0].ext_oneapi_disable_peer_access(gpus[1]);
      return driver_function<int(int)>("hipDeviceDisablePeerAccess")(1) == 0;
    };
    REQUIRE(driver_function<int(int, unsigned)>("hipDeviceEnablePeerAccess")(1, 0) == 0);
    CHECK(is_enabled_after_candor());
    CHECK_FALSE(is_enabled_after_candor());
    driver_function<int()>("hipGetLastError")();
  }
}

TEST_SUITE("offload.mi300") {
  TEST_CASE_FIXTURE(InOrder, "a command that a poll finds complete has run") {
    int* on_device = allocate<int>(device, 1);
    int* on_host = allocate<int>(host, 1);
    *on_host = 0;
    queue.fill(on_device, 7, 1).wait();
    const sycl::event copied = queue.copy(on_device, on_host, 1);
    launch(); // which gives the copy an event of the driver's
    using Status = sycl::info::event_command_status;
    while (copied.get_info<sycl::info::event::command_execution_status>() != Status::complete) {
    }
    CHECK(*on_host == 7);
  }

  TEST_CASE_FIXTURE(InOrder, "a fill may start and end at any byte") {
    char* text = allocate<char>(host, 32);
    for (size_t start = 0; start < 4; ++start)
      for (size_t bytes = 1; bytes <= 12; ++bytes) {
        std::fill_n(text, 32, '.');
        queue.memset(text + start, 'x', bytes).wait();
        CHECK_EACH(std::span(text, 32), i, i - start < bytes ? 'x' : '.');
      }
    auto* pairs = reinterpret_cast<std::array<char, 2>*>(text + 18);
    queue.fill(pairs, std::array{'a', 'b'}, 6).wait();
    CHECK(std::string_view(text + 17, 14) == ".abababababab.");
  }

  TEST_CASE_FIXTURE(InOrder, "a fill behind other work keeps its pattern") {
    char* text = allocate<char>(shared, 24);
    launch();
    for (int i = 0; i < 8; ++i) queue.memset(text + 3 * i, 'a' + i, 3);
    queue.wait();
    CHECK(std::string_view(text, 24) == "aaabbbcccdddeeefffggghhh");
  }

  TEST_CASE_FIXTURE(InOrder, "ordinary memory can be filled") {
    std::vector<int> cells(5);
    queue.fill(cells.data(), 7, cells.size()).wait();
    CHECK_EACH(cells, i, 7);
  }

  TEST_CASE_FIXTURE(InOrder, "a large copy within the device does not wait for a kernel in the driver") {
    constexpr size_t bytes = 1 << 20;
    const Count blocked("blocked");
    char* cells = allocate<char>(device, 2 * bytes);
    launch();
    queue.memcpy(cells + bytes, cells, bytes).wait();
    CHECK(blocked() == 0);
  }

  TEST_CASE_FIXTURE(InOrder, "a copy reaches the memory of another GPU") {
    const sycl::device other = queue.get_device().get_platform().get_devices().at(1);
    int* here = allocate<int>(device, 1);
    int* there = sycl::malloc_device<int>(1, other, queue.get_context());
    int result = 0;
    queue.fill(here, 7, 1);
    queue.copy(here, there, 1);
    queue.copy(there, &result, 1).wait();
    CHECK(result == 7);
    sycl::free(there, queue);
  }
}
