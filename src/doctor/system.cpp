#include "doctor/system.hpp"

#include "diagnostic/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>
#include <sstream>

namespace candor::doctor {
namespace {

/// Each row has the description of a `Package`, and its names on Debian, Ubuntu, Fedora and Arch.
constexpr std::array<const char*, 5> packages[] = {
    {"NVIDIA's kernel driver", "nvidia-driver", "nvidia-driver-580", "akmod-nvidia", "nvidia-open-dkms"},
    {"NVIDIA's open kernel driver", "nvidia-open-kernel-dkms", "nvidia-driver-580-open", "akmod-nvidia",
     "nvidia-open-dkms"},
    {"NVIDIA's compute libraries", "libcuda1", "libnvidia-compute-580", "xorg-x11-drv-nvidia-cuda", "nvidia-utils"},
    {"ROCm's HIP runtime", "libamdhip64-dev", "libamdhip64-dev", "rocm-hip", "hip-runtime-amd"},
    {"the Level Zero loader", "libze1", "libze1", "oneapi-level-zero", "level-zero-loader"},
    {"Intel's compute runtime", "libze-intel-gpu1", "libze-intel-gpu1", "intel-level-zero", "intel-compute-runtime"},
    {"an OpenCL loader", "ocl-icd-libopencl1", "ocl-icd-libopencl1", "ocl-icd", "ocl-icd"},
    {"the kernel's headers", "linux-headers-$(uname -r)", "linux-headers-$(uname -r)", "kernel-devel", "linux-headers"},
    {"linux-firmware", "firmware-amd-graphics", "linux-firmware", "amd-gpu-firmware", "linux-firmware"},
    {"linux-firmware", "firmware-misc-nonfree", "linux-firmware", "intel-gpu-firmware", "linux-firmware"}};

std::string container_of(Machine& machine) {
  if (machine.variable("KUBERNETES_SERVICE_PORT")) return "kubernetes";
  if (machine.variable("APPTAINER_NAME") || machine.root.has("/.singularity.d")) return "apptainer";
  if (machine.root.has("/run/.containerenv")) return "podman";
  return machine.root.has("/.dockerenv") ? "docker" : "";
}

std::string sandbox_of(Machine& machine) {
  if (machine.root.has("/.flatpak-info") || machine.variable("FLATPAK_ID")) return "Flatpak";
  return machine.variable("SNAP") ? "Snap" : "";
}

} // namespace

System::System(Machine& machine)
    : kernel(machine.root.text("/proc/sys/kernel/osrelease")), container(container_of(machine)),
      sandbox(sandbox_of(machine)), wsl(contains(lower_case(kernel), "microsoft")), machine_(machine) {
  const std::string release = machine.root.text("/etc/os-release");
  name_ = field_of(release, "PRETTY_NAME=");
  const std::string ids = field_of(release, "ID=") + " " + field_of(release, "ID_LIKE=");
  for (const auto& [id, family] : {std::pair{"arch", Family::arch},
                                   {"rhel", Family::fedora},
                                   {"fedora", Family::fedora},
                                   {"debian", Family::debian},
                                   {"ubuntu", Family::ubuntu}})
    if (contains(ids, id)) family_ = family;
}

std::string System::describe() const {
  std::vector<std::string> parts{name_.empty() ? "Linux" : name_};
  if (!kernel.empty()) parts.push_back("kernel " + kernel);
  if (wsl) parts.emplace_back("under WSL");
  if (!container.empty()) parts.push_back(format("in a container ({})", container));
  if (!sandbox.empty()) parts.push_back(format("in a {} sandbox", sandbox));
  return join(parts);
}

std::vector<unsigned> System::ids(const std::string& field) const {
  std::istringstream numbers(
      field_of(join(machine_.root.matching("/proc/self/status", field + ":"), "\n"), field + ":"));
  return {std::istream_iterator<unsigned>(numbers), {}};
}

std::string System::as_root(const std::string& command) const {
  const std::vector<unsigned> user = ids("Uid");
  return !user.empty() && user[0] == 0 ? command : "sudo " + command;
}

std::string System::on_host(const std::string& command) const {
  return container.empty() && sandbox.empty() ? as_root(command) : format("sudo {}  # on the host", command);
}

std::string System::install(Package package) const {
  const auto& names = packages[static_cast<size_t>(package)];
  const bool of_kernel = package <= Package::nvidia_open_module || package >= Package::kernel_headers;
  if (family_ == Family::other || (of_kernel && !container.empty()))
    return format("install {}{}", names[0], of_kernel && !container.empty() ? " on the host" : "");
  constexpr std::array tools{"apt-get install", "apt-get install", "dnf install", "pacman -S"};
  const auto family = static_cast<size_t>(family_);
  const bool in_one_package = package == Package::ze_driver && contains(name_, "bookworm");
  return as_root(format("{} {}", tools.at(family), in_one_package ? "intel-opencl-icd" : names.at(family + 1)));
}

std::string System::find_package_of(const std::string& library) const {
  switch (family_) {
  case Family::debian:
  case Family::ubuntu: return format("apt-file search {}  # and install the package that it names", quoted(library));
  case Family::fedora: return as_root("dnf install " + quoted(library + "()(64bit)"));
  case Family::arch: return format("pacman -F {}  # and install the package that it names", quoted(library));
  default: return "install the package that has " + library;
  }
}

std::string System::rebuild_initramfs() const {
  return on_host(family_ == Family::arch     ? "mkinitcpio -P"
                 : family_ <= Family::ubuntu ? "update-initramfs -u"
                                             : "dracut --force");
}

std::string System::kernel_log(const std::string& pattern) const {
  return on_host("dmesg | grep -iE " + quoted(pattern));
}

std::string quoted(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) || contains("_-+=.,:/@", {reinterpret_cast<const char*>(&letter), 1});
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? text : format("'{}'", join(split(text, '\''), "'\\''"));
}

std::string field_of(const std::string& text, std::string_view key) {
  for (const std::string_view line : split(text, '\n')) {
    if (!line.starts_with(key)) continue;
    const std::string_view value = trim(line.substr(key.size()));
    return std::string(value.size() >= 2 && contains("'\"", value.substr(0, 1)) ? value.substr(1, value.size() - 2)
                                                                                : value);
  }
  return "";
}

uint64_t number_in(std::string_view text, int base) {
  if (base == 16 && text.starts_with("0x")) text.remove_prefix(2);
  uint64_t number = 0;
  std::from_chars(text.begin(), text.end(), number, base);
  return number;
}

std::vector<std::string> items_in(const std::optional<std::string>& list) {
  std::vector<std::string> items;
  if (list)
    for (const std::string_view item : split(*list, ':'))
      if (!item.empty()) items.emplace_back(item);
  return items;
}

std::string folder_of(const std::string& path) { return contains(path, "/") ? path.substr(0, path.rfind('/')) : "."; }

std::string file_of(const std::string& path) { return path.substr(path.rfind('/') + 1); }

} // namespace candor::doctor
