// The device, its memory and its kernels.
#include "adapter/support.hpp"
#include "stand_ins/level_zero/engine.hpp"

#include <bit>
#include <cstring>
#include <dlfcn.h>
#include <utility>

using namespace stand_in;

Calls& stand_in::calls() {
  static auto* const state = new Calls;
  return *state;
}

const Engine& stand_in::engine() {
  static const Engine opened = [] {
    void* adapter = dlopen(text_from("STAND_IN_ENGINE").c_str(), RTLD_NOW);
    require(adapter, "STAND_IN_ENGINE names Candor's OpenCL adapter");
    Engine fresh{*reinterpret_cast<decltype(&candor_adapter_table)>(dlsym(adapter, "candor_adapter_table"))(), nullptr};
    uint32_t platforms = 0;
    check(fresh.table.start(&platforms));
    check(fresh.table.device_open(0, 0, &fresh.session));
    return fresh;
  }();
  return opened;
}

Allocations& stand_in::allocations() {
  static auto* const all = new Allocations;
  return *all;
}

struct _ze_module_handle_t {
  std::string spirv;
};

struct _ze_module_build_log_handle_t {
  std::string text;
};

namespace {

constexpr uint64_t memory_bytes = uint64_t{1} << 33;
constexpr Result error_argument_index = 0x78000015;
constexpr Result error_kernel_name = 0x78000011;

Result allocate(Kind kind, size_t bytes, size_t alignment, void** address) {
  require(bytes != 0 && std::has_single_bit(alignment), "an allocation has a size and an alignment");
  if (bytes > memory_bytes) return error_size;
  if (kind == Kind::host && watches_atomics())
    *address = allocate_watched(bytes);
  else
    check(engine().table.usm_allocate(engine().session, static_cast<candor_usm_kind>(kind), bytes, address));
  allocations()[*address] = {static_cast<char*>(*address), bytes, kind};
  return 0;
}

void describe(DeviceProperties* to) {
  const bool in_hertz = to->structure == device_properties_in_hertz;
  if (auto* ip = static_cast<IpVersion*>(const_cast<void*>(std::exchange(to->next, nullptr))))
    answer(ip, {.ip_version = 12 << 22 | 60 << 14 | 7});
  if (!in_hertz) check_type(to);
  *to = {.structure = to->structure,
         .type = device_type_gpu,
         .vendor_id = 0x8086,
         .device_id = 0xbd5,
         .max_mem_alloc_size = memory_bytes,
         .num_threads_per_eu = 8,
         .physical_eu_simd_width = 16,
         .num_eus_per_subslice = 8,
         .num_subslices_per_slice = 1,
         .num_slices = 1,
         .timer_resolution = in_hertz ? model().ticks_per_second : 1'000'000'000 / model().ticks_per_second,
         .timestamp_valid_bits = tick_bits,
         .name = "Stand-in GPU"};
}

template <class Item> void list_one(uint32_t* count, Item* items, const Item& only) {
  if (*count != 0) *items = only;
  *count = 1;
}

void give_text(const std::string& text, size_t* bytes, char* to) {
  if (to) text.copy(to, *bytes), to[std::min(*bytes - 1, text.size())] = 0;
  *bytes = text.size() + 1;
}

Result set_argument(_ze_kernel_handle_t& kernel, uint32_t index, size_t bytes, const void* value) {
  if (index >= kernel.parameters.size()) return error_argument_index;
  candor_parameter& parameter = kernel.parameters[index] = {CANDOR_PARAMETER_VALUE, bytes};
  if (bytes == sizeof(void*)) { // as no test passes a long, or 8 bytes of local memory
    parameter.kind = CANDOR_PARAMETER_MEMORY;
    if (value) std::memcpy(&parameter.memory.offset, value, bytes);
  } else if (value) {
    kernel.values[index].assign(static_cast<const char*>(value), bytes);
  } else {
    parameter.kind = CANDOR_PARAMETER_LOCAL;
  }
  if (!value && index == 1 && std::string_view(kernel.info.name) == "candor_kernel")
    parameter.kind = CANDOR_PARAMETER_LOCAL;
  return 0;
}

} // namespace

