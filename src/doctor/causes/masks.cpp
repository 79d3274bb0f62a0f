// Checks the environment variables that hide devices. A variable is the cause if the device appears without it.
#include "diagnostic/settings.hpp"
#include "doctor/causes/causes.hpp"

#include <algorithm>

namespace candor::doctor {
namespace {

std::vector<std::string> masks_of(std::string_view backend) {
  if (backend == "cuda") return {"CUDA_VISIBLE_DEVICES"};
  if (backend == "hip")
    return {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"};
  if (backend == "level_zero") return {"ZE_AFFINITY_MASK", "ZE_FLAT_DEVICE_HIERARCHY"};
  return {};
}

EnvironmentChanges without_those_set(Machine& machine, std::string_view backend) {
  EnvironmentChanges removed;
  for (const std::string& name : masks_of(backend))
    if (machine.variable(name)) removed[name];
  return removed;
}

std::string setting_of(Machine& machine, const std::string& name) {
  return format("{}={}", name, quoted(machine.variable(name).value_or("")));
}

Finding describe_masks(const MissingGpu& missing, const std::vector<std::string>& names, const std::string& settings) {
  const std::string first = missing.machine.variable(names[0]).value_or("");
  if (first == "NoDevFiles" ||
      (missing.machine.variable("SLURM_JOB_ID") && !missing.machine.variable("SLURM_JOB_GPUS") &&
       !missing.machine.variable("SLURM_STEP_GPUS") && !missing.is_one_of_several()))
    return Finding("slurm-no-gres", link::mask, "this Slurm job has asked for no GPU")
        .seen("{}", settings)
        .fix("srun --gres=gpu:1 ...");
  Finding finding(missing.gpu.vendor == intel ? "ze-affinity-mask" : "device-mask", link::mask, "{} hides it",
                  settings);
  if (missing.gpu.vendor == amd && names.size() > 1) {
    finding.cause = "rocr-hip-double-mask";
    finding.seen("each mask counts only the GPUs that the one before it has left");
  }
  if (missing.is_one_of_several()) finding.seen("the others are numbered from 0, whatever their numbers in the mask");
  return finding.fix("unset {}", join(names, " ")).harmless_if(missing.is_one_of_several());
}

} // namespace

Verdict check_masks(const MissingGpu& missing) {
  const EnvironmentChanges removed = without_those_set(missing.machine, missing.backend.name);
  if (removed.empty() || !missing.is_fixed_by(removed)) return {};
  std::vector<std::string> names;
  std::vector<std::string> settings;
  for (const std::string& name : masks_of(missing.backend.name))
    if (removed.contains(name)) {
      names.push_back(name);
      settings.push_back(setting_of(missing.machine, name));
    }
  Finding finding = describe_masks(missing, names, join(settings, " with "));
  with_driver_errors(finding, missing.backend).seen("without {}, the driver lists it", join(names, " and "));
  for (const std::string& name : names)
    if (missing.machine.viewpoint() == "this process" &&
        std::ranges::count(missing.machine.root.matching("/proc/self/environ", name + "=", '\0'),
                           name + "=" + missing.machine.variable(name).value_or("")) == 0)
      finding.seen("the program has set {} itself", name);
  return finding;
}

Findings check_selector(const RuleContext& context) {
  const char* name = settings::device_selector.name;
  if (context.changes.contains(name) || trim(context.machine.variable(name).value_or("")).empty()) return {};
  size_t visible = 0;
  std::vector<std::string> hidden;
  Findings found;
  for (const BackendReport& backend : context.seen.backends) {
    const auto count = std::ranges::count(backend.devices, false, &DeviceReport::hidden);
    visible += count;
    for (const DeviceReport& device : backend.devices)
      if (device.hidden) hidden.push_back(format("{} ({})", device.id, device.name));
    for (const auto& mask : count == 0 && !backend.devices.empty() ? without_those_set(context.machine, backend.name)
                                                                   : EnvironmentChanges())
      found.push_back(Finding("mask-renumbering", link::mask, "{} counts the {} devices that {} leaves, from 0", name,
                              backend.devices.size(), setting_of(context.machine, mask.first))
                          .fix("export {}={}:0", name, backend.name));
    if (!backend.asked && backend.name == "cpu") hidden.emplace_back("cpu:0");
  }
  for (const Gpu& gpu : context.seen.hardware)
    if (!gpu.backend.empty() && !context.report_of(gpu.backend).asked && gpu.devices.empty())
      hidden.push_back(gpu.name());
  if (visible != 0) found.clear();
  if (hidden.empty()) return found;
  found.push_back(Finding(visible == 0 ? "selector-no-match" : "selector-hides", link::mask, "{} hides {}",
                          setting_of(context.machine, name), join(hidden))
                      .fix("unset {}", name)
                      .harmless_if(visible != 0));
  return found;
}

} // namespace candor::doctor
