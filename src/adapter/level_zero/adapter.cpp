// The Level Zero backend: contexts and kernels. Candor's own context on a driver serves all of its devices.
#include "adapter/level_zero/session.hpp"

#include <algorithm>
#include <map>

namespace candor::adapter::level_zero {
namespace {

template <class Object>
std::string text_of(const VendorFunction<error_for, Result, Object, size_t*, char*>& query, Object object) {
  size_t bytes = 0;
  query(object, &bytes, nullptr);
  std::vector<char> text(bytes + 1);
  query(object, &bytes, text.data());
  return text.data();
}

void set_parameter(Kernel kernel, uint32_t index, const candor_parameter& parameter) {
  const uintptr_t address = address_of(parameter.memory);
  if (parameter.kind == CANDOR_PARAMETER_MEMORY)
    return zeKernelSetArgumentValue(kernel, index, sizeof address, address ? &address : nullptr);
  if (parameter.kind != CANDOR_PARAMETER_UNSET)
    zeKernelSetArgumentValue(kernel, index, parameter.bytes, parameter.value);
}

} // namespace

Module build(candor_session session, const void* binary, uint64_t bytes, const char* options) {
  const ModuleDescription description{.format = module_is_spirv,
                                      .input_size = bytes,
                                      .input_module = static_cast<const uint8_t*>(binary),
                                      .build_flags = options};
  Module module = nullptr;
  BuildLog log = nullptr;
  const Result result = zeModuleCreate.unchecked(session->context, session->device, &description, &module, &log);
  const std::string text = log && result != 0 ? text_of(zeModuleBuildLogGetString, log) : "";
  if (log) zeModuleBuildLogDestroy(log);
  if (result != 0) throw build_error(error_for(result, zeModuleCreate.name), text.c_str());
  return module;
}

void launch(candor_stream stream, const candor_launch* launch) {
  auto* kernel = reinterpret_cast<Kernel>(launch->kernel);
  uint32_t groups[3];
  uint32_t local[3];
  std::ranges::copy(launch->groups, groups);
  std::ranges::copy(launch->local, local);

  const std::lock_guard lock(mutex_of(launch->kernel));
  if (local[0] == 0) {
    zeKernelSuggestGroupSize(kernel, groups[0], groups[1], groups[2], &local[0], &local[1], &local[2]);
    for (int axis = 0; axis < 3; ++axis) groups[axis] /= local[axis];
  }
  zeKernelSetGroupSize(kernel, local[0], local[1], local[2]);
  set_parameters(*launch, std::bind_front(set_parameter, kernel));
  const GroupCount count{groups[0], groups[1], groups[2]};
  append(stream, [&](List list) { zeCommandListAppendLaunchKernel(list, kernel, &count, nullptr, 0, nullptr); });
}

namespace {

void session_adopt(uint32_t platform, uint32_t index, candor_native context, candor_session* session) {
  Device device = device_at(platform, index);
  const std::vector<EngineProperties> engines =
      get_list<EngineProperties>(zeDeviceGetCommandQueueGroupProperties, device);
  const auto engine =
      std::ranges::find_if(engines, [](const EngineProperties& each) { return each.flags & engine_computes; });
  if (engine == engines.end()) throw Error{CANDOR_ERROR_UNSUPPORTED, "the device has no engine that runs kernels"};
  *session =
      new candor_session_t{device, reinterpret_cast<Context>(context), static_cast<uint32_t>(engine - engines.begin()),
                           has_in_order_lists(driver_at(platform), device), clock_of(driver_at(platform), device)};
}

void device_open(uint32_t platform, uint32_t index, candor_session* session) {
  static std::mutex mutex;
  static auto* const contexts = new std::map<uint32_t, Context>;
  const std::lock_guard lock(mutex);
  const ContextDescription description;
  Context& context = (*contexts)[platform];
  if (!context) zeContextCreate(driver_at(platform), &description, &context);
  session_adopt(platform, index, as_native(context), session);
}

void free_memory(candor_session, uint64_t*) {
  throw Error{CANDOR_ERROR_UNSUPPORTED, "Level Zero's core API does not tell how much memory is free"};
}

void kernel_adopt(candor_session, candor_kernel adopted, candor_kernel_info* info) {
  auto* kernel = reinterpret_cast<Kernel>(adopted);
  // A closure, or the memory that it points to, may hold any USM pointer.
  zeKernelSetIndirectAccess(kernel, kernel_reaches_host | kernel_reaches_device | kernel_reaches_shared);
  const KernelProperties known = get(zeKernelGetProperties, kernel);
  const uint32_t most = known.max_subgroup_size * known.max_num_subgroups;
  *info = {.max_group_size = most != 0 ? most : UINT32_MAX,
           .private_bytes = known.private_mem_size,
           .parameter_count = static_cast<int32_t>(known.num_kernel_args),
           .required_local = {known.required_group_size_x, known.required_group_size_y, known.required_group_size_z},
           .name = intern(text_of(zeKernelGetName, kernel))};
}

void kernel_load(candor_session session, const void* binary, uint64_t bytes, const char*, const char* entry,
                 candor_kernel* kernel, candor_kernel_info* info) {
  const bool can_round =
      get(zeDeviceGetModuleProperties, session->device).fp32flags & CANDOR_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  Module module = build(session, binary, bytes, can_round ? "-ze-fp32-correctly-rounded-divide-sqrt" : "");
  const KernelDescription description{.kernel_name = entry};
  zeKernelCreate(module, &description, reinterpret_cast<Kernel*>(kernel));
  kernel_adopt(session, *kernel, info);
  info->program = as_native(module);
}

void program_from_source(candor_session session, candor_language, const void* source, uint64_t bytes,
                         const char* options, candor_native* program, const char** log) {
  *program = as_native(build(session, source, bytes, options));
  *log = "";
}

void kernel_named(candor_native program, const char* name, candor_native* kernel) {
  const KernelDescription description{.kernel_name = name};
  Kernel made = nullptr;
  const Result result = zeKernelCreate.unchecked(reinterpret_cast<Module>(program), &description, &made);
  if (result != 0 && result != invalid_kernel_name) throw error_for(result, zeKernelCreate.name);
  *kernel = result == 0 ? as_native(made) : 0;
}

void release(candor_session session, candor_object kind, candor_native native) {
  switch (kind) {
  case CANDOR_OBJECT_STREAM: return zeCommandListDestroy(reinterpret_cast<List>(native));
  case CANDOR_OBJECT_BATCH_QUEUE: return zeCommandQueueDestroy(reinterpret_cast<Queue>(native));
  case CANDOR_OBJECT_EVENT: return zeEventDestroy(reinterpret_cast<Event>(native));
  case CANDOR_OBJECT_MEMORY: return buffer_free(session, reinterpret_cast<candor_memory>(native));
  case CANDOR_OBJECT_KERNEL: return zeKernelDestroy(reinterpret_cast<Kernel>(native));
  case CANDOR_OBJECT_PROGRAM: return zeModuleDestroy(reinterpret_cast<Module>(native));
  case CANDOR_OBJECT_CONTEXT: return; // Its sessions live as long as the process.
  }
}

void native_of(candor_object kind, void* object, candor_native* native) {
  if (kind == CANDOR_OBJECT_CONTEXT) *native = as_native(static_cast<candor_session>(object)->context);
  if (kind == CANDOR_OBJECT_STREAM) *native = as_native(static_cast<candor_stream>(object)->list);
  if (kind == CANDOR_OBJECT_EVENT) *native = as_native(static_cast<candor_event>(object)->native);
}

void memory_info(candor_session session, candor_memory memory, void** address, uint64_t* bytes) {
  void* start = nullptr;
  zeMemGetAddressRange(session->context, memory, &start, bytes);
  *bytes -= as_native(memory) - as_native(start);
  *address = memory;
}

constexpr candor_interop interop{.release = entry<release>,
                                 .native_of = entry<native_of>,
                                 .native_memory = entry<memory_as_address>,
                                 .session_adopt = entry<session_adopt>,
                                 .stream_adopt = entry<stream_adopt>,
                                 .await_native = entry<await_native>,
                                 .memory_info = entry<memory_info>,
                                 .kernel_adopt = entry<kernel_adopt>,
                                 .program_from_source = entry<program_from_source>,
                                 .kernel_named = entry<kernel_named>,
                                 .keeps_parameters = true};

} // namespace
} // namespace candor::adapter::level_zero

CANDOR_DEFINE_ADAPTER(level_zero, &interop)
