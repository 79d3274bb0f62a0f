#include "adapter/cuda/vendor.hpp"

#include "adapter/cuda/linker.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace candor::adapter::cuda {
namespace {

/// After one of these errors, the context takes no more work.
bool ends_context(Result result) {
  constexpr std::array others{
      error_ecc,    error_nvlink,        error_contained,      error_illegal_address, error_launch_timeout,
      error_assert, error_tensor_memory, error_mps_terminated, error_external_device};
  return (result >= error_hardware_stack && result <= error_launch_failed) || std::ranges::count(others, result) != 0;
}

candor_error_kind kind_of(Result result) {
  if (result == error_out_of_memory) return CANDOR_ERROR_OUT_OF_MEMORY;
  return ends_context(result) ? CANDOR_ERROR_DEVICE_FAULT : CANDOR_ERROR_OTHER;
}

const char* own_name_of(Result result) {
#define CANDOR_NAME(ours, theirs, value) {value, #theirs},
  constexpr std::pair<int, std::string_view> constants[] = {CANDOR_CUDA_CONSTANTS(CANDOR_NAME)};
#undef CANDOR_NAME
  for (const auto& [value, name] : constants)
    if (value == result && name.starts_with("CUDA_ERROR_")) return intern(std::string(name));
  return unnamed_error;
}

Address address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

/// Quotes the line of the PTX that the assembler's log names first, if it names one.
std::string refused_line(const std::string& ptx, const std::string& log) {
  constexpr std::string_view label = ", line ";
  const size_t at = log.find(label);
  long number = at == std::string::npos ? 0 : std::strtol(&log[at + label.size()], nullptr, 10);
  std::istringstream lines(ptx);
  for (std::string line; number > 0 && std::getline(lines, line);)
    if (--number == 0) return "\nthat line is: " + line;
  return "";
}

Module compile(const std::string& ptx) {
  std::string log(1 << 20, '\0');
  std::array options{jit_error_log, jit_error_log_size};
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  Module module = nullptr;
  const Result result =
      cuModuleLoadDataEx.unchecked(&module, ptx.c_str(), options.size(), options.data(), values.data());
  if (result == success) return module;
  log.resize(std::min(log.find('\0'), log.size()));
  // The loader gives up on some kernels while it saves registers. The linker does not try to save them.
  if (log.find("Register allocation failed") != std::string::npos)
    if (const std::string code = link(ptx).machine_code; !code.empty()) return compile(code);
  throw build_error(error_for(result, cuModuleLoadDataEx.name), (log + refused_line(ptx, log)).c_str());
}

/// Returns the size of a kernel's parameter. It is 0 past the last parameter, or if the driver cannot tell.
size_t parameter_bytes(Function function, size_t index) {
  size_t offset = 0;
  size_t bytes = 0;
  if (cuFuncGetParamInfo.unchecked) cuFuncGetParamInfo.unchecked(function, index, &offset, &bytes);
  return bytes;
}

void launch_kernel(Stream stream, const candor_launch& launch, void** values, void** extra = nullptr) {
  cuLaunchKernel(reinterpret_cast<Function>(launch.kernel), launch.groups[0], launch.groups[1], launch.groups[2],
                 launch.local[0], launch.local[1], launch.local[2], launch.local_bytes, stream, values, extra);
}

} // namespace

Error error_for(Result result, const char* call) {
  const char* name = nullptr;
  const char* description = nullptr;
  cuGetErrorName.unchecked(result, &name);
  cuGetErrorString.unchecked(result, &description);
  // The toolkit's stub fails even these two calls, and so does a driver that has shut down.
  if (!name) name = own_name_of(result);
  return {kind_of(result), description ? description : "", result, name, call};
}

void load_driver() {
  const VendorLibrary library{"libcuda.so.1"};
#define CANDOR_REQUIRE(name, suffix, ...) library.require(#name #suffix, name);
#define CANDOR_LOOK_FOR(name, suffix, ...) library.load_if_present(#name #suffix, name);
  CANDOR_CUDA_FUNCTIONS(CANDOR_REQUIRE)
  CANDOR_CUDA_NEWER_FUNCTIONS(CANDOR_LOOK_FOR)
}

/// Returns the device's primary context. The CUDA runtime uses it too, so SYCL and CUDA libraries can share memory.
Scope primary_scope(uint32_t ordinal) {
  Scope scope{};
  cuDeviceGet(&scope.device, static_cast<int>(ordinal));
  cuDevicePrimaryCtxRetain(&scope.context, scope.device);
  return scope;
}

bool context_holds(Context context, uint32_t ordinal) {
  const ActiveScope scope({0, context});
  Device held = 0;
  Device wanted = 0;
  cuCtxGetDevice(&held);
  cuDeviceGet(&wanted, static_cast<int>(ordinal));
  return held == wanted;
}

uint64_t id_of(Context context) {
  unsigned long long id = 0;
  return cuCtxGetId.unchecked && cuCtxGetId.unchecked(context, &id) == success ? id + 1 : 0;
}

