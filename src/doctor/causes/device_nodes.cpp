// Why a GPU's device nodes are missing or do not open.
#include "doctor/causes/causes.hpp"

#include <algorithm>
#include <cerrno>

namespace candor::doctor {
namespace {

constexpr unsigned overflow_group = 65534; ///< what a group shows as that the user namespace does not map
constexpr unsigned read_and_write = 6;

std::vector<std::string> nodes_of(const Case& it) {
  if (it.system.wsl) return {}; // see check_wsl
  if (it.gpu.vendor != nvidia) {
    const std::string render = "/dev/dri/" + render_node_of(it.machine, it.gpu);
    return it.gpu.vendor == amd ? std::vector<std::string>{"/dev/kfd", render} : std::vector{render};
  }
  const std::string file = format("/proc/driver/nvidia/gpus/{}/information", it.gpu.address);
  const std::string minor = field_of(join(it.machine.root.matching(file, "Device Minor:"), "\n"), "Device Minor:");
  return minor.empty() ? std::vector<std::string>{"/dev/nvidiactl"}
                       : std::vector<std::string>{"/dev/nvidiactl", "/dev/nvidia" + minor};
}

std::string pass_in(const Case& it) {
  const std::string& container = it.system.container;
  if (container == "kubernetes")
    return format("ask for it in the pod's resources: limits: {{{}: 1}}", it.gpu.vendor == nvidia ? "nvidia.com/gpu"
                                                                          : it.gpu.vendor == amd
                                                                              ? "amd.com/gpu"
                                                                              : "gpu.intel.com/i915");
  if (container == "apptainer")
    return format("apptainer exec {} ...", it.gpu.vendor == nvidia ? "--nv"
                                           : it.gpu.vendor == amd  ? "--rocm"
                                                                   : "--bind /dev/dri");
  if (it.gpu.vendor == nvidia)
    return container == "docker" ? "docker run --gpus all ..." : "podman run --device nvidia.com/gpu=all ...";
  return format("{} run {}--device /dev/dri ...", container, it.gpu.vendor == amd ? "--device /dev/kfd " : "");
}

Finding missing(const Case& it, const std::string& node) {
  const std::string& sandbox = it.system.sandbox;
  Finding finding =
      !sandbox.empty()
          ? Finding("flatpak-sandbox", link::device_node, "the {} sandbox does not let it in", sandbox)
                .fix("{}", sandbox == "Snap" ? "snap connect NAME:opengl" : "flatpak override --user --device=all APP")
      : !it.system.container.empty()
          ? Finding("container-no-node", link::device_node, "it has not been passed into this container")
                .fix("{}", pass_in(it))
          : Finding("node-missing", link::device_node, "its device node has not been made")
                .fix("{}", it.system.as_root(it.gpu.vendor == nvidia ? "nvidia-modprobe -c 0 -u" : "udevadm trigger"));
  return finding.seen("the kernel driver {} has it, and there is no {}", it.gpu.driver, node)
      .note_if(it.is_one_of_several() && !it.system.container.empty());
}

bool is_in_group(const Case& it, unsigned group) {
  return std::ranges::count(it.system.ids("Groups"), group) != 0 ||
         std::ranges::count(it.system.ids("Gid"), group) != 0;
}

bool mode_allows(const Case& it, const FileStatus& node) {
  const std::vector<unsigned> user = it.system.ids("Uid");
  if (user.empty() || (user[0] == 0 && node.group != overflow_group)) return true;
  const unsigned bits = user[0] == node.owner         ? node.mode >> 6
                        : is_in_group(it, node.group) ? node.mode >> 3
                                                      : node.mode;
  return (bits & read_and_write) == read_and_write;
}

/// The fields of the line of /etc/passwd or /etc/group with an id.
std::vector<std::string> entry_in(const Case& it, const std::string& file, unsigned id) {
  for (const std::string& line : it.machine.root.matching(file, format(":{}:", id)))
    if (const std::vector<std::string_view> fields = split(line, ':');
        fields.size() >= 4 && fields[2] == std::to_string(id))
      return {fields.begin(), fields.end()};
  return {};
}

Finding blocked_by_policy(const Case& it) {
  if (const std::string label = it.machine.root.text("/proc/self/attr/current"); contains(label, "container_t"))
    return Finding("selinux-device", link::permission, "SELinux keeps containers from devices")
        .seen("the mode allows it, and this process is {}", label.c_str())
        .likely(it.system.on_host("ausearch -m avc -ts recent"))
        .fix("{}", it.system.on_host("setsebool -P container_use_devices true"));
  return Finding("security-policy", link::permission, "its device node does not open, though the mode allows it")
      .unknown(it.system.kernel_log("denied"));
}

Finding not_in_group(const Case& it, const FileStatus& node, const std::string& path) {
  if (node.group == overflow_group && !it.system.container.empty())
    return Finding("container-gid", link::permission, "the group of its device node is not mapped into this container")
        .fix("podman run --group-add keep-groups ...");
  const std::vector<std::string> group = entry_in(it, "/etc/group", node.group);
  const std::string name = group.empty() ? std::to_string(node.group) : group[0];
  if ((node.mode >> 3 & read_and_write) != read_and_write || node.group == 0)
    return Finding("node-mode", link::permission, "only root may use its device node")
        .fix("{}", it.system.on_host("chmod a+rw " + path));
  const std::vector<std::string> user = entry_in(it, "/etc/passwd", it.system.ids("Uid").at(0));
  if (!group.empty() && !user.empty() && std::ranges::count(split(group[3], ','), user[0]) != 0)
    return Finding("group-not-active", link::permission, "you are in the group {}, but this login is older than that",
                   name)
        .fix("newgrp {}  # or log in again", quoted(name));
  Finding finding("render-group", link::permission, "you are not in the group {}, which owns its device node", name);
  if (!it.system.container.empty()) return finding.fix("{} run --group-add {} ...", it.system.container, node.group);
  return finding.fix("sudo usermod -aG {} $USER", quoted(name)).fix("log in again");
}

Finding barred_by_cgroup(const Case& it) {
  if (it.machine.variable("SLURM_JOB_ID"))
    return Finding("slurm-no-gres", link::permission, "Slurm has not given it to this job")
        .fix("srun --gres=gpu:1 ...")
        .note_if(it.is_one_of_several());
  return Finding("cgroup-revoked", link::permission, "this process's device cgroup does not allow it")
      .fix("restart the container or the service; a reload of systemd can take devices from a running one")
      .note_if(it.is_one_of_several());
}

/// Version 1 of cgroups lists what is allowed. Version 2 does not.
bool cgroup_denies(const Case& it) {
  const std::string rules = it.machine.root.text("/sys/fs/cgroup/devices/devices.list");
  const std::string major = it.gpu.vendor == nvidia ? "c 195:" : "c 226:";
  return !rules.empty() && std::ranges::none_of(split(rules, '\n'), [&](std::string_view rule) {
    return (rule.starts_with("a ") || rule.starts_with("c *:") || rule.starts_with(major)) && contains(rule, " rw");
  });
}

/// The files under a sysroot are not this user's devices, so there the answer follows from what they say.
Outcome try_to_open(const Case& it, const std::string& path, const FileStatus& node) {
  Outcome outcome = it.machine.open_node(path);
  if (it.machine.root.place("").empty() || outcome.number != 0) return outcome;
  outcome.number = !mode_allows(it, node) ? EACCES : cgroup_denies(it) ? EPERM : 0;
  return outcome;
}

Finding refusal(const Case& it, const std::string& path, const FileStatus& node, int error) {
  if (error == EACCES) return mode_allows(it, node) ? blocked_by_policy(it) : not_in_group(it, node, path);
  if (error == EPERM) return barred_by_cgroup(it);
  if (path == "/dev/kfd")
    return Finding("amd-kfd-unsupported", link::kernel_driver, "the kernel's compute driver does not support it")
        .likely(it.system.kernel_log("kfd"))
        .fix("use Mesa's OpenCL instead: export RUSTICL_ENABLE=radeonsi");
  return Finding("node-fails", link::device_node, "the kernel driver refuses to open it")
      .unknown(it.system.kernel_log(it.gpu.vendor == nvidia ? "NVRM" : it.gpu.driver));
}

} // namespace

Verdict check_device_nodes(const Case& it) {
  for (const std::string& path : nodes_of(it)) {
    const std::optional<FileStatus> node = it.machine.root.status(path);
    // NVIDIA's library makes the nodes when it first starts.
    if (!node && it.gpu.vendor == nvidia && it.system.container.empty() && it.system.sandbox.empty() &&
        !it.backend.loaded)
      return {};
    if (!node) return missing(it, path);
    const Outcome outcome = try_to_open(it, path, *node);
    if (outcome.ending.kind == Ending::Kind::hung)
      return Finding("probe-hangs", link::device_node, "opening its device node does not return")
          .seen("{} {}", path, outcome.ending.how)
          .fix("reboot");
    if (outcome.number != 0)
      return refusal(it, path, *node, outcome.number)
          .seen("{} (mode {:o}, group {}): {}", path, node->mode, node->group, describe_errno(outcome.number));
  }
  return {};
}

} // namespace candor::doctor
