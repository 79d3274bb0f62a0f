// Interoperability with CUDA. It runs on the stand-in and, with NVIDIA's library on LD_LIBRARY_PATH, on a GPU.
#include "adapter/cuda/api.hpp"
#include "support/testing.hpp"

using namespace candor::adapter::cuda;

#define DECLARE(name, suffix, ...) extern "C" Result name##suffix(__VA_ARGS__);
CANDOR_CUDA_FUNCTIONS(DECLARE)

namespace {

constexpr sycl::backend cuda = sycl::backend::ext_oneapi_cuda;

/// scale(int* cells, int factor)
constexpr const char* ptx = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .entry scale(.param .u64 cells, .param .u32 factor) {
  .reg .u32 i, width, thread, value, by;
  .reg .u64 cell;
  mov.u32 i, %ctaid.x;
  mov.u32 width, %ntid.x;
  mov.u32 thread, %tid.x;
  mad.lo.u32 i, i, width, thread;
  ld.param.u64 cell, [cells];
  ld.param.u32 by, [factor];
  mad.wide.u32 cell, i, 4, cell;
  ld.u32 value, [cell];
  mul.lo.u32 value, value, by;
  st.u32 [cell], value;
})";

struct LastGpu {
  LastGpu() { cuCtxSetCurrent(native); }

  bool is_real() const { return device.get_info<sycl::info::device::name>() != "Stand-in GPU"; }

  sycl::device device = sycl::device::get_devices(sycl::info::device_type::gpu).back();
  sycl::queue queue{sycl::context(device), device};
  sycl::context context = queue.get_context();
  Context native = sycl::get_native<cuda>(context);
};

} // namespace

TEST_CASE_FIXTURE(LastGpu, "objects make the round trip, and a stream finds its device") {
  CHECK(sycl::make_device<cuda>(sycl::get_native<cuda>(device)) == device);
  CHECK(sycl::make_context<cuda>(native).get_devices() == std::vector{device});
  CHECK(sycl::get_native<cuda>(queue) == sycl::get_native<cuda>(sycl::queue(queue)));

  Stream created = nullptr;
  cuStreamCreate(&created, 0);
  const sycl::context all = device.get_platform().khr_get_default_context();
  const sycl::queue made = sycl::make_queue<cuda>(created, all);
  CHECK((made.get_device() == device && made.is_in_order() && sycl::get_native<cuda>(made) == created));
  FAILURE("backend-mismatch", backend_mismatch, sycl::get_native<sycl::backend::hip>(made));
}

TEST_CASE_FIXTURE(LastGpu, "a native context that is wrapped again keeps its streams, unless it is a new one") {
  skip_unless(!is_real(), "only the stand-in can give a new context the handle of an old one");
  const auto stream_in_users_context = [&] {
    const sycl::context made =
        sycl::make_context<cuda>(reinterpret_cast<Context>(reinterpret_cast<uintptr_t>(native) + 0x1000));
    return sycl::get_native<cuda>(sycl::queue(made, device));
  };
  const Stream first = stream_in_users_context();
  CHECK(stream_in_users_context() == first);
  setenv("STAND_IN_CONTEXT_ID", "1", 1);
  CHECK(stream_in_users_context() != first);
}

TEST_CASE_FIXTURE(LastGpu, "waiting for a queue, or for an event, covers the user's work on the stream") {
  constexpr size_t count = 1 << 24;
  sycl::queue queues[] = {queue, sycl::make_queue<cuda>(nullptr, context)};
  for (sycl::queue& each : queues) {
    int* cells = sycl::malloc_host<int>(count, each);
    each.fill(cells, 1, count).wait();
    cuMemsetD32Async(reinterpret_cast<Address>(cells), 2, count, sycl::get_native<cuda>(each));
    each.wait();
    CHECK(cells[count - 1] == 2);

    Event done = nullptr;
    cuEventCreate(&done, 0);
    cuMemsetD32Async(reinterpret_cast<Address>(cells), 3, count, sycl::get_native<cuda>(each));
    cuEventRecord(done, sycl::get_native<cuda>(each));
    const sycl::event made = sycl::make_event<cuda>(done, context);
    made.wait();
    CHECK((cells[count - 1] == 3 && sycl::get_native<cuda>(made) == done));
    CHECK(cuEventSynchronize(sycl::get_native<cuda>(each.fill(cells, 4, count))) == success);
    CHECK(cells[count - 1] == 4);
    sycl::free(cells, each);
  }
}

