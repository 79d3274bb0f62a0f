// Finds out why NVIDIA's driver loads but does not list a GPU.
#include "doctor/causes/causes.hpp"

#include <algorithm>

namespace candor::doctor {
namespace {

enum Error : long long {
  stub_library = 34,
  insufficient_driver = 35,
  no_device = 100,
  system_not_ready = 802,
  driver_mismatch = 803,
  compat_not_supported = 804,
  mps_unreachable = 805,
  unknown_error = 999
};

// Later generations of NVIDIA's GPUs have higher PCI ids.
constexpr uint32_t first_turing = 0x1e00;
constexpr uint32_t first_blackwell = 0x2900;
constexpr uint64_t first_branch_without_pascal = 590;

std::string version_line(Machine& machine) {
  return field_of(machine.root.text("/proc/driver/nvidia/version"), "NVRM version:");
}

/// Returns the version in a file name, such as "580.178.04" for libcuda.so.580.178.04.
std::string library_version(const std::string& path) {
  const std::string version = file_of(path).substr(std::min(file_of(path).size(), std::size("libcuda.so.") - 1));
  return contains(version, ".") && number_in(version) > 1 ? version : "";
}

Verdict check_which_library(const MissingGpu& missing) {
  const std::string path = missing.backend.library("libcuda.so");
  const long long error = missing.backend.native_error();
  if (error == stub_library) {
    std::vector<std::string> folders = items_in(missing.machine.variable("LD_LIBRARY_PATH"));
    const auto holder = std::ranges::find_if(
        folders, [&](const std::string& folder) { return missing.machine.host.has(folder + "/libcuda.so.1"); });
    Finding finding("libcuda-stub", link::library,
                    "the toolkit's stub of libcuda, which is only for linking, is found before the driver's");
    finding.seen("it is {}", path);
    if (holder == folders.end())
      return finding.fix("remove the link named libcuda.so.1 that leads to it, and run {}",
                         missing.system.as_root("ldconfig"));
    folders.erase(holder);
    return folders.empty() ? finding.fix("unset LD_LIBRARY_PATH")
                           : finding.fix("export LD_LIBRARY_PATH={}", quoted(join(folders, ":")));
  }
  if (const std::string own = missing.machine.root.place("/usr/lib/wsl/lib");
      missing.system.wsl && !contains(path, "/usr/lib/wsl/"))
    return Finding("wsl-libcuda-shadowed", link::library, "a libcuda for native Linux hides the one from Windows")
        .seen("it is {}", path)
        .likely_unless(missing.is_fixed_by(prepended(missing.machine, "LD_LIBRARY_PATH", own)),
                       "LD_LIBRARY_PATH=/usr/lib/wsl/lib sycl-ls")
        .fix("{}", prepend_command("LD_LIBRARY_PATH", own));

  const std::string module = nvidia_module_version(missing.machine);
  const std::string library = library_version(path);
  if (error == compat_not_supported || (error == driver_mismatch && contains(path, "/compat/")))
    return Finding("nv-compat-804", link::library,
                   "a libcuda for forward compatibility is in use, which this GPU or driver does not allow")
        .seen("it is {}, and the kernel module is {}", path, module)
        .fix("update the host's driver, or take {} off the search path", folder_of(path));
  if (error == driver_mismatch || (error != 0 && error != no_device && !module.empty() && !library.empty() &&
                                   module != library && !contains(path, "/compat/")))
    return Finding("nv-version-mismatch", link::library, "the kernel module and libcuda are of different releases")
        .seen("the module is {}, and the library is {}", module, path)
        .fix("{}  # if it stays, install the driver's packages again", missing.system.on_host("reboot"));
  if (error == insufficient_driver)
    return Finding("nv-driver-too-old", link::library, "NVIDIA's driver is too old")
        .fix("{}", missing.system.install(Package::nvidia_module));
  return {};
}

Verdict check_unified_memory(const MissingGpu& missing) {
  const Files& root = missing.machine.root;
  if (missing.backend.native_error() != unknown_error || missing.system.wsl) return {};
  if (!root.has("/dev/nvidia-uvm"))
    return Finding("nv-uvm-missing", link::device_node, "the driver's node for unified memory is missing")
        .seen("there is no /dev/nvidia-uvm, and the module nvidia_uvm is {}loaded",
              root.has("/sys/module/nvidia_uvm") ? "" : "not ")
        .fix("{}", missing.system.on_host("nvidia-modprobe -c 0 -u"));
  if (number_in(root.text("/sys/power/suspend_stats/success")) == 0) return {};
  return Finding("nv-uvm-suspend", link::driver_start, "the module nvidia_uvm has not recovered from a suspend")
      .seen("this machine has been suspended since it started")
      .likely(missing.system.kernel_log("uvm|Xid"))
      .fix("{}", missing.system.on_host("sh -c 'rmmod nvidia_uvm && modprobe nvidia_uvm'"));
}

Verdict check_services(const MissingGpu& missing) {
  const long long error = missing.backend.native_error();
  if (error == system_not_ready)
    return Finding("nv-fabric-manager", link::driver_start, "the NVSwitch fabric has not been set up")
        .likely_unless(!missing.machine.root.list("/proc/driver/nvidia-nvswitch/devices").empty(),
                       "nvidia-smi -q | grep -A2 Fabric")
        .fix("{}", missing.system.on_host("systemctl enable --now nvidia-fabricmanager"));
  if (error == mps_unreachable)
    return Finding("nv-mps-unreachable", link::driver_start, "the driver cannot reach the MPS daemon")
        .seen("it looks in {}", missing.machine.variable("CUDA_MPS_PIPE_DIRECTORY").value_or("/tmp/nvidia-mps"))
        .fix("nvidia-cuda-mps-control -d  # or share that folder and the IPC namespace with the daemon's");
  if ((error == no_device || error == 0) && !missing.system.wsl &&
      missing.machine.mig_mode(missing.gpu.address).number == 1)
    return Finding("nv-mig-empty", link::driver_start, "it is in MIG mode, and this process has none of its instances")
        .fix("{}", missing.system.on_host(format("nvidia-smi -i {} -mig 0", missing.gpu.address)))
        .fix("or make an instance with `nvidia-smi mig -cgi`, and name it in CUDA_VISIBLE_DEVICES")
        .harmless_if(missing.is_one_of_several());
  return {};
}

} // namespace

std::string nvidia_module_version(Machine& machine) {
  const std::string line = version_line(machine);
  for (const std::string_view word : split(line, ' '))
    if (number_in(word) != 0 && contains(word, ".")) return std::string(word);
  return machine.root.text("/sys/module/nvidia/version");
}

Verdict check_nvidia_generation(const MissingGpu& missing) {
  if (missing.gpu.vendor != nvidia) return {};
  const std::string line = version_line(missing.machine);
  if (missing.gpu.model >= first_blackwell && !line.empty() && !contains(line, "Open Kernel Module"))
    return Finding("nv-needs-open-module", link::kernel_driver,
                   "Blackwell and later GPUs work only with NVIDIA's open kernel module")
        .seen("the module is `{}`", line)
        .likely(missing.system.kernel_log("NVRM.*open"))
        .fix("{}", missing.system.install(Package::nvidia_open_module));
  // The kernel module unloads itself if it supports none of the GPUs. The version then comes from the library.
  std::string version = nvidia_module_version(missing.machine);
  if (version.empty()) version = library_version(missing.backend.library("libcuda.so"));
  if (missing.gpu.model >= first_turing || number_in(version) < first_branch_without_pascal) return {};
  return Finding("nv-gpu-dropped", link::kernel_driver, "driver {} no longer supports GPUs from before Turing", version)
      .likely(missing.system.kernel_log("NVRM.*legacy"))
      .fix("install NVIDIA's driver of the 580 branch");
}

Verdict check_nvidia(const MissingGpu& missing) {
  for (const auto check : {check_which_library, check_unified_memory, check_services})
    if (Verdict verdict = check(missing)) return with_driver_errors(*verdict, missing.backend);
  return {};
}

} // namespace candor::doctor
