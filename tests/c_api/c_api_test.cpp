#include <candor/failure.h>
#include <syclinterface/dpctl_sycl_context_interface.h>
#include <syclinterface/dpctl_sycl_device_interface.h>
#include <syclinterface/dpctl_sycl_device_selector_interface.h>
#include <syclinterface/dpctl_sycl_event_interface.h>
#include <syclinterface/dpctl_sycl_extension_interface.h>
#include <syclinterface/dpctl_sycl_kernel_bundle_interface.h>
#include <syclinterface/dpctl_sycl_kernel_interface.h>
#include <syclinterface/dpctl_sycl_queue_interface.h>
#include <syclinterface/dpctl_sycl_usm_interface.h>
#include <syclinterface/dpctl_utils.h>

#include <doctest/doctest.h>

#include <cstdlib>
#include <string>
#include <thread>

namespace {

/// Of this thread, before all fail. Negative for no limit.
thread_local long allocations_left = -1;

constexpr const char* source = R"(#include <sycl/sycl.hpp>
namespace ext = sycl::ext::oneapi::experimental;
extern "C" SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::nd_range_kernel<1>))
void mix(int* cells, short factor, int bias, ext::work_group_memory<int[]> first, sycl::local_accessor<int> second) {
  const auto item = sycl::ext::oneapi::this_work_item::get_nd_item<1>();
  const size_t i = item.get_local_id(0);
  first[i] = item.get_global_id(0) * factor;
  second[i] = bias;
  sycl::group_barrier(item.get_group());
  cells[item.get_global_id(0)] = first[i ^ 1] + second[i ^ 1];
})";

std::string failure() {
  const std::string text = candor_last_failure() ? candor_last_failure()->text : "";
  candor_clear_failure();
  return text;
}

bool has(const std::string& text, const std::string& words) { return text.find(words) != std::string::npos; }

struct Setup {
  DPCTLSyclKernelBundleRef build(const char* text, const char* option, DPCTLKernelBuildLogRef log = nullptr) const {
    DPCTLBuildOptionListRef options = DPCTLBuildOptionList_Create();
    DPCTLBuildOptionList_Append(options, option);
    auto* made = DPCTLKernelBundle_CreateFromSYCLSource(context, device, text, nullptr, nullptr, options, log);
    DPCTLBuildOptionList_Delete(options);
    return made;
  }

  /// Whether it was submitted.
  bool launch(size_t global, size_t local) {
    short factor = 3;
    MDLocalAccessor second{1, DPCTL_INT32_T, 4};
    void* arguments[] = {cells, &factor, raw, first, &second};
    DPCTLSyclEventRef done =
        DPCTLQueue_SubmitNDRange(kernel, queue, arguments, types, 5, &global, &local, 1, nullptr, 0);
    if (!done) return false;
    allocations_left = -1;
    DPCTLEvent_Wait(done);
    DPCTLEvent_Delete(done);
    return true;
  }

  ~Setup() {
    DPCTLfree_with_queue(cells, queue);
    DPCTLRawKernelArg_Delete(raw);
    DPCTLWorkGroupMemory_Delete(first);
    DPCTLKernel_Delete(kernel);
    DPCTLKernelBundle_Delete(bundle);
    DPCTLContext_Delete(context);
    DPCTLQueue_Delete(queue);
    DPCTLDevice_Delete(device);
  }

  int bias = (candor_clear_failure(), 100);
  DPCTLSyclDeviceRef device = DPCTLDevice_Create();
  DPCTLSyclQueueRef queue = DPCTLQueue_CreateForDevice(device, nullptr, DPCTL_IN_ORDER);
  DPCTLSyclContextRef context = DPCTLQueue_GetContext(queue);
  DPCTLSyclKernelBundleRef bundle = build(source, "-fsycl-id-queries-range=int");
  DPCTLSyclKernelRef kernel = DPCTLKernelBundle_GetSyclKernel(bundle, "mix");
  DPCTLSyclWorkGroupMemoryRef first = DPCTLWorkGroupMemory_Create(4 * sizeof(int));
  DPCTLSyclRawKernelArgRef raw = DPCTLRawKernelArg_Create(&bias, sizeof bias);
  DPCTLSyclUSMRef cells = DPCTLmalloc_shared(8 * sizeof(int), queue);
  DPCTLKernelArgType types[5] = {DPCTL_VOID_PTR, DPCTL_INT16_T, DPCTL_RAW_KERNEL_ARG, DPCTL_WORK_GROUP_MEMORY,
                                 DPCTL_LOCAL_ACCESSOR};
};

} // namespace

void* operator new(size_t bytes) {
  if (allocations_left == 0) throw std::bad_alloc();
  if (allocations_left > 0) --allocations_left;
  return std::malloc(bytes);
}
void operator delete(void* address) noexcept { std::free(address); }
void operator delete(void* address, size_t) noexcept { std::free(address); }

TEST_CASE_FIXTURE(Setup, "a kernel from source takes each kind of argument") {
  REQUIRE(launch(8, 4));
  for (int i = 0; i < 8; ++i) CHECK(reinterpret_cast<int*>(cells)[i] == 3 * (i ^ 1) + 100);
  CHECK(DPCTLKernel_GetNumArgs(kernel) == 5);
  CHECK(failure().empty());
}