TEST_CASE_FIXTURE(LastGpu, "a host task has the context current, and works on a buffer of the user's memory") {
  Address memory = 0;
  cuMemAlloc_v2(&memory, 1000 * sizeof(int));
  Context current = nullptr;
  {
    sycl::buffer<int> buffer = sycl::make_buffer<cuda, int>(memory, context);
    queue.submit([&](sycl::handler& group) {
      group.host_task([&, cells = buffer.get_access(group)](const sycl::interop_handle& handle) {
        cuCtxGetCurrent(&current);
        cuMemsetD32Async(handle.get_native_mem<cuda>(cells), 7, cells.size(), handle.get_native_queue<cuda>());
      });
    });
    buffer.get_host_access()[999] += 1;
  }
  std::vector<int> cells(1000);
  queue.memcpy(cells.data(), reinterpret_cast<void*>(memory), 1000 * sizeof(int)).wait();
  CHECK_EACH(cells, i, i == 999 ? 8 : 7);
  CHECK(current == native);
  CHECK(cuMemFree_v2(memory) == success);
}

TEST_CASE_FIXTURE(LastGpu, "a native kernel needs all of its arguments, and runs") {
  Module module = nullptr;
  Function function = nullptr;
  REQUIRE(cuModuleLoadDataEx(&module, ptx, 0, nullptr, nullptr) == success);
  cuModuleGetFunction(&function, module, "scale");
  const sycl::kernel scale = sycl::make_kernel<cuda>(function, context);
  Shared<int> cells(queue, 1001, 7);
  const auto launch = [&](int first, auto factor) {
    return failure_of([&] {
      queue
          .submit([&](sycl::handler& group) {
            group.set_arg(first, cells.data());
            group.set_arg(1, factor);
            group.parallel_for(1001, scale);
          })
          .wait();
    });
  };
  CHECK(launch(1, 6).message == "argument 0 of the kernel is not set");
  CHECK(launch(0, 6).code == "no failure");
  if (!is_real()) { // the stand-in has no cuFuncGetParamInfo, as drivers before CUDA 12.4
    CHECK(failure_of([&] { scale.get_info<sycl::info::kernel::num_args>(); }).code == "not-supported");
    skip("the stand-in runs no kernel");
  }
  CHECK_EACH(cells, i, 42);
  CHECK(scale.get_info<sycl::info::kernel::num_args>() == 2);
  CHECK(launch(0, 6.0).message == "argument 1 has 8 bytes, and the kernel takes 4");
}

TEST_CASE("peer access is enabled once, and disabled once") {
  const std::vector gpus = sycl::device().get_platform().get_devices();
  const bool can = gpus.front().ext_oneapi_can_access_peer(gpus.back());
  CHECK(can == (gpus.size() > 1));
  skip_unless(can, "there is one GPU");
  gpus.front().ext_oneapi_enable_peer_access(gpus.back());
  CHECK(mentions(FAILURE("invalid-argument", invalid, gpus[0].ext_oneapi_enable_peer_access(gpus.back())), "already"));
  gpus.front().ext_oneapi_disable_peer_access(gpus.back());
  FAILURE("invalid-argument", invalid, gpus.front().ext_oneapi_disable_peer_access(gpus.back()));
  using sycl::ext::intel::info::device::uuid;
  CHECK((gpus.front().get_info<uuid>() != gpus.back().get_info<uuid>()));
}
