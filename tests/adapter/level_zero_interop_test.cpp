// Interoperability with Level Zero, through the vendor's header, on the stand-in.
#include "stand_ins/common.hpp"
#include "support/testing.hpp"

#include <level_zero/ze_api.h>
#include <sycl/ext/oneapi/backend/level_zero.hpp>

#include <sstream>

namespace {

constexpr sycl::backend level_zero = sycl::backend::ext_oneapi_level_zero;
using sycl::ext::oneapi::level_zero::ownership;

int calls_of(const char* name) { return stand_in::calls().calls[name]; }

struct Own {
  ze_context_handle_t new_context() const {
    const ze_context_desc_t description{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    ze_context_handle_t made = nullptr;
    zeContextCreate(sycl::get_native<level_zero>(device.get_platform()), &description, &made);
    return made;
  }

  sycl::device device;
  ze_device_handle_t id = sycl::get_native<level_zero>(device);
  ze_context_handle_t native = new_context();
  sycl::context context = sycl::make_context<level_zero>({native, {device}, ownership::keep});
  ze_command_queue_desc_t compute{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, nullptr, 1};
};

void check_runs_in_order(sycl::queue queue) {
  Shared<int> cells(queue, 64, 1);
  for (int round = 0; round < 300; ++round) {
    queue.parallel_for(64, [p = cells.data()](size_t i) { p[i] = (p[i] * 3 + 1) % 1000; });
    if (round % 2 == 0) queue.wait();
  }
  queue.wait();
  int expected = 1;
  for (int round = 0; round < 300; ++round) expected = (expected * 3 + 1) % 1000;
  CHECK_EACH(cells, i, expected);
}

} // namespace

TEST_CASE_FIXTURE(Own, "objects make the round trip") {
  CHECK(sycl::make_device<level_zero>(id) == device);
  CHECK(sycl::make_platform<level_zero>(sycl::get_native<level_zero>(device.get_platform())) == device.get_platform());
  CHECK(sycl::get_native<level_zero>(context) == native);
  sycl::queue queue(context, device);
  CHECK(std::get<ze_command_list_handle_t>(sycl::get_native<level_zero>(queue)) != nullptr);

  Shared<int> cell(queue, 1);
  const sycl::event filled = queue.fill(cell.data(), 5, 1);
  sycl::make_event<level_zero>({sycl::get_native<level_zero>(filled), ownership::keep}, context).wait();
  CHECK(cell[0] == 5);
}

TEST_CASE_FIXTURE(Own,
                  "a queue runs on the user's immediate list or command queue, and destroys only what it was given") {
  ze_command_list_handle_t list = nullptr;
  zeCommandListCreateImmediate(native, id, &compute, &list);
  const int destroyed = calls_of("zeCommandListDestroy");
  check_runs_in_order(
      sycl::make_queue<level_zero>({list, device, ownership::keep, {sycl::property::queue::in_order()}}, context));
  CHECK(calls_of("zeCommandListDestroy") == destroyed);

  ze_command_queue_handle_t batches = nullptr;
  zeCommandQueueCreate(native, id, &compute, &batches);
  {
    const sycl::queue made = sycl::make_queue<level_zero>({batches, device}, context);
    CHECK(std::get<ze_command_queue_handle_t>(sycl::get_native<level_zero>(made)) == batches);
    check_runs_in_order(made);
  }
  CHECK(calls_of("zeCommandQueueDestroy") == 1);
}

TEST_CASE_FIXTURE(Own, "a native kernel runs on a buffer of native memory, which a host task reaches too") {
  const std::string spirv = (std::ostringstream() << std::ifstream("scale.spv").rdbuf()).str();
  const ze_module_desc_t code{ZE_STRUCTURE_TYPE_MODULE_DESC, nullptr, ZE_MODULE_FORMAT_IL_SPIRV, spirv.size(),
                              reinterpret_cast<const uint8_t*>(spirv.data())};
  const ze_kernel_desc_t entry{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, "scale"};
  const ze_device_mem_alloc_desc_t plain{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  ze_module_handle_t module = nullptr;
  ze_kernel_handle_t function = nullptr;
  void* memory = nullptr;
  zeModuleCreate(native, id, &code, &module, nullptr);
  REQUIRE(zeKernelCreate(module, &entry, &function) == ZE_RESULT_SUCCESS);
  zeMemAllocDevice(native, &plain, 96 * sizeof(int), 64, id, &memory);
  const int freed = calls_of("zeMemFree");
  {
    const auto bundle = sycl::make_kernel_bundle<level_zero, sycl::bundle_state::executable>({module}, context);
    const sycl::kernel scale = sycl::make_kernel<level_zero>({bundle, function}, context);
    CHECK((scale.get_info<sycl::info::kernel::num_args>() == 2 && sycl::get_native<level_zero>(scale) == function));
    CHECK(sycl::get_native<level_zero>(scale.get_kernel_bundle()) == std::vector{module});

    sycl::queue queue(context, device);
    sycl::buffer<int> buffer = sycl::make_buffer<level_zero, int>({memory}, context);
    void* reached = nullptr;
    queue.fill(sycl::accessor(buffer), 7);
    queue.submit([&](sycl::handler& group) {
      group.set_args(sycl::accessor(buffer, group), 6);
      group.parallel_for(96, scale);
    });
    queue.submit([&](sycl::handler& group) {
      group.host_task([&, cells = buffer.get_access(group)](sycl::interop_handle handle) {
        reached = handle.get_native_mem<level_zero>(cells);
      });
    });
    CHECK_EACH(buffer.get_host_access(), i, 42);
    CHECK((reached == memory && buffer.size() == 96));
    queue.wait();
  }
  CHECK((calls_of("zeKernelDestroy") == 1 && calls_of("zeModuleDestroy") == 1 && calls_of("zeMemFree") == freed + 1));
}
