// What Intel's driver for GPUs does differently from its OpenCL runtime for CPUs.
#include "adapter/models/models.hpp"

#include <span>

using enum sycl::usm::alloc;

namespace {

using Flag = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>;

/// Its queue can be held up by a kernel that runs until the test lets it end.
struct Gated : InOrder {
  /// The kernel then writes 7 to `cell`.
  void close_gate(int* cell) {
    *gate = 0;
    queue.single_task([cell, flag = gate] {
      while (Flag(*flag).load() == 0) {
      }
      *cell = 7;
    });
  }

  void open_gate_and_wait() {
    Flag(*gate).store(1);
    queue.wait();
  }

  int* gate = allocate<int>(host, 1);
  int* on_device = allocate<int>(device, 1);
};

} // namespace

TEST_SUITE("level_zero.data-center-max") {
  TEST_CASE("the architecture comes from the IP version") {
    namespace ext = sycl::ext::oneapi::experimental;
    CHECK(sycl::device().get_info<ext::info::device::architecture>() == ext::architecture::intel_gpu_pvc);
  }

  TEST_CASE_FIXTURE(InOrder, "a driver with in-order lists gets no barriers, whatever API it reports") {
    const Count barriers("zeCommandListAppendBarrier");
    for (int i = 0; i < 10; ++i) launch();
    CHECK(barriers() == 0);
  }

  TEST_CASE_FIXTURE(Gated, "a copy with ordinary memory does not wait for a kernel in the driver") {
    const Count blocked("blocked");
    int result = 0;
    close_gate(on_device);
    queue.copy(on_device, &result, 1);
    open_gate_and_wait();
    CHECK(blocked() == 0);
    CHECK(result == 7);
  }

  TEST_CASE_TEMPLATE("a fill leaves no pattern with the driver", Word, uint16_t, uint32_t, uint64_t, __uint128_t) {
    constexpr size_t count = 1000;
    InOrder fixture;
    const Count kept("patterns kept");
    Word* cells = fixture.allocate<Word>(shared, count + 2);
    const Word counting = static_cast<Word>(__uint128_t{0x100f0e0d0c0b0a09} << 64 | 0x0807060504030201);
    fixture.queue.fill(cells, Word{}, count + 2);
    fixture.queue.fill(cells + 1, counting, count).wait();
    CHECK_EACH(std::span(cells, count + 2), i, i - 1 < count ? counting : 0);
    CHECK(kept() == 0);
  }

  TEST_CASE_FIXTURE(InOrder, "a fill of memory that the device cannot reach is an error") {
    std::vector<int> cells(4);
    CHECK(failure_of([&] { queue.fill(cells.data(), 7, cells.size()); }).native.call ==
          "zeCommandListAppendMemoryFill");
  }

  TEST_CASE_FIXTURE(InOrder, "two queues that keep waiting for each other reuse their events") {
    sycl::queue other{sycl::property::queue::in_order()};
    char* cell = allocate<char>(device, 1);
    const Count pools("zeEventPoolCreate");
    sycl::event last;
    for (int i = 0; i < 600; ++i) {
      // The dependency has not been seen to finish, so its queue has to wait for it.
      sycl::event earlier = std::exchange(last, (i % 2 == 0 ? queue : other).memset(cell, 0, 1, last));
      earlier.wait();
    }
    last.wait();
    CHECK(pools() <= 1);
  }
}

TEST_SUITE("level_zero.arc-b") {
  TEST_CASE_FIXTURE(Gated, "an upload reads what an earlier download has brought") {
    int* result = allocate<int>(shared, 1);
    int ordinary = 0;
    close_gate(on_device);
    queue.copy(on_device, &ordinary, 1);
    queue.copy(&ordinary, result, 1);
    open_gate_and_wait();
    CHECK(*result == 7);
  }

  TEST_CASE_FIXTURE(Gated, "a small copy with host USM does not wait for a kernel in the driver") {
    int* result = allocate<int>(host, 1);
    int ordinary = 0;
    queue.copy(&ordinary, on_device, 1); // after which the driver forgets the list's barriers
    const Count blocked("blocked");
    close_gate(on_device);
    queue.copy(on_device, result, 1);
    open_gate_and_wait();
    CHECK(blocked() == 0);
    CHECK(*result == 7);
  }

  TEST_CASE("a clock whose tick is no whole number of nanoseconds keeps time") {
    constexpr uint64_t seconds = 30;
    sycl::queue queue{sycl::property::queue::enable_profiling()};
    setenv("STAND_IN_KERNEL_SECONDS", std::to_string(seconds).c_str(), 1);
    const sycl::event event = queue.single_task([] {});
    unsetenv("STAND_IN_KERNEL_SECONDS");
    const uint64_t nanoseconds = event.get_profiling_info<sycl::info::event_profiling::command_end>() -
                                 event.get_profiling_info<sycl::info::event_profiling::command_start>();
    CHECK((nanoseconds + 10) / 1'000'000'000 / seconds == 1);
  }
}

TEST_SUITE("opencl.arc-b") {
  TEST_CASE_FIXTURE(Gated, "an upload to a buffer reads what an earlier download has brought") {
    sycl::buffer<int> result(1);
    int ordinary = 0;
    close_gate(on_device);
    queue.copy(on_device, &ordinary, 1);
    queue.copy(&ordinary, sycl::accessor(result, sycl::write_only, sycl::no_init));
    open_gate_and_wait();
    CHECK(result.get_host_access()[0] == 7);
  }

  TEST_CASE_FIXTURE(Gated, "a copy from device memory to a buffer reads what a kernel has written") {
    sycl::buffer<int> result(1);
    close_gate(on_device);
    queue.copy(on_device, sycl::accessor(result, sycl::write_only, sycl::no_init));
    open_gate_and_wait();
    CHECK(result.get_host_access()[0] == 7);
  }
}