TEST_CASE_FIXTURE(Setup, "a failed submit keeps its reason until the thread's next one") {
  const size_t most = DPCTLDevice_GetMaxWorkGroupSize(device);
  CHECK_FALSE(launch(2 * most, 2 * most));
  const char* reason = DPCTLQueue_GetLastSubmitError();
  CHECK(std::string(candor_last_failure()->code) == "group-too-large");
  CHECK(std::string(candor_last_failure()->kernel) == "mix");
  CHECK(std::string(candor_last_failure()->function) == "DPCTLQueue_SubmitNDRange");
  CHECK_FALSE(has(candor_last_failure()->json, "c_api/"));
  DPCTLQueue_Wait(nullptr);
  CHECK(has(reason, std::to_string(2 * most)));
  std::thread([] { CHECK((!candor_last_failure() && !*DPCTLQueue_GetLastSubmitError())); }).join();

  CHECK_FALSE(launch(2'147'483'712, 4));
  CHECK(has(DPCTLQueue_GetLastSubmitError(), "-fsycl-id-queries-range"));
  types[1] = DPCTL_INT8_T;
  CHECK_FALSE(launch(8, 4));
  CHECK(has(DPCTLQueue_GetLastSubmitError(), "`short factor`"));
  types[1] = DPCTL_INT16_T;
  CHECK(launch(8, 4));
  CHECK(*DPCTLQueue_GetLastSubmitError() == '\0');
}

TEST_CASE_FIXTURE(Setup, "memory may run out at any point of a failing submit, and of its record") {
  std::string reason;
  long allowed = 0;
  for (; !has(reason, "[bad-group-size]"); ++allowed) {
    REQUIRE(allowed < 10000);
    allocations_left = allowed;
    const bool submitted = launch(8, 3);
    allocations_left = -1;
    REQUIRE_FALSE(submitted);
    reason = DPCTLQueue_GetLastSubmitError();
    REQUIRE((has(reason, "[out-of-memory]") || has(reason, "[bad-group-size]")));
  }
  CHECK(allowed > 10);
  CHECK(launch(8, 4));
}

TEST_CASE_FIXTURE(Setup, "null, wrong and deleted handles are refused") {
  CHECK(DPCTLDevice_GetName(nullptr) == nullptr);
  CHECK(has(failure(), "the DPCTLSyclDeviceRef is null"));
  CHECK_FALSE(DPCTLQueue_IsInOrder(reinterpret_cast<DPCTLSyclQueueRef>(device)));
  CHECK(has(failure(), "a DPCTLSyclDeviceRef is given for a DPCTLSyclQueueRef"));
  DPCTLSyclDeviceRef copy = DPCTLDevice_Copy(device);
  DPCTLDevice_Delete(copy);
  DPCTLDevice_Delete(nullptr);
  CHECK(failure().empty());
  DPCTLDevice_Delete(copy);
  CHECK(has(failure(), "has been deleted"));
}

TEST_CASE_FIXTURE(Setup, "other functions keep their reasons") {
  CHECK(DPCTLmalloc_device(size_t{1} << 60, queue) == nullptr);
  CHECK(has(failure(), "[out-of-memory]"));
  CHECK(DPCTLmalloc_device(0, queue) == nullptr);
  CHECK(failure().empty());
  CHECK(DPCTLFilterSelector_Create("cdua") == nullptr);
  CHECK(has(failure(), "`cdua`"));
  CHECK(DPCTLQueue_Memset(queue, cells, 0, 1000) == nullptr);
  CHECK(has(failure(), "[outside-allocation]"));
  DPCTLSyclQueueRef odd = DPCTLQueue_CreateForDevice(device, nullptr, -1);
  CHECK(DPCTLQueue_IsInOrder(odd));
  CHECK(has(failure(), "no queue properties"));
  DPCTLQueue_Delete(odd);
  DPCTLKernelBuildLogRef log = DPCTLKernelBuildLog_Create();
  CHECK(build("\nnonsense", "-O1", log) == nullptr);
  CHECK(has(DPCTLKernelBuildLog_Get(log), "source.cpp:2:1"));
  CHECK(has(failure(), "[bad-source]"));
  DPCTLKernelBuildLog_Delete(log);
}

TEST_CASE_FIXTURE(Setup, "a mask lists devices by backend and type") {
  const int mask = static_cast<int>(DPCTLDevice_GetBackend(device)) | DPCTLDevice_GetDeviceType(device);
  DPCTLDeviceVectorRef all = DPCTLDeviceMgr_GetDevices(mask);
  DPCTLSyclDeviceRef found = DPCTLDeviceVector_GetAt(all, 0);
  CHECK(DPCTLDevice_AreEq(found, device));
  CHECK(DPCTLDeviceVector_GetAt(all, 99) == nullptr);
  CHECK(DPCTLDeviceMgr_GetNumDevices(DPCTL_ALL_BACKENDS) == DPCTLDeviceVector_Size(all));
  CHECK(DPCTLDeviceMgr_GetPositionInDevices(device, DPCTL_CUSTOM) == -1);
  DPCTLDevice_Delete(found);
  DPCTLDeviceVector_Delete(all);
}
