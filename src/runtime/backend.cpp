#include "runtime/backend.hpp"

#include "diagnostic/log.hpp"
#include "runtime/process.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <unistd.h>

namespace candor::runtime {

std::deque<Backend>& backends() {
  static auto* const all = [] {
    auto* list = new std::deque<Backend>;
    list->emplace_back(sycl::backend::cuda, std::vector{"/dev/nvidiactl", "/dev/dxg"}); // the second is WSL's
    list->emplace_back(sycl::backend::cpu, std::vector<const char*>());
    return list;
  }();
  return *all;
}

bool Backend::is_promising() const {
  return device_nodes_.empty() ||
         std::ranges::any_of(device_nodes_, [](const char* node) { return access(node, F_OK) == 0; });
}

const Backend::Findings& Backend::findings() {
  const DeviceFilter& filter = DeviceFilter::current();
  std::call_once(loaded_, [&] {
    load(filter);
    log::at(log::Level::info, "{} backend: {} of {} devices visible", name(), findings_.devices.size(),
            devices_.size());
    for (const Diagnostic& problem : findings_.problems) log::at(log::Level::info, "{}", problem.text());
  });
  return findings_;
}

bool Backend::succeeded(candor_status status) {
  if (!status) return true;
  Report report = report_of(*status, name());
  if (status->kind == CANDOR_ERROR_ABSENT && is_promising())
    report.fix(
        "this machine has the hardware: install or update the vendor's driver, or put its folder on LD_LIBRARY_PATH");
  findings_.problems.push_back(report.diagnostic());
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

void Backend::list_platform(uint32_t index, const DeviceFilter& filter) {
  candor_platform_info platform_info{};
  if (!succeeded(adapter_->platform_info(index, &platform_info))) return;
  Platform& platform = platforms_.emplace_back(*this, index, platform_info);
  for (uint32_t i = 0; i < platform_info.device_count; ++i) {
    const unsigned number = next_index_++; // a broken device keeps its number, so the others keep theirs
    candor_device_info info{};
    if (!succeeded(adapter_->device_info(index, i, &info))) continue;
    Device& device = devices_.emplace_back(platform, i, number, info);
    (filter.admits(id, device.type(), number) ? platform.devices : findings_.hidden).push_back(&device);
  }
  if (platform.devices.empty()) return;
  findings_.platforms.push_back(&platform);
  findings_.devices.insert(findings_.devices.end(), platform.devices.begin(), platform.devices.end());
}

void Backend::load(const DeviceFilter& filter) {
  const auto absent = [&](const std::string& reason) {
    findings_.problems.push_back(Report(Code::backend_absent, "{}", reason).backend(name()).diagnostic());
  };
  if (!filter.may_admit(id)) return absent(format("it is hidden by {}", filter.setting()));
  open_adapter();
  uint32_t platform_count = 0;
  if (!adapter_ || !succeeded(adapter_->start(&platform_count))) return;
  for (uint32_t index = 0; index < platform_count; ++index) list_platform(index, filter);
  if (devices_.empty() && findings_.problems.empty()) absent("its driver reports no device");
}

} // namespace candor::runtime
