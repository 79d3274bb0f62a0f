// The runtime and the CUDA adapter against a stand-in driver: which calls they make, and what becomes of its errors.
#include "stand_ins/cuda.hpp"
#include "support/testing.hpp"

#include <atomic>
#include <future>

namespace {

std::atomic<size_t> allocations = 0;

struct Nothing {
  template <class... Args> void operator()(Args...) const {}
};

struct Gpu {
  sycl::queue queue{sycl::gpu_selector_v, sycl::property::queue::in_order()};
  stand_in::Cuda& driver = stand_in::cuda();
};

std::string first_line(const candor::Diagnostic& failure) {
  return failure.text().substr(0, failure.text().find('\n'));
}

} // namespace

void* operator new(size_t bytes) {
  ++allocations;
  return std::malloc(bytes);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }

TEST_CASE_FIXTURE(Gpu, "a device is opened only when it is used") {
  CHECK(queue.get_device().get_info<sycl::info::device::name>() == "Stand-in GPU");
  CHECK(driver.calls["cuDevicePrimaryCtxRetain"] == 0);
  queue.single_task(Nothing()).wait();
  CHECK(driver.calls["cuDevicePrimaryCtxRetain"] == 1);
  CHECK(driver.opted_in_shared_bytes == 232448);
}

TEST_CASE_FIXTURE(Gpu, "unused bytes follow the local accessors, as far as the device has room") {
  const auto shared_bytes_for = [&](size_t bytes) {
    queue.submit([&](sycl::handler& group) {
      const sycl::local_accessor<char> tile(bytes, group);
      group.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> item) { tile[item.get_local_id()] = 1; });
    });
    queue.wait();
    return driver.shared_bytes;
  };
  CHECK(shared_bytes_for(4096) == 4096 + 512);
  CHECK(shared_bytes_for(232448 - 16) == 232448);
}

TEST_CASE_FIXTURE(Gpu, "an in-order launch is one launch of the driver's, and an event only if the user keeps it") {
  queue.single_task(Nothing()).wait();
  driver.calls.clear();
  for (int i = 0; i < 100; ++i) queue.single_task(Nothing());
  CHECK(driver.calls == std::map<std::string, int>{{"cuCtxGetCurrent", 100}, {"cuLaunchKernel", 100}});

  const sycl::event kept = queue.single_task(Nothing());
  queue.single_task(Nothing());
  kept.wait();
  CHECK(driver.calls["cuEventSynchronize"] == 1);
  CHECK(driver.calls["cuStreamSynchronize"] == 0);
}

TEST_CASE_FIXTURE(Gpu, "a graph is one call of the driver, apart from the nodes that need the host") {
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  for (int i = 0; i < 100; ++i) queue.single_task(Nothing());
  const auto whole = graph.finalize();
  queue.submit([](sycl::handler& group) { group.host_task([] {}); });
  queue.single_task(Nothing());
  queue.single_task(Nothing());
  graph.end_recording();
  const auto divided = graph.finalize();

  queue.ext_oneapi_graph(whole).wait();
  driver.calls.clear();
  queue.ext_oneapi_graph(whole);
  CHECK(driver.calls == std::map<std::string, int>{{"cuCtxGetCurrent", 1}, {"cuGraphLaunch", 1}});
  queue.ext_oneapi_graph(divided).wait();
  CHECK(driver.calls["cuGraphLaunch"] == 3);
  CHECK(driver.calls["cuLaunchKernel"] == 0);

  driver.failures["cuGraphInstantiateWithFlags"] = 2;
  const auto refused = graph.finalize();
  driver.calls.clear();
  queue.ext_oneapi_graph(refused).wait();
  CHECK(driver.calls["cuLaunchKernel"] == 100);
}

TEST_CASE("an in-order launch on the CPU allocates nothing") {
  sycl::queue queue(sycl::cpu_selector_v, sycl::property::queue::in_order());
  const auto launch = [&] {
    for (int i = 0; i < 1000; ++i) queue.parallel_for(64, Nothing()).wait();
  };
  launch();
  const size_t before = allocations;
  launch();
  CHECK(allocations == before);
}

