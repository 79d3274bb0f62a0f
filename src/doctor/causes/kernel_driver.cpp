// Finds out why a GPU is bound to no kernel driver, or to the wrong one.
#include "doctor/causes/causes.hpp"

#include <algorithm>
#include <fnmatch.h>

namespace candor::doctor {
namespace {

Verdict check_presence(const MissingGpu& missing) {
  if (!missing.machine.root.bytes(missing.gpu.folder() + "/config").starts_with("\xff\xff\xff\xff")) return {};
  return Finding("fell-off-bus", link::hardware, "it no longer answers on the PCI bus")
      .seen("{}/config reads as all ones", missing.gpu.folder())
      .fix("switch the machine off and on; if it happens again, check the card's power, cooling and seat");
}

Finding wrong_driver(const MissingGpu& missing) {
  const std::string& driver = missing.gpu.driver;
  const std::string wanted = modules_for(missing.gpu)[0];
  Finding finding(driver == "nouveau" ? "nouveau-bound" : "other-driver-bound", link::kernel_driver,
                  "the kernel driver {} has it, not {}", driver, wanted);
  finding.seen("{}/driver is {}", missing.gpu.folder(), driver);
  if (driver == "vfio-pci" || driver == "pci-stub")
    return finding.harmless_if(true).fix(
        "it is kept for a virtual machine; to use it here, take its id out of the options of {}", driver);
  return finding
      .fix("echo blacklist {0} | {1}", quoted(driver),
           missing.system.on_host("tee /etc/modprobe.d/blacklist-" + quoted(driver) + ".conf"))
      .fix("{}", missing.system.rebuild_initramfs())
      .fix("reboot");
}

std::string modules_folder(const std::string& release) { return "/lib/modules/" + release; }

/// Whether a release of Linux has the module. Debian names NVIDIA's module `nvidia-current`.
bool release_has(const MissingGpu& missing, const std::string& release, const std::string& module) {
  return std::ranges::any_of(missing.machine.root.matching(modules_folder(release) + "/modules.dep", "/" + module),
                             [&](const std::string& line) {
                               const std::string file = file_of(line.substr(0, line.find(':')));
                               return file.starts_with(module + ".ko") || file.starts_with(module + "-current.ko") ||
                                      file.starts_with(module + "-current-open.ko");
                             });
}

Verdict check_blacklist(const MissingGpu& missing, const std::string& module) {
  const Files& root = missing.machine.root;
  for (const std::string& word : root.matching("/proc/cmdline", "blacklist=", ' '))
    if (std::ranges::count(split(std::string_view(word).substr(word.find('=') + 1), ','), module) != 0)
      return Finding("module-blacklisted", link::kernel_driver, "the kernel's command line forbids the module {}",
                     module)
          .seen("/proc/cmdline has {}", word)
          .fix("take it off the kernel's command line, and reboot");
  if (missing.gpu.vendor != nvidia && !root.matching("/proc/cmdline", "nomodeset", ' ').empty())
    return Finding("module-blacklisted", link::kernel_driver, "`nomodeset` keeps the module {} from starting", module)
        .seen("/proc/cmdline has nomodeset")
        .fix("take it off the kernel's command line, and reboot");
  for (const std::string& file : root.list("/etc/modprobe.d"))
    if (file.ends_with(".conf") &&
        std::ranges::count(root.matching("/etc/modprobe.d/" + file, "blacklist"), "blacklist " + module) != 0)
      return Finding("module-blacklisted", link::kernel_driver, "the module {} is blacklisted", module)
          .seen("/etc/modprobe.d/{} has `blacklist {}`", file, module)
          .fix("{}", missing.system.on_host("modprobe " + module))
          .fix("to keep it after a reboot, remove that line");
  return {};
}

/// Whether a module of the running kernel supports this GPU. Returns nothing if the table of PCI ids cannot be read.
std::optional<bool> kernel_knows(const MissingGpu& missing) {
  const std::string own = missing.machine.root.text(missing.gpu.folder() + "/modalias");
  const std::vector<std::string> aliases =
      missing.machine.root.matching(modules_folder(missing.system.kernel) + "/modules.alias",
                                    format("pci:v{:08X}d{:08X}", missing.gpu.vendor, missing.gpu.model));
  if (own.empty() || !missing.machine.root.has(modules_folder(missing.system.kernel) + "/modules.alias"))
    return std::nullopt;
  std::vector<std::string> all = missing.machine.root.matching(modules_folder(missing.system.kernel) + "/modules.alias",
                                                               format("pci:v{:08X}d*", missing.gpu.vendor));
  all.insert(all.end(), aliases.begin(), aliases.end());
  return std::ranges::any_of(all, [&](const std::string& line) {
    const std::vector<std::string_view> words = split(line, ' '); // A line has the form `alias PATTERN MODULE`.
    return words.size() == 3 && std::ranges::count(modules_for(missing.gpu), words[2]) != 0 &&
           fnmatch(std::string(words[1]).c_str(), own.c_str(), 0) == 0;
  });
}

Finding refused_by(const MissingGpu& missing, const std::string& module) {
  Finding finding =
      missing.gpu.vendor == nvidia
          ? Finding("module-refused-gpu", link::kernel_driver, "the module nvidia is loaded, and has not taken it")
                .unknown(missing.system.kernel_log("NVRM"))
          : Finding("firmware-missing", link::kernel_driver, "{} failed to start it, for lack of firmware", module)
                .likely(missing.system.kernel_log(module + ".*(firmware|probe|fail)"))
                .fix("{}", missing.system.install(missing.gpu.vendor == amd ? Package::amd_firmware
                                                                            : Package::intel_firmware))
                .fix("{}", missing.system.rebuild_initramfs());
  finding.seen("/sys/module/{} exists, and {} has no {}", module, missing.gpu.folder(),
               missing.gpu.driver.empty() ? "driver" : "render node");
  if (missing.gpu.vendor == intel && missing.gpu.driver.empty())
    finding.fix("if the log asks for force_probe, add {}.force_probe={:04x} to the kernel's command line", module,
                missing.gpu.model);
  return finding;
}

Verdict check_signature(const MissingGpu& missing, const std::string& module) {
  const Files& root = missing.machine.root;
  const std::string variable = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";
  const bool secure_boot = root.bytes(variable).ends_with('\1');
  const bool enforced = root.text("/sys/module/module/parameters/sig_enforce") == "Y" ||
                        !root.matching("/proc/cmdline", "module.sig_enforce=1", ' ').empty();
  const bool locked = contains(root.text("/sys/kernel/security/lockdown"), "[integrity]");
  if (!secure_boot && !enforced && !locked) return {};
  return Finding("secure-boot", link::kernel_driver, "the kernel refuses the signature of the module {}", module)
      .seen("the module is installed and not loaded, and {}",
            secure_boot ? "Secure Boot is on" : "the kernel takes only signed modules")
      .likely(missing.system.on_host("modprobe " + module))
      .fix("{}", missing.system.on_host("mokutil --import /var/lib/dkms/mok.pub"))
      .fix("reboot and enrol that key, or turn Secure Boot off");
}

Finding not_loaded(const MissingGpu& missing, const std::string& module) {
  const Files& root = missing.machine.root;
  if (release_has(missing, missing.system.kernel, module))
    return check_signature(missing, module)
        .value_or(Finding("module-not-loaded", link::kernel_driver, "the module {} is installed and not loaded", module)
                      .seen("there is no /sys/module/{}", module)
                      .fix("{}", missing.system.on_host("modprobe " + module)));
  for (const std::string& release : root.list("/lib/modules"))
    if (release_has(missing, release, module))
      return Finding("module-not-built", link::kernel_driver, "the module {} has not been built for the running kernel",
                     module)
          .seen("kernel {} has it, and {} does not", release, missing.system.kernel)
          .fix("{}", missing.system.install(Package::kernel_headers))
          .fix("{}", missing.system.on_host("dkms autoinstall"))
          .fix("{}", missing.system.on_host("modprobe " + module));
  const bool can_see = root.has(modules_folder(missing.system.kernel) + "/modules.dep");
  return Finding("module-missing", link::kernel_driver, "the module {} is not {}", module,
                 can_see ? "installed" : "loaded")
      .seen("{} has no driver, and there is no /sys/module/{}", missing.gpu.folder(), module)
      .fix("{}", missing.gpu.vendor == nvidia ? missing.system.install(Package::nvidia_module)
                                              : "install the kernel's full set of modules")
      .fix("{}", missing.system.on_host("modprobe " + module));
}

} // namespace

Verdict check_kernel_driver(const MissingGpu& missing) {
  if (missing.system.wsl) return {};
  if (Verdict gone = check_presence(missing)) return gone;
  const std::vector<std::string> modules = modules_for(missing.gpu);
  const bool driven = std::ranges::count(modules, missing.gpu.driver) != 0;
  if (!driven && !missing.gpu.driver.empty()) return wrong_driver(missing);
  if (Verdict unfit = check_nvidia_generation(missing)) return unfit;
  if (driven)
    return missing.gpu.vendor == nvidia || !render_node_of(missing.machine, missing.gpu).empty()
               ? Verdict()
               : refused_by(missing, missing.gpu.driver);

  const auto loaded = std::ranges::find_if(
      modules, [&](const std::string& module) { return missing.machine.root.has("/sys/module/" + module); });
  const std::string& module = loaded != modules.end() ? *loaded : modules[0];
  if (Verdict forbidden = check_blacklist(missing, module); forbidden && loaded == modules.end()) return forbidden;
  if (missing.gpu.vendor != nvidia &&
      (loaded != modules.end() || release_has(missing, missing.system.kernel, module)) &&
      kernel_knows(missing) == false)
    return Finding("kernel-too-old", link::kernel_driver, "kernel {} does not know this GPU", missing.system.kernel)
        .seen("no line of its modules.alias gives {:04x}:{:04x} to {}", missing.gpu.vendor, missing.gpu.model,
              join(modules, " or "))
        .fix("install a newer kernel");
  return loaded != modules.end() ? refused_by(missing, module) : not_loaded(missing, module);
}

} // namespace candor::doctor
