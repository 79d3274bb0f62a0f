#include "stand_ins/two_devices.hpp"

#include "adapter/table.h"

#include <sycl/exception.hpp>

#include <dlfcn.h>
#include <filesystem>
#include <sys/mman.h>
#include <unistd.h>

namespace stand_in {
namespace {

candor_adapter real;

/// `Change` is to `live_objects`. An entry that gives something back does so even where it reports a failure.
template <auto Member, int Change, class... Parameters>
void wrap(candor_status (*&entry)(Parameters...), const char* name) {
  static const auto inner = entry;
  static const candor_error error{CANDOR_ERROR_OTHER, 40, "STAND_IN_FAILURE", name, "as the test has asked"};
  entry = [](Parameters... arguments) -> candor_status {
    const char* only = only_entry;
    const bool fails = (!only || std::string_view(only) == error.call) && adapter_fuse.blows();
    if (fails) failed_entry = error.call;
    if (fails && Change >= 0) return &error;
    const candor_status status = inner(arguments...);
    if (!status) live_objects += Change;
    return fails ? &error : status;
  };
}

candor_adapter& writable_table() {
  Dl_info runtime{};
  dladdr(&sycl::sycl_category().name()[0], &runtime);
  void* adapter =
      dlopen((std::filesystem::path(runtime.dli_fname).parent_path() / "candor/adapter-cpu.so").c_str(), RTLD_NOW);
  const auto* table = reinterpret_cast<decltype(&candor_adapter_table)>(dlsym(adapter, "candor_adapter_table"))();
  const auto start = reinterpret_cast<uintptr_t>(table);
  const uintptr_t page = start / getpagesize() * getpagesize();
  mprotect(reinterpret_cast<void*>(page), start + sizeof *table - page, PROT_READ | PROT_WRITE);
  return *const_cast<candor_adapter*>(table);
}

} // namespace

void become_two_devices() {
  candor_adapter& table = writable_table();
  real = table;
  table.platform_info = [](uint32_t platform, candor_platform_info* info) {
    const candor_status status = real.platform_info(platform, info);
    info->device_count = 2;
    return status;
  };
  table.device_info = [](uint32_t platform, uint32_t device, candor_device_info* info) {
    const candor_status status = real.device_info(platform, 0, info);
    info->features &= ~CANDOR_FEATURE_HOST_MEMORY;
    if (device == 1) info->features |= CANDOR_FEATURE_HOST_COPIES_BLOCK;
    info->concurrent_streams = 3;
    return status;
  };
#define WRAP(name, change) wrap<&candor_adapter::name, change>(table.name, #name)
  WRAP(start, 0), WRAP(platform_info, 0), WRAP(device_info, 0), WRAP(device_open, 0), WRAP(free_memory, 0);
  WRAP(usm_allocate, 1), WRAP(usm_free, -1), WRAP(buffer_allocate, 1), WRAP(buffer_free, -1), WRAP(kernel_load, 0);
  WRAP(stream_create, 0), WRAP(stream_wait, 0), WRAP(stream_is_idle, 0);
  WRAP(launch, 0), WRAP(copy, 0), WRAP(fill, 0), WRAP(prefetch, 0), WRAP(await_event, 0);
  WRAP(event_record, 1), WRAP(event_wait, 0), WRAP(event_is_done, 0), WRAP(event_times, 0), WRAP(event_release, -1);
  WRAP(session_part, 0), WRAP(numa_node_of, 0);
}

} // namespace stand_in
