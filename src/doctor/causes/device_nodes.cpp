// Finds out why a GPU's device nodes are missing or cannot be opened.
#include "doctor/causes/causes.hpp"

#include <algorithm>
#include <cerrno>

namespace candor::doctor {
namespace {

constexpr unsigned overflow_group = 65534; ///< A group that the user namespace does not map appears with this id.
constexpr unsigned read_and_write = 6;

std::vector<std::string> nodes_of(const MissingGpu& missing) {
  if (missing.system.wsl) return {}; // check_wsl covers its one device node.
  if (missing.gpu.vendor != nvidia) {
    const std::string render = "/dev/dri/" + render_node_of(missing.machine, missing.gpu);
    return missing.gpu.vendor == amd ? std::vector<std::string>{"/dev/kfd", render} : std::vector{render};
  }
  const std::string file = format("/proc/driver/nvidia/gpus/{}/information", missing.gpu.address);
  const std::string minor = field_of(join(missing.machine.root.matching(file, "Device Minor:"), "\n"), "Device Minor:");
  return minor.empty() ? std::vector<std::string>{"/dev/nvidiactl"}
                       : std::vector<std::string>{"/dev/nvidiactl", "/dev/nvidia" + minor};
}

std::string pass_in(const MissingGpu& missing) {
  const std::string& container = missing.system.container;
  if (container == "kubernetes")
    return format("ask for it in the pod's resources: limits: {{{}: 1}}",
                  missing.gpu.vendor == nvidia ? "nvidia.com/gpu"
                  : missing.gpu.vendor == amd  ? "amd.com/gpu"
                                               : "gpu.intel.com/i915");
  if (container == "apptainer")
    return format("apptainer exec {} ...", missing.gpu.vendor == nvidia ? "--nv"
                                           : missing.gpu.vendor == amd  ? "--rocm"
                                                                        : "--bind /dev/dri");
  if (missing.gpu.vendor == nvidia)
    return container == "docker" ? "docker run --gpus all ..." : "podman run --device nvidia.com/gpu=all ...";
  return format("{} run {}--device /dev/dri ...", container, missing.gpu.vendor == amd ? "--device /dev/kfd " : "");
}

Finding explain_absent_node(const MissingGpu& missing, const std::string& node) {
  const std::string& sandbox = missing.system.sandbox;
  Finding finding =
      !sandbox.empty()
          ? Finding("flatpak-sandbox", link::device_node, "the {} sandbox does not let it in", sandbox)
                .fix("{}", sandbox == "Snap" ? "snap connect NAME:opengl" : "flatpak override --user --device=all APP")
      : !missing.system.container.empty()
          ? Finding("container-no-node", link::device_node, "it has not been passed into this container")
                .fix("{}", pass_in(missing))
          : Finding("node-missing", link::device_node, "its device node has not been made")
                .fix("{}", missing.system.as_root(missing.gpu.vendor == nvidia ? "nvidia-modprobe -c 0 -u"
                                                                               : "udevadm trigger"));
  return finding.seen("the kernel driver {} has it, and there is no {}", missing.gpu.driver, node)
      .harmless_if(missing.is_one_of_several() && !missing.system.container.empty());
}

bool is_in_group(const MissingGpu& missing, unsigned group) {
  return std::ranges::count(missing.system.ids("Groups"), group) != 0 ||
         std::ranges::count(missing.system.ids("Gid"), group) != 0;
}

bool mode_allows(const MissingGpu& missing, const FileStatus& node) {
  const std::vector<unsigned> user = missing.system.ids("Uid");
  if (user.empty() || (user[0] == 0 && node.group != overflow_group)) return true;
  const unsigned bits = user[0] == node.owner              ? node.mode >> 6
                        : is_in_group(missing, node.group) ? node.mode >> 3
                                                           : node.mode;
  return (bits & read_and_write) == read_and_write;
}

/// Returns the fields of the line with this id in /etc/passwd or /etc/group.
std::vector<std::string> entry_in(const MissingGpu& missing, const std::string& file, unsigned id) {
  for (const std::string& line : missing.machine.root.matching(file, format(":{}:", id)))
    if (const std::vector<std::string_view> fields = split(line, ':');
        fields.size() >= 4 && fields[2] == std::to_string(id))
      return {fields.begin(), fields.end()};
  return {};
}

Finding blocked_by_policy(const MissingGpu& missing) {
  if (const std::string label = missing.machine.root.text("/proc/self/attr/current"); contains(label, "container_t"))
    return Finding("selinux-device", link::permission, "SELinux keeps containers from devices")
        .seen("the mode allows it, and this process is {}", label.c_str())
        .likely(missing.system.on_host("ausearch -m avc -ts recent"))
        .fix("{}", missing.system.on_host("setsebool -P container_use_devices true"));
  return Finding("security-policy", link::permission, "its device node does not open, though the mode allows it")
      .unknown(missing.system.kernel_log("denied"));
}

Finding not_in_group(const MissingGpu& missing, const FileStatus& node, const std::string& path) {
  if (node.group == overflow_group && !missing.system.container.empty())
    return Finding("container-gid", link::permission, "the group of its device node is not mapped into this container")
        .fix("podman run --group-add keep-groups ...");
  const std::vector<std::string> group = entry_in(missing, "/etc/group", node.group);
  const std::string name = group.empty() ? std::to_string(node.group) : group[0];
  if ((node.mode >> 3 & read_and_write) != read_and_write || node.group == 0)
    return Finding("node-mode", link::permission, "only root may use its device node")
        .fix("{}", missing.system.on_host("chmod a+rw " + path));
  const std::vector<std::string> user = entry_in(missing, "/etc/passwd", missing.system.ids("Uid").at(0));
  if (!group.empty() && !user.empty() && std::ranges::count(split(group[3], ','), user[0]) != 0)
    return Finding("group-not-active", link::permission, "you are in the group {}, but this login is older than that",
                   name)
        .fix("newgrp {}  # or log in again", quoted(name));
  Finding finding("render-group", link::permission, "you are not in the group {}, which owns its device node", name);
  if (!missing.system.container.empty())
    return finding.fix("{} run --group-add {} ...", missing.system.container, node.group);
  return finding.fix("sudo usermod -aG {} $USER", quoted(name)).fix("log in again");
}

Finding barred_by_cgroup(const MissingGpu& missing) {
  if (missing.machine.variable("SLURM_JOB_ID"))
    return Finding("slurm-no-gres", link::permission, "Slurm has not given it to this job")
        .fix("srun --gres=gpu:1 ...")
        .harmless_if(missing.is_one_of_several());
  return Finding("cgroup-revoked", link::permission, "this process's device cgroup does not allow it")
      .fix("restart the container or the service; a reload of systemd can take devices from a running one")
      .harmless_if(missing.is_one_of_several());
}

/// Only version 1 of cgroups lists the allowed devices, so with version 2 a denial cannot be seen.
bool cgroup_denies(const MissingGpu& missing) {
  const std::string rules = missing.machine.root.text("/sys/fs/cgroup/devices/devices.list");
  const std::string major = missing.gpu.vendor == nvidia ? "c 195:" : "c 226:";
  return !rules.empty() && std::ranges::none_of(split(rules, '\n'), [&](std::string_view rule) {
    return (rule.starts_with("a ") || rule.starts_with("c *:") || rule.starts_with(major)) && contains(rule, " rw");
  });
}

/// Tries to open a device node. Under a sysroot the files are not real devices, so the result is derived from their
/// owner and mode.
Outcome try_to_open(const MissingGpu& missing, const std::string& path, const FileStatus& node) {
  Outcome outcome = missing.machine.open_node(path);
  if (missing.machine.root.place("").empty() || outcome.number != 0) return outcome;
  outcome.number = !mode_allows(missing, node) ? EACCES : cgroup_denies(missing) ? EPERM : 0;
  return outcome;
}

Finding refusal(const MissingGpu& missing, const std::string& path, const FileStatus& node, int error) {
  if (error == EACCES)
    return mode_allows(missing, node) ? blocked_by_policy(missing) : not_in_group(missing, node, path);
  if (error == EPERM) return barred_by_cgroup(missing);
  if (path == "/dev/kfd")
    return Finding("amd-kfd-unsupported", link::kernel_driver, "the kernel's compute driver does not support it")
        .likely(missing.system.kernel_log("kfd"))
        .fix("use Mesa's OpenCL instead: export RUSTICL_ENABLE=radeonsi");
  return Finding("node-fails", link::device_node, "the kernel driver refuses to open it")
      .unknown(missing.system.kernel_log(missing.gpu.vendor == nvidia ? "NVRM" : missing.gpu.driver));
}

} // namespace

Verdict check_device_nodes(const MissingGpu& missing) {
  for (const std::string& path : nodes_of(missing)) {
    const std::optional<FileStatus> node = missing.machine.root.status(path);
    // NVIDIA's library makes the nodes when it first starts.
    if (!node && missing.gpu.vendor == nvidia && missing.system.container.empty() && missing.system.sandbox.empty() &&
        !missing.backend.loaded)
      return {};
    if (!node) return explain_absent_node(missing, path);
    const Outcome outcome = try_to_open(missing, path, *node);
    if (outcome.ending.kind == Ending::Kind::hung)
      return Finding("probe-hangs", link::device_node, "opening its device node does not return")
          .seen("{} {}", path, outcome.ending.how)
          .fix("reboot");
    if (outcome.number != 0)
      return refusal(missing, path, *node, outcome.number)
          .seen("{} (mode {:o}, group {}): {}", path, node->mode, node->group, describe_errno(outcome.number));
  }
  return {};
}

} // namespace candor::doctor