TEST_CASE_FIXTURE(Gpu, "limits are checked before the driver is asked, in SYCL's numbering") {
  driver.calls.clear();
  const auto groups =
      FAILURE("too-many-groups", nd_range, queue.parallel_for(sycl::nd_range<3>({1, 65536, 1}, {1, 1, 1}), Nothing()));
  CHECK(first_line(groups) ==
        "cuda backend: Number of work-groups exceed limit for dimension 1 : 65536 > 65535 [too-many-groups]");
  CHECK(mentions(groups, "{65535, 65535, 2147483647} groups"));
  CHECK(FAILURE("too-many-groups", nd_range, queue.parallel_for(sycl::nd_range<2>({70000, 1}, {1, 1}), Nothing()))
            .fact("dimension") == "0");
  const auto deep =
      FAILURE("group-too-large", nd_range, queue.parallel_for(sycl::nd_range<3>({128, 1, 1}, {128, 1, 1}), Nothing()));
  CHECK(deep.message == "the local range is too large in dimension 0: 128 > 64");
  const std::array<char, 40000> large{};
  FAILURE("bad-capture", kernel_argument, queue.single_task([large] { static_cast<void>(large); }));
  CHECK(driver.calls.empty());

  queue.parallel_for(sycl::nd_range<3>({6, 20, 70000}, {2, 4, 1}), Nothing());
  CHECK(driver.grid == std::array{70000U, 5U, 3U});
  CHECK(driver.block == std::array{1U, 4U, 2U});
}

TEST_CASE_FIXTURE(Gpu, "a kernel's registers limit its groups") {
  driver.max_threads = 512;
  const auto failure =
      FAILURE("group-too-large", nd_range, queue.parallel_for(sycl::nd_range<1>(1024, 1024), [](auto) {}));
  driver.max_threads = 1024;
  CHECK(failure.message == "the work-group has too many work-items for this kernel: 1024 > 512");
  CHECK(failure.fact("registers") == "128");
}

TEST_CASE_FIXTURE(Gpu, "a driver's error is thrown from the call, with its number and name") {
  sycl::buffer<int> buffer(16);
  driver.failures["cuMemAlloc_v2"] = 2;
  const auto memory = FAILURE("out-of-memory", memory_allocation, queue.fill(sycl::accessor(buffer), 1));
  CHECK(first_line(memory) == "cuda backend failed with error: 2 (CUDA_ERROR_OUT_OF_MEMORY) [out-of-memory]");
  CHECK(memory.native.call == "cuMemAlloc");

  driver.failures["cuLaunchKernel"] = 999;
  CHECK(FAILURE("backend-error", runtime, queue.single_task(Nothing())).kernel == "Nothing");

  driver.failures["cuModuleLoadDataEx"] = 218;
  CHECK(mentions(FAILURE("build-failed", build, queue.single_task([] {})), "the end of the log"));

  driver.failures["cuMemsetD32Async"] = 1;
  FAILURE("backend-error", runtime, queue.fill(sycl::accessor(buffer), 1));
  queue.fill(sycl::accessor(buffer), 2);
  CHECK(buffer.get_host_access()[15] == 2);
}

TEST_CASE_FIXTURE(Gpu, "a fault names the kernels that were in flight") {
  queue.single_task<class Earlier>([] {}).wait();
  queue.single_task<class First>([] {});
  queue.single_task<class Second>([] {});
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.add([](sycl::handler& group) { group.single_task(Nothing()); });
  graph.add([](sycl::handler& group) { group.single_task(Nothing()); });
  queue.ext_oneapi_graph(graph.finalize());
  driver.failures["cuStreamSynchronize"] = 700;
  const auto first = FAILURE("device-fault", runtime, queue.wait());
  CHECK(first_line(first) == "cuda backend failed with error: 700 (CUDA_ERROR_ILLEGAL_ADDRESS) [device-fault]");
  CHECK((mentions(first, "First, submitted at") && mentions(first, "Second, submitted at")));
  CHECK(mentions(first, "(node 1 of a graph)"));
  CHECK(!mentions(first, "Earlier"));

  driver.failures["cuStreamSynchronize"] = 700; // the context is lost for good, so the next kernel is not to blame
  const auto again = FAILURE("device-fault", runtime, queue.single_task<class Innocent>([] {}).wait());
  CHECK(again.causes.at(0).notes.back().value == first.notes.back().value);
  CHECK(!mentions(again, "Innocent"));
}