void activate(const Scope& scope) { cuCtxSetCurrent(scope.context); }

void set_peer_access(const Scope& peer, bool enabled) {
  enabled ? cuCtxEnablePeerAccess(peer.context, 0) : cuCtxDisablePeerAccess(peer.context);
}

void* allocate(candor_usm_kind kind, uint64_t bytes) {
  void* host = nullptr;
  Address device = 0;
  if (kind == CANDOR_USM_HOST) cuMemHostAlloc(&host, bytes, host_alloc_portable);
  if (kind == CANDOR_USM_DEVICE) cuMemAlloc(&device, bytes);
  if (kind == CANDOR_USM_SHARED) cuMemAllocManaged(&device, bytes, attach_global);
  return host ? host : reinterpret_cast<void*>(device);
}

void deallocate(candor_usm_kind kind, void* address) {
  kind == CANDOR_USM_HOST ? cuMemFreeHost(address) : cuMemFree(address_of(address));
}

uint64_t bytes_from(void* address) {
  Address start = 0;
  size_t bytes = 0;
  cuMemGetAddressRange(&start, &bytes, address_of(address));
  return start + bytes - address_of(address);
}

Function load(const std::string& binary, const char* entry, Module& module) {
  Function function = nullptr;
  module = compile(binary);
  cuModuleGetFunction(&function, module, entry);
  return function;
}

candor_kernel_info prepare(const Scope& scope, Function function) {
  const auto get = [&](int which) {
    int value = 0;
    cuFuncGetAttribute(&value, which, function);
    return static_cast<uint32_t>(value);
  };
  // A kernel has to opt in to more than 48 KiB of local memory. That only raises a limit; a launch gets what it asks
  // for.
  cuFuncSetAttribute(function, function_max_dynamic_shared,
                     attribute(scope.device, max_shared_memory_opt_in) - static_cast<int>(get(function_static_shared)));
  candor_kernel_info info{get(function_max_threads), get(function_registers), get(function_private_bytes)};
  Module module = nullptr;
  cuFuncGetModule(&module, function);
  info.program = as_native(module);
  while (parameter_bytes(function, info.parameter_count) != 0) ++info.parameter_count;
  if (!cuFuncGetParamInfo.unchecked) info.parameter_count = -1;
  if (cuFuncGetName.unchecked) cuFuncGetName(&info.name, function);
  return info;
}

bool is_stream_of(const Scope& scope, Stream stream) {
  Context context = nullptr;
  cuStreamGetCtx(stream, &context);
  return context == scope.context;
}

/// Launches with one block of arguments, which the driver takes a little faster than a list of values.
void launch_with_block(Stream stream, const candor_launch& launch) {
  size_t bytes = launch.argument_bytes;
  void* extra[] = {reinterpret_cast<void*>(launch_buffer_pointer), const_cast<void*>(launch.arguments),
                   reinterpret_cast<void*>(launch_buffer_size), &bytes, nullptr};
  launch_kernel(stream, launch, nullptr, extra);
}

void launch_with_values(Stream stream, const candor_launch& launch, void** values) {
  for (uint32_t index = 0; index < launch.parameter_count; ++index) {
    const candor_parameter& given = launch.parameters[index];
    const size_t wanted = parameter_bytes(reinterpret_cast<Function>(launch.kernel), index);
    if (wanted != 0 && wanted != value_bytes(given))
      throw Error{CANDOR_ERROR_INVALID, "argument " + std::to_string(index) + " has " +
                                            std::to_string(value_bytes(given)) + " bytes, and the kernel takes " +
                                            std::to_string(wanted)};
  }
  launch_kernel(stream, launch, values);
}

void copy_bytes(Stream stream, void* to, const void* from, uint64_t bytes) {
  cuMemcpyAsync(address_of(to), address_of(from), bytes, stream);
}

void copy_rows(Stream stream, const candor_copy& copy) {
  const Copy2d rows{
      {.memory_type = memory_type_unified, .device = adapter::address_of(copy.from), .pitch = copy.from_pitch},
      {.memory_type = memory_type_unified, .device = adapter::address_of(copy.to), .pitch = copy.to_pitch},
      copy.row_bytes,
      copy.rows};
  cuMemcpy2DAsync(&rows, stream);
}

bool can_set(void*) { return true; }

void set_words(Stream stream, void* to, uint32_t word, uint64_t word_bytes, uint64_t count) {
  if (word_bytes == 1) cuMemsetD8Async(address_of(to), word, count, stream);
  if (word_bytes == 2) cuMemsetD16Async(address_of(to), word, count, stream);
  if (word_bytes == 4) cuMemsetD32Async(address_of(to), word, count, stream);
}

void migrate(const Scope& scope, Stream stream, const void* shared, uint64_t bytes) {
  if (attribute(scope.device, concurrent_managed_access))
    cuMemPrefetchAsync(address_of(shared), bytes, scope.device, stream);
}

} // namespace candor::adapter::cuda
