#include "runtime/devices/backend.hpp"

#include "diagnostic/rank.hpp"
#include "runtime/base/process.hpp"
#include "runtime/devices/exit_handlers.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace candor::runtime {
namespace {

std::atomic<void (*)()> loading_guard = nullptr;

bool exists(const char* path) { return access(path, F_OK) == 0; }

std::string word_in(const std::filesystem::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

/// WSL has one node for the GPUs of all vendors.
bool has_windows_gpu() { return exists("/dev/dxg"); }

bool has_render_node(const std::function<bool(const std::string& vendor)>& is_wanted) {
  std::error_code absent;
  for (const auto& node : std::filesystem::directory_iterator("/dev/dri", absent)) {
    if (!node.path().filename().string().starts_with("renderD")) continue;
    if (is_wanted(word_in("/sys/class/drm" / node.path().filename() / "device/vendor"))) return true;
  }
  return false;
}

/// Where no udev rule makes NVIDIA's device nodes, the driver creates them and loads its module at its first use.
bool has_nvidia_gpu() {
  if (exists("/dev/nvidiactl") || exists("/proc/driver/nvidia") || has_windows_gpu()) return true;
  std::error_code absent;
  for (const auto& device : std::filesystem::directory_iterator("/sys/bus/pci/devices", absent))
    if (word_in(device.path() / "vendor") == "0x10de" && word_in(device.path() / "class").starts_with("0x03"))
      return true;
  return false;
}

bool has_intel_gpu() {
  return has_render_node([](const std::string& vendor) { return vendor == "0x8086"; }) || has_windows_gpu();
}

/// NVIDIA's OpenCL takes no SPIR-V.
bool has_gpu_for_opencl() {
  return has_render_node([](const std::string& vendor) { return vendor != "0x10de"; }) || has_windows_gpu();
}

} // namespace

std::deque<Backend>& backends() {
  return never_destroyed([] {
    using enum sycl::backend;
    auto* list = new std::deque<Backend>;
    list->emplace_back(cuda, has_nvidia_gpu);
    list->emplace_back(hip, [] { return exists("/dev/kfd") || has_windows_gpu(); });
    list->emplace_back(level_zero, has_intel_gpu);
    list->emplace_back(cpu, [] { return true; });
    list->emplace_back(opencl, has_gpu_for_opencl);
    list->emplace_back(offload, [] { return false; });
    return list;
  });
}

Device* for_local_rank(std::span<Device* const> devices) {
  const Rank* rank = Rank::of_this_process();
  return devices[rank ? rank->local % devices.size() : 0];
}

Backend& backend_of(sycl::backend id) { return *std::ranges::find(backends(), id, &Backend::id); }

void guard_backend_loading(void (*check)()) { loading_guard = check; }

bool is_listed(const Device& device) {
  return !device.info.no_kernels || DeviceFilter::current().asks_for(device.platform.backend);
}

const Backend::Findings& Backend::findings() {
  const DeviceFilter& filter = DeviceFilter::current();
  std::call_once(loaded_, [&] {
    if (const auto check = loading_guard.load()) check();
    const DriverStartup startup;
    platform_count_ = load(filter);
    doctor::log_backend(report());
  });
  return findings_;
}

void Backend::note_absence(const std::string& reason) {
  findings_.problems.push_back(Report(Code::backend_absent, "{}", reason).backend(name()).diagnostic());
}

bool Backend::succeeded(candor_status status) {
  if (!status) return true;
  findings_.problems.push_back(report_of(*status, name()).diagnostic());
  return false;
}

void Backend::open_adapter() {
  const std::string path = format("{}/adapter-{}.so", private_folder(), name());
  void* library = dlopen(path.c_str(), RTLD_NOW);
  const auto table =
      reinterpret_cast<decltype(&candor_adapter_table)>(library ? dlsym(library, "candor_adapter_table") : nullptr);
  if (table && table()->version == CANDOR_ADAPTER_VERSION && table()->size >= sizeof(candor_adapter)) {
    adapter_ = table();
    return;
  }
  const std::string reason = table ? path + " is from another release of Candor" : dlerror();
  findings_.problems.push_back(Report(Code::backend_absent, "its adapter cannot be loaded: {}", reason)
                                   .backend(name())
                                   .fix("reinstall Candor")
                                   .diagnostic());
}

void Backend::list_platform(uint32_t index) {
  candor_platform_info platform_info{};
  if (!succeeded(adapter_->platform_info(index, &platform_info))) return;
  if (platform_info.device_count == 0) note_absence(format("the platform `{}` has no device", platform_info.name));
  Platform& platform = platforms_.emplace_back(id, *adapter_, index, platform_info);
  for (uint32_t i = 0; i < platform_info.device_count; ++i) {
    const unsigned number = next_index_++; // A broken device uses up its number, so that the others keep theirs.
    candor_device_info info{};
    if (!succeeded(adapter_->device_info(index, i, &info))) continue;
    devices_.emplace_back(platform, i, number, info);
  }
}

void Backend::apply(const DeviceFilter& filter) {
  const auto merit = [](const Device& each) {
    if (each.info.no_kernels) return 0;
    return each.has(sycl::aspect::gpu) ? 2 : 1;
  };
  std::vector<Device*> best;
  for (Device& device : devices_) {
    if (!best.empty() && merit(device) > merit(*best[0])) best.clear();
    if (best.empty() || merit(device) == merit(*best[0])) best.push_back(&device);
  }
  for (Device& device : devices_) {
    if (!filter.admits(id, device.type(), device.index, &device == for_local_rank(best))) {
      findings_.hidden.push_back(&device);
      continue;
    }
    if (device.platform.devices.empty()) findings_.platforms.push_back(&device.platform);
    device.platform.devices.push_back(&device);
    findings_.devices.push_back(&device);
  }
  // A platform without a listed device is not listed either. It keeps its devices for `make_platform` and
  // `make_device`.
  for (Platform* platform : findings_.platforms)
    if (std::ranges::any_of(platform->devices, [](const Device* each) { return is_listed(*each); }))
      std::erase_if(platform->devices, [](const Device* each) { return !is_listed(*each); });
}

uint32_t Backend::load(const DeviceFilter& filter) {
  if (filter.may_admit(id))
    open_adapter();
  else
    note_absence(format("it is hidden by {}", filter.setting()));
  if (!adapter_) return 0;
  uint32_t platform_count = 0;
  if (const candor_status status = adapter_->start(&platform_count); !succeeded(status)) {
    if (status->kind == CANDOR_ERROR_ABSENT) adapter_ = nullptr;
    return 0;
  }
  for (uint32_t index = 0; index < platform_count; ++index) list_platform(index);
  apply(filter);
  if (platform_count == 0) note_absence("its driver reports no platform");
  return platform_count;
}

} // namespace candor::runtime