TEST_CASE_FIXTURE(Gpu, "an error that comes after submit has returned goes to the async handler") {
  std::vector<std::string> names;
  sycl::queue handled(queue.get_device(), [&](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors)
      names.push_back(failure_of([&] { std::rethrow_exception(error); }).native.name);
  });
  std::promise<void> go;
  const sycl::event gate =
      handled.submit([&](sycl::handler& group) { group.host_task([open = go.get_future()] { open.wait(); }); });
  const sycl::event held = handled.single_task(gate, Nothing());
  driver.failures["cuLaunchKernel"] = 999;
  go.set_value();
  held.wait_and_throw();

  handled.single_task(Nothing());
  driver.failures["cuStreamSynchronize"] = 700;
  handled.wait_and_throw();
  CHECK(names == std::vector<std::string>{"CUDA_ERROR_UNKNOWN", "CUDA_ERROR_ILLEGAL_ADDRESS"});
}

TEST_CASE_FIXTURE(Gpu, "a buffer moves between backends, and a context does not") {
  sycl::queue cpu(sycl::cpu_selector_v);
  sycl::buffer<int> buffer(64);
  queue.fill(sycl::accessor(buffer), 5);
  cpu.submit([&](sycl::handler& group) {
    group.parallel_for(64, [cells = buffer.get_access(group)](size_t i) { cells[i] += 1; });
  });
  std::vector<int> result(64);
  queue.copy(sycl::accessor(buffer, sycl::read_only), result.data()).wait();
  CHECK_EACH(result, i, 6);
  FAILURE("device-not-in-context", invalid, sycl::queue(cpu.get_context(), queue.get_device()));
}

TEST_CASE_FIXTURE(Gpu, "a queue's priority reaches its stream, and no other queue reuses that stream") {
  const auto use = [](const sycl::property_list& properties) {
    sycl::queue(sycl::gpu_selector_v, properties).single_task(Nothing()).wait();
  };
  use(sycl::ext::oneapi::property::queue::priority_high());
  CHECK(driver.priority == -5);
  use(sycl::ext::oneapi::property::queue::priority_low());
  CHECK(driver.priority == 0);
  CHECK(driver.calls["cuStreamCreateWithPriority"] == 2);
}

TEST_CASE_FIXTURE(Gpu, "the host waits neither before a native command nor after it") {
  sycl::queue other(sycl::gpu_selector_v);
  const sycl::event earlier = other.single_task(Nothing());
  driver.calls.clear();
  std::promise<int> awaited;
  queue.submit([&](sycl::handler& group) {
    group.depends_on(earlier);
    group.ext_codeplay_enqueue_native_command([&](sycl::interop_handle&) {
      const std::lock_guard lock(driver.mutex);
      awaited.set_value(driver.calls["cuStreamWaitEvent"]);
    });
  });
  CHECK(awaited.get_future().get() == 1);
  queue.single_task(Nothing()).wait();
  CHECK(driver.calls["cuStreamSynchronize"] + driver.calls["cuEventSynchronize"] == 1);
}

TEST_CASE_FIXTURE(Gpu, "the extensions' queries give the driver's numbers") {
  namespace ext = sycl::ext::oneapi::experimental;
  const sycl::device device = queue.get_device();
  CHECK(device.get_info<ext::info::device::architecture>() == ext::architecture::nvidia_gpu_sm_90);
  CHECK(device.get_info<sycl::ext::intel::info::device::memory_clock_rate>() == 2619);
  CHECK(device.get_info<sycl::ext::intel::info::device::memory_bus_width>() == 5120);
}
