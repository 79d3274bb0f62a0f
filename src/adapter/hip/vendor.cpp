#include "adapter/hip/vendor.hpp"

#include <algorithm>
#include <array>
#include <link.h>

namespace candor::adapter::hip {
namespace {

#define CANDOR_HIP_OTHER(name, ...) constinit PlainFunction<__VA_ARGS__> name{#name};
CANDOR_HIP_OTHERS(CANDOR_HIP_OTHER)

candor_error_kind kind_of(Result result) {
  if (result == error_out_of_memory) return CANDOR_ERROR_OUT_OF_MEMORY;
  constexpr std::array faults{error_ecc, error_illegal_address, error_launch_timeout, error_assert,
                              error_launch_failed};
  return std::ranges::count(faults, result) != 0 ? CANDOR_ERROR_DEVICE_FAULT : CANDOR_ERROR_OTHER;
}

/// HIP keeps a thread's last error until it is read, so another library would mistake Candor's error for its own.
void clear_last_error() { hipGetLastError.unchecked(); }

/// Returns the file of a HIP runtime that is already loaded, or an empty string. PyTorch's wheels bring their own.
std::string loaded_runtime() {
  const char* found = "";
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* result) -> int {
        const bool is_hip = std::string_view(basename(library->dlpi_name)).starts_with("libamdhip64");
        if (is_hip) *static_cast<const char**>(result) = library->dlpi_name;
        return is_hip;
      },
      static_cast<void*>(&found));
  return found;
}

/// Returns the files to try. If a runtime is already loaded, it is the only one, since two runtimes cannot share
/// streams. AMD's own packages are not on the loader's search path, and are preferred to a distribution's ROCm 5.
std::vector<std::string> runtime_files() {
  if (std::string loaded = loaded_runtime(); !loaded.empty()) return {std::move(loaded)};
  std::vector<std::string> files{"libamdhip64.so.7", "libamdhip64.so.6"};
  if (const char* folder = std::getenv("ROCM_PATH"); folder && *folder)
    files.push_back(std::string(folder) + "/lib/libamdhip64.so");
  files.insert(files.end(), {"/opt/rocm/lib/libamdhip64.so", "libamdhip64.so.5"});
  return files;
}

void launch_kernel(Stream stream, const candor_launch& launch, void** values, void** extra) {
  hipModuleLaunchKernel(reinterpret_cast<Function>(launch.kernel), launch.groups[0], launch.groups[1], launch.groups[2],
                        launch.local[0], launch.local[1], launch.local[2], launch.local_bytes, stream, values, extra);
}

} // namespace

Error error_for(Result result, const char* call) {
  clear_last_error();
  const std::string_view name = hipGetErrorName.unchecked(result);
  const std::string description = hipGetErrorString.unchecked(result);
  return {kind_of(result), description == name ? "" : description, result, intern(std::string(name)), call};
}

void load_driver() {
  const VendorLibrary library(runtime_files());
#define CANDOR_REQUIRE(name, ...) library.require(#name, name);
  CANDOR_HIP_FUNCTIONS(CANDOR_REQUIRE)
  CANDOR_HIP_OTHERS(CANDOR_REQUIRE)
#define CANDOR_LOOK_FOR(name, ...) library.load_if_present(#name, name);
  CANDOR_HIP_NEWER_FUNCTIONS(CANDOR_LOOK_FOR)
}

Scope primary_scope(uint32_t ordinal) {
  Scope scope{static_cast<Device>(ordinal)};
  hipDevicePrimaryCtxRetain(&scope.context, scope.device);
  return scope;
}

/// A device has no context but its primary one.
bool context_holds(Context context, uint32_t ordinal) { return context == primary_scope(ordinal).context; }

/// Each device has one context, which is never destroyed.
uint64_t id_of(Context) { return 1; }

void activate(const Scope& scope) { hipSetDevice(scope.device); }

void set_peer_access(const Scope& peer, bool enabled) {
  enabled ? hipDeviceEnablePeerAccess(peer.device, 0) : hipDeviceDisablePeerAccess(peer.device);
}

