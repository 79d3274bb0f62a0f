#include "doctor/hardware.hpp"

#include "diagnostic/text.hpp"

#include <algorithm>

namespace candor::doctor {
namespace {

constexpr uint32_t display_class = 0x03;
constexpr uint32_t accelerator_class = 0x12;
constexpr uint32_t coprocessor_class = 0x0b40;

std::string backend_for(const Gpu& gpu) {
  if (gpu.vendor == amd) return "hip"; // AMD's Instinct GPUs have the PCI class of accelerators.
  if (!gpu.is_display) return "";
  return gpu.vendor == nvidia ? "cuda" : gpu.vendor == intel ? "level_zero" : "";
}

std::vector<Gpu> on_the_bus(Machine& machine) {
  std::vector<Gpu> all;
  for (const std::string& address : machine.root.list(pci_folder)) {
    Gpu gpu{.address = address};
    const auto number = [&](const char* file) { return number_in(machine.root.text(gpu.folder() + file), 16); };
    const uint64_t kind = number("/class");
    gpu.is_display = kind >> 16 == display_class;
    if (!gpu.is_display && kind >> 16 != accelerator_class && kind >> 8 != coprocessor_class) continue;
    gpu.vendor = number("/vendor");
    gpu.model = number("/device");
    gpu.driver = machine.root.link(gpu.folder() + "/driver");
    gpu.backend = backend_for(gpu);
    all.push_back(gpu);
  }
  return all;
}

/// Finds the GPU by the vendor's libraries, which Windows puts into one folder.
std::vector<Gpu> under_wsl(Machine& machine) {
  std::vector<Gpu> all;
  if (machine.root.has("/usr/lib/wsl/lib/libcuda.so.1"))
    all.push_back({.address = "/dev/dxg", .vendor = nvidia, .backend = "cuda"});
  return all;
}

/// Assigns each of a backend's devices to a GPU. It uses the PCI address if the driver reports one, and else the order
/// of that vendor's GPUs.
void assign(const BackendReport& backend, std::vector<Gpu>& all) {
  std::vector<const Gpu*> taken;
  for (const DeviceReport& device : backend.devices) {
    if (device.type == "cpu") continue;
    auto gpu = std::ranges::find_if(all, [&](const Gpu& each) {
      return each.vendor == device.vendor_id && each.address.starts_with(device.pci_address + ".");
    });
    const auto first_free = [&](bool must_be_driven) {
      return std::ranges::find_if(all, [&](const Gpu& each) {
        return each.vendor == device.vendor_id && !each.backend.empty() && std::ranges::count(taken, &each) == 0 &&
               (!must_be_driven || std::ranges::count(modules_for(each), each.driver) != 0);
      });
    };
    if (gpu == all.end()) gpu = first_free(true);
    if (gpu == all.end()) gpu = first_free(false);
    if (gpu == all.end()) continue;
    taken.push_back(&*gpu);
    gpu->is_listed |= gpu->backend == backend.name;
    if (device.no_kernels.empty()) (device.hidden ? gpu->hidden : gpu->devices).push_back(device.id);
  }
}

} // namespace

std::string Gpu::name() const {
  const char* maker = vendor == nvidia ? "NVIDIA " : vendor == amd ? "AMD " : vendor == intel ? "Intel " : "";
  const char* kind = !backend.empty() ? "GPU" : is_display ? "display adapter" : "accelerator";
  return format("{}{} {}{}", maker, kind, address, model != 0 ? format(" ({:04x}:{:04x})", vendor, model) : "");
}

std::vector<Gpu> find_hardware(Machine& machine, const System& system, const std::vector<BackendReport>& backends) {
  std::vector<Gpu> all = system.wsl ? under_wsl(machine) : on_the_bus(machine);
  for (const BackendReport& backend : backends) assign(backend, all);
  return all;
}

std::string render_node_of(Machine& machine, const Gpu& gpu) {
  for (const std::string& node : machine.root.list(gpu.folder() + "/drm"))
    if (node.starts_with("renderD")) return node;
  return "";
}

std::vector<std::string> modules_for(const Gpu& gpu) {
  if (gpu.vendor == intel) return {"i915", "xe"};
  return {gpu.vendor == nvidia ? "nvidia" : "amdgpu"};
}

} // namespace candor::doctor
