// Why no kernel driver, or the wrong one, has a GPU.
#include "doctor/causes/causes.hpp"

#include <algorithm>
#include <fnmatch.h>

namespace candor::doctor {
namespace {

Verdict check_presence(const Case& it) {
  if (!it.machine.root.bytes(it.gpu.folder() + "/config").starts_with("\xff\xff\xff\xff")) return {};
  return Finding("fell-off-bus", link::hardware, "it no longer answers on the PCI bus")
      .seen("{}/config reads as all ones", it.gpu.folder())
      .fix("switch the machine off and on; if it happens again, check the card's power, cooling and seat");
}

Finding wrong_driver(const Case& it) {
  const std::string& driver = it.gpu.driver;
  const std::string wanted = modules_for(it.gpu)[0];
  Finding finding(driver == "nouveau" ? "nouveau-bound" : "other-driver-bound", link::kernel_driver,
                  "the kernel driver {} has it, not {}", driver, wanted);
  finding.seen("{}/driver is {}", it.gpu.folder(), driver);
  if (driver == "vfio-pci" || driver == "pci-stub")
    return finding.note_if(true).fix(
        "it is kept for a virtual machine; to use it here, take its id out of the options of {}", driver);
  return finding
      .fix("echo blacklist {0} | {1}", quoted(driver),
           it.system.on_host("tee /etc/modprobe.d/blacklist-" + quoted(driver) + ".conf"))
      .fix("{}", it.system.rebuild_initramfs())
      .fix("reboot");
}

std::string modules_folder(const std::string& release) { return "/lib/modules/" + release; }

/// Debian calls NVIDIA's `nvidia-current`.
bool release_has(const Case& it, const std::string& release, const std::string& module) {
  return std::ranges::any_of(it.machine.root.matching(modules_folder(release) + "/modules.dep", "/" + module),
                             [&](const std::string& line) {
                               const std::string file = file_of(line.substr(0, line.find(':')));
                               return file.starts_with(module + ".ko") || file.starts_with(module + "-current.ko") ||
                                      file.starts_with(module + "-current-open.ko");
                             });
}

Verdict check_blacklist(const Case& it, const std::string& module) {
  const Files& root = it.machine.root;
  for (const std::string& word : root.matching("/proc/cmdline", "blacklist=", ' '))
    if (std::ranges::count(split(std::string_view(word).substr(word.find('=') + 1), ','), module) != 0)
      return Finding("module-blacklisted", link::kernel_driver, "the kernel's command line forbids the module {}",
                     module)
          .seen("/proc/cmdline has {}", word)
          .fix("take it off the kernel's command line, and reboot");
  if (it.gpu.vendor != nvidia && !root.matching("/proc/cmdline", "nomodeset", ' ').empty())
    return Finding("module-blacklisted", link::kernel_driver, "`nomodeset` keeps the module {} from starting", module)
        .seen("/proc/cmdline has nomodeset")
        .fix("take it off the kernel's command line, and reboot");
  for (const std::string& file : root.list("/etc/modprobe.d"))
    if (file.ends_with(".conf") &&
        std::ranges::count(root.matching("/etc/modprobe.d/" + file, "blacklist"), "blacklist " + module) != 0)
      return Finding("module-blacklisted", link::kernel_driver, "the module {} is blacklisted", module)
          .seen("/etc/modprobe.d/{} has `blacklist {}`", file, module)
          .fix("{}", it.system.on_host("modprobe " + module))
          .fix("to keep it after a reboot, remove that line");
  return {};
}

/// Empty if the kernel's table of ids cannot be read.
std::optional<bool> kernel_knows(const Case& it) {
  const std::string own = it.machine.root.text(it.gpu.folder() + "/modalias");
  const std::vector<std::string> aliases = it.machine.root.matching(
      modules_folder(it.system.kernel) + "/modules.alias", format("pci:v{:08X}d{:08X}", it.gpu.vendor, it.gpu.model));
  if (own.empty() || !it.machine.root.has(modules_folder(it.system.kernel) + "/modules.alias")) return std::nullopt;
  std::vector<std::string> all = it.machine.root.matching(modules_folder(it.system.kernel) + "/modules.alias",
                                                          format("pci:v{:08X}d*", it.gpu.vendor));
  all.insert(all.end(), aliases.begin(), aliases.end());
  return std::ranges::any_of(all, [&](const std::string& line) {
    const std::vector<std::string_view> words = split(line, ' '); // alias PATTERN MODULE
    return words.size() == 3 && std::ranges::count(modules_for(it.gpu), words[2]) != 0 &&
           fnmatch(std::string(words[1]).c_str(), own.c_str(), 0) == 0;
  });
}

Finding refused_by(const Case& it, const std::string& module) {
  Finding finding =
      it.gpu.vendor == nvidia
          ? Finding("module-refused-gpu", link::kernel_driver, "the module nvidia is loaded, and has not taken it")
                .unknown(it.system.kernel_log("NVRM"))
          : Finding("firmware-missing", link::kernel_driver, "{} failed to start it, for lack of firmware", module)
                .likely(it.system.kernel_log(module + ".*(firmware|probe|fail)"))
                .fix("{}", it.system.install(it.gpu.vendor == amd ? Package::amd_firmware : Package::intel_firmware))
                .fix("{}", it.system.rebuild_initramfs());
  finding.seen("/sys/module/{} exists, and {} has no {}", module, it.gpu.folder(),
               it.gpu.driver.empty() ? "driver" : "render node");
  if (it.gpu.vendor == intel && it.gpu.driver.empty())
    finding.fix("if the log asks for force_probe, add {}.force_probe={:04x} to the kernel's command line", module,
                it.gpu.model);
  return finding;
}

Verdict check_signature(const Case& it, const std::string& module) {
  const Files& root = it.machine.root;
  const std::string variable = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";
  const bool secure_boot = root.bytes(variable).ends_with('\1');
  const bool enforced = root.text("/sys/module/module/parameters/sig_enforce") == "Y" ||
                        !root.matching("/proc/cmdline", "module.sig_enforce=1", ' ').empty();
  const bool locked = contains(root.text("/sys/kernel/security/lockdown"), "[integrity]");
  if (!secure_boot && !enforced && !locked) return {};
  return Finding("secure-boot", link::kernel_driver, "the kernel refuses the signature of the module {}", module)
      .seen("the module is installed and not loaded, and {}",
            secure_boot ? "Secure Boot is on" : "the kernel takes only signed modules")
      .likely(it.system.on_host("modprobe " + module))
      .fix("{}", it.system.on_host("mokutil --import /var/lib/dkms/mok.pub"))
      .fix("reboot and enrol that key, or turn Secure Boot off");
}

Finding not_loaded(const Case& it, const std::string& module) {
  const Files& root = it.machine.root;
  if (release_has(it, it.system.kernel, module))
    return check_signature(it, module)
        .value_or(Finding("module-not-loaded", link::kernel_driver, "the module {} is installed and not loaded", module)
                      .seen("there is no /sys/module/{}", module)
                      .fix("{}", it.system.on_host("modprobe " + module)));
  for (const std::string& release : root.list("/lib/modules"))
    if (release_has(it, release, module))
      return Finding("module-not-built", link::kernel_driver, "the module {} has not been built for the running kernel",
                     module)
          .seen("kernel {} has it, and {} does not", release, it.system.kernel)
          .fix("{}", it.system.install(Package::kernel_headers))
          .fix("{}", it.system.on_host("dkms autoinstall"))
          .fix("{}", it.system.on_host("modprobe " + module));
  const bool can_see = root.has(modules_folder(it.system.kernel) + "/modules.dep");
  return Finding("module-missing", link::kernel_driver, "the module {} is not {}", module,
                 can_see ? "installed" : "loaded")
      .seen("{} has no driver, and there is no /sys/module/{}", it.gpu.folder(), module)
      .fix("{}", it.gpu.vendor == nvidia ? it.system.install(Package::nvidia_module)
                                         : "install the kernel's full set of modules")
      .fix("{}", it.system.on_host("modprobe " + module));
}

} // namespace

Verdict check_kernel_driver(const Case& it) {
  if (it.system.wsl) return {};
  if (Verdict gone = check_presence(it)) return gone;
  const std::vector<std::string> modules = modules_for(it.gpu);
  const bool driven = std::ranges::count(modules, it.gpu.driver) != 0;
  if (!driven && !it.gpu.driver.empty()) return wrong_driver(it);
  if (Verdict unfit = check_nvidia_generation(it)) return unfit;
  if (driven)
    return it.gpu.vendor == nvidia || !render_node_of(it.machine, it.gpu).empty() ? Verdict()
                                                                                  : refused_by(it, it.gpu.driver);

  const auto loaded = std::ranges::find_if(
      modules, [&](const std::string& module) { return it.machine.root.has("/sys/module/" + module); });
  const std::string& module = loaded != modules.end() ? *loaded : modules[0];
  if (Verdict forbidden = check_blacklist(it, module); forbidden && loaded == modules.end()) return forbidden;
  if (it.gpu.vendor != nvidia && (loaded != modules.end() || release_has(it, it.system.kernel, module)) &&
      kernel_knows(it) == false)
    return Finding("kernel-too-old", link::kernel_driver, "kernel {} does not know this GPU", it.system.kernel)
        .seen("no line of its modules.alias gives {:04x}:{:04x} to {}", it.gpu.vendor, it.gpu.model,
              join(modules, " or "))
        .fix("install a newer kernel");
  return loaded != modules.end() ? refused_by(it, module) : not_loaded(it, module);
}

} // namespace candor::doctor