void* allocate(candor_usm_kind kind, uint64_t bytes) {
  void* address = nullptr;
  if (kind == CANDOR_USM_HOST) hipHostMalloc(&address, bytes, host_alloc_portable | host_alloc_coherent);
  if (kind == CANDOR_USM_DEVICE) hipMalloc(&address, bytes);
  if (kind == CANDOR_USM_SHARED) hipMallocManaged(&address, bytes, attach_global);
  return address;
}

void deallocate(candor_usm_kind kind, void* address) {
  kind == CANDOR_USM_HOST ? hipHostFree(address) : hipFree(address);
}

uint64_t bytes_from(void* address) {
  void* start = nullptr;
  size_t bytes = 0;
  hipMemGetAddressRange(&start, &bytes, address);
  return as_native(start) + bytes - as_native(address);
}

std::string machine_code_of(const std::string& binary) { return binary; }

Function load(const std::string& binary, const char* entry, Module& module) {
  // Some releases go on reading the code object after the call.
  if (const Result result = hipModuleLoadData.unchecked(&module, intern(binary)))
    throw build_error(error_for(result, hipModuleLoadData.name), "HIP keeps no log; AMD_LOG_LEVEL=3 prints one");
  Function function = nullptr;
  hipModuleGetFunction(&function, module, entry);
  return function;
}

candor_kernel_info prepare(const Scope&, Function function) {
  const auto get = [&](int which) {
    int value = 0;
    hipFuncGetAttribute(&value, which, function);
    return static_cast<uint32_t>(value);
  };
  return {get(function_max_threads), get(function_registers), get(function_private_bytes), 0, /*parameter_count=*/-1};
}

bool is_stream_of(const Scope& scope, Stream stream) {
  Device device = scope.device;
  if (hipStreamGetDevice.unchecked) hipStreamGetDevice(stream, &device);
  return device == scope.device;
}

void launch_with_block(Stream stream, const candor_launch& launch) {
  size_t bytes = launch.argument_bytes;
  const auto tag = [](uintptr_t number) { return reinterpret_cast<void*>(number); };
  std::array<void*, 5> extra{tag(launch_buffer), const_cast<void*>(launch.arguments), tag(launch_buffer_size), &bytes,
                             tag(launch_end)};
  launch_kernel(stream, launch, nullptr, extra.data());
}

void launch_with_values(Stream stream, const candor_launch& launch, void** values) {
  launch_kernel(stream, launch, values, nullptr);
}

void copy_bytes(Stream stream, void* to, const void* from, uint64_t bytes) {
  hipMemcpyAsync(to, from, bytes, copy_any_direction, stream);
}

void copy_rows(Stream stream, const candor_copy& copy) {
  hipMemcpy2DAsync(pointer_to(copy.to), copy.to_pitch, pointer_to(copy.from), copy.from_pitch, copy.row_bytes,
                   copy.rows, copy_any_direction, stream);
}

/// HIP can set only memory that it has allocated or registered, even where kernels can use any memory.
bool can_set(void* address) {
  void* start = nullptr;
  size_t bytes = 0;
  const bool is_known = hipMemGetAddressRange.is_true(error_not_found, &start, &bytes, address);
  if (!is_known) clear_last_error();
  return is_known;
}

void set_words(Stream stream, void* to, uint32_t word, uint64_t word_bytes, uint64_t count) {
  if (word_bytes == 1) hipMemsetD8Async(to, word, count, stream);
  if (word_bytes == 2) hipMemsetD16Async(to, word, count, stream);
  if (word_bytes == 4) hipMemsetD32Async(to, static_cast<int>(word), count, stream);
}

/// Prefetches shared memory. That is only a hint, and the driver refuses it where managed memory cannot migrate.
void migrate(const Scope& scope, Stream stream, const void* shared, uint64_t bytes) {
  const Result result = hipMemPrefetchAsync.unchecked(shared, bytes, scope.device, stream);
  if (kind_of(result) == CANDOR_ERROR_DEVICE_FAULT) hipMemPrefetchAsync.check(result);
  if (result != 0) clear_last_error();
}

} // namespace candor::adapter::hip