extern "C" Result zeModuleCreate(Context, Device, const ModuleDescription* description, Module* module, BuildLog* log) {
  check_type(description);
  const Result result = injected(__func__);
  if (log) *log = new _ze_module_build_log_handle_t{result == 0 ? "" : build_log()};
  if (result != 0) return result;
  *module =
      new _ze_module_handle_t{{reinterpret_cast<const char*>(description->input_module), description->input_size}};
  require((*module)->spirv.starts_with("\x03\x02\x23\x07") && (*module)->spirv[5] <= 2,
          "a module is SPIR-V 1.2 at most");
  return 0;
}

STAND_IN(zeInit, (uint32_t), );
STAND_IN(zeDriverGet, (uint32_t* count, Driver* drivers), list_one(count, drivers, reinterpret_cast<Driver>(0x10)));
STAND_IN(zeDriverGetApiVersion, (Driver, uint32_t* version), *version = 1 << 16 | model().api_minor);
STAND_IN(zeDriverGetProperties, (Driver, DriverProperties* to),
         answer(to, {.driver_version = 0x0103'0000 + model().build}));
STAND_IN(zeDeviceGet, (Driver, uint32_t* count, Device* devices),
         list_one(count, devices, reinterpret_cast<Device>(0x20)));
STAND_IN(zeDeviceGetProperties, (Device, DeviceProperties* to), describe(to));
STAND_IN(zeDeviceGetComputeProperties, (Device, ComputeProperties* to),
         answer(to, {.max_total_group_size = 1024,
                     .max_group_size_x = 1024,
                     .max_group_size_y = 1024,
                     .max_group_size_z = 1024,
                     .max_group_count_x = UINT32_MAX,
                     .max_group_count_y = UINT32_MAX,
                     .max_group_count_z = UINT32_MAX,
                     .max_shared_local_memory = 64 << 10,
                     .num_sub_group_sizes = 3,
                     .sub_group_sizes = {8, 16, 32}}));
STAND_IN(zeDeviceGetModuleProperties, (Device, ModuleProperties* to),
         answer(to, {.spirv_version_supported = 0x10002,
                     .flags = module_has_atomic64 | (number_from("STAND_IN_NO_FP64", 0) ? 0U : module_has_fp64),
                     .fp32flags = CANDOR_FP_DENORM | CANDOR_FP_INF_NAN | CANDOR_FP_ROUND_TO_NEAREST,
                     .fp64flags = number_from("STAND_IN_NO_FP64", 0) ? 0U : candor::adapter::ieee_754,
                     .max_arguments_size = 2048}));
STAND_IN(zeDeviceGetMemoryProperties, (Device, uint32_t* count, MemoryProperties* to),
         list_one(count, to, {.total_size = memory_bytes}));
STAND_IN(zeDeviceGetMemoryAccessProperties, (Device, AccessProperties* to),
         answer(to, {.host_alloc_capabilities = access_read_write | (model().has_host_atomics ? access_atomics : 0U),
                     .device_alloc_capabilities = access_read_write | access_atomics,
                     .shared_single_device_alloc_capabilities = number_from("STAND_IN_NO_SHARED", 0)
                                                                    ? 0U
                                                                    : access_read_write | access_atomics}));
STAND_IN(zeDeviceGetCacheProperties, (Device, uint32_t* count, CacheProperties* to),
         list_one(count, to, {.cache_size = 1 << 20}));
STAND_IN(zeDeviceGetCommandQueueGroupProperties, (Device, uint32_t* count, EngineProperties* to), {
  if (*count != 0) { // the first only copies
    answer(to, {.flags = 2, .max_memory_fill_pattern_size = 1});
    answer(to + 1, {.flags = engine_computes | 2, .max_memory_fill_pattern_size = 16});
  }
  *count = 2;
});
STAND_IN(
    zeDeviceGetGlobalTimestamps, (Device, uint64_t* host, uint64_t* device),
    *device = ticks_at(*host = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(),
                       seconds_ahead));
STAND_IN(zeContextCreate, (Driver, const ContextDescription* description, Context* context), check_type(description),
         *context = new_handle<Context>());

STAND_IN(zeMemAllocHost, (Context, const HostAllocation* host, size_t bytes, size_t alignment, void** address),
         check_type(host);
         return allocate(Kind::host, bytes, alignment, address));
STAND_IN(zeMemAllocDevice,
         (Context, const DeviceAllocation* device, size_t bytes, size_t alignment, Device, void** address),
         check_type(device);
         return allocate(Kind::device, bytes, alignment, address));
STAND_IN(zeMemAllocShared,
         (Context, const DeviceAllocation* device, const HostAllocation* host, size_t bytes, size_t alignment, Device,
          void** address),
         check_type(device), check_type(host);
         return allocate(Kind::shared, bytes, alignment, address));
STAND_IN(zeMemGetAddressRange, (Context, const void* address, void** start, size_t* bytes),
         *bytes = allocations().at(*start = const_cast<void*>(address)).bytes);
STAND_IN(zeMemGetAllocProperties, (Context, const void* address, AllocationProperties* to, Device*), {
  const std::optional<Allocation> found = find(allocations(), address);
  answer(to, {.type = found ? static_cast<uint32_t>(found->kind) + 1 : memory_is_unknown});
});
STAND_IN(zeMemFree, (Context, void* address), {
  const auto freed = allocations().extract(address);
  require(!freed.empty(), "only a live allocation is freed");
  if (freed.mapped().kind != Kind::host || !watches_atomics())
    check(engine().table.usm_free(engine().session, CANDOR_USM_DEVICE, address));
});

STAND_IN(zeModuleDestroy, (Module module), delete module);
STAND_IN(zeModuleBuildLogGetString, (BuildLog log, size_t* bytes, char* to), give_text(log->text, bytes, to));
STAND_IN(zeModuleBuildLogDestroy, (BuildLog log), delete log);
STAND_IN(zeKernelCreate, (Module module, const KernelDescription* description, Kernel* kernel), {
  check_type(description);
  _ze_kernel_handle_t made{};
  if (engine().table.kernel_load(engine().session, module->spirv.data(), module->spirv.size(), nullptr,
                                 description->kernel_name, &made.native, &made.info))
    return error_kernel_name;
  made.parameters.resize(made.info.parameter_count);
  made.values.resize(made.info.parameter_count);
  *kernel = new _ze_kernel_handle_t(made);
});
STAND_IN(zeKernelGetName, (Kernel kernel, size_t* bytes, char* to), give_text(kernel->info.name, bytes, to));
STAND_IN(zeKernelGetProperties, (Kernel kernel, KernelProperties* to),
         answer(to, {.num_kernel_args = static_cast<uint32_t>(kernel->parameters.size()),
                     .max_subgroup_size = 16,
                     .max_num_subgroups = 64}));
STAND_IN(zeKernelSetIndirectAccess, (Kernel kernel, uint32_t flags), kernel->reaches_all_usm = flags == 7);
STAND_IN(zeKernelSuggestGroupSize,
         (Kernel, uint32_t x, uint32_t, uint32_t, uint32_t* local_x, uint32_t* local_y, uint32_t* local_z),
         *local_x = std::min(x & -x, 64U), *local_y = *local_z = 1);
STAND_IN(zeKernelSetGroupSize, (Kernel kernel, uint32_t x, uint32_t y, uint32_t z),
         std::ranges::copy(std::initializer_list<uint32_t>{x, y, z}, kernel->local));
STAND_IN(zeKernelSetArgumentValue, (Kernel kernel, uint32_t index, size_t bytes, const void* value),
         return set_argument(*kernel, index, bytes, value));
STAND_IN(zeKernelDestroy, (Kernel kernel), delete kernel);
