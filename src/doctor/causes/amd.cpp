// Finds out why ROCm loads but does not list a GPU.
#include "doctor/causes/causes.hpp"

#include <algorithm>

namespace candor::doctor {
namespace {

constexpr const char* topology = "/sys/class/kfd/kfd/topology/nodes";
constexpr const char* override_name = "HSA_OVERRIDE_GFX_VERSION";
constexpr uint64_t first_vega = 90000;

struct Node {
  uint64_t render_minor;
  uint64_t version; ///< 110502 for gfx1152

  std::string processor() const { return format("gfx{}{:x}{:x}", version / 10000, version / 100 % 100, version % 100); }
};

/// Returns the GPUs that AMD's compute driver in the Linux kernel has taken.
std::vector<Node> compute_nodes(Machine& machine) {
  std::vector<Node> nodes;
  for (const std::string& name : machine.root.list(topology)) {
    const std::string properties = machine.root.text(format("{}/{}/properties", topology, name));
    const Node node{number_in(field_of(properties, "drm_render_minor ")),
                    number_in(field_of(properties, "gfx_target_version "))};
    if (node.render_minor != 0) nodes.push_back(node);
  }
  return nodes;
}

/// Polaris and Fiji GPUs work only in a slot that has PCIe atomics.
bool needs_pcie_atomics(const Gpu& gpu) {
  return (gpu.model >= 0x67c0 && gpu.model <= 0x67ff) || (gpu.model >= 0x6980 && gpu.model <= 0x699f) ||
         gpu.model == 0x7300;
}

Finding not_taken(const MissingGpu& missing) {
  Finding finding = needs_pcie_atomics(missing.gpu) ? Finding("amd-no-pcie-atomics", link::kernel_driver,
                                                              "it needs PCIe atomics, which its slot or the CPU lacks")
                                                          .fix("move it to a slot that is wired to the CPU")
                                                    : Finding("amd-kfd-unsupported", link::kernel_driver,
                                                              "the kernel's compute driver does not support it");
  return finding.seen("amdgpu drives it, and {} has no node for it", topology)
      .likely(missing.system.kernel_log("kfd"))
      .fix("use Mesa's OpenCL instead: export RUSTICL_ENABLE=radeonsi");
}

Finding bad_override(const std::string& value) {
  return Finding("amd-bad-override", link::mask, "{}={} misleads ROCm", override_name, quoted(value))
      .fix("unset {}", override_name);
}

Verdict check_generation(const MissingGpu& missing) {
  if (!missing.machine.root.has(topology)) return {};
  const std::vector<Node> nodes = compute_nodes(missing.machine);
  const uint64_t minor = number_in(render_node_of(missing.machine, missing.gpu).substr(std::size("renderD") - 1));
  const auto own = std::ranges::find(nodes, minor, &Node::render_minor);
  if (own == nodes.end()) return not_taken(missing);
  const auto is_old = [](const Node& node) { return node.version < first_vega; };
  if (is_old(*own))
    return Finding("amd-gfx-unsupported", link::driver_start, "ROCm no longer supports {}", own->processor())
        .likely(tools_for("hip"))
        .fix("use Mesa's OpenCL instead: export RUSTICL_ENABLE=radeonsi");
  const auto old = std::ranges::find_if(nodes, is_old);
  if (old == nodes.end() || missing.is_one_of_several()) return {};
  return Finding("amd-old-gpu-poisons", link::driver_start, "a {} in this machine makes ROCm fail for all GPUs",
                 old->processor())
      .likely(format("docker run --device /dev/kfd --device /dev/dri/renderD{} IMAGE rocminfo", minor))
      .fix("take the old GPU out, or give the program only /dev/dri/renderD{}", minor);
}

} // namespace

Verdict check_amd(const MissingGpu& missing) {
  const std::optional<std::string> value = missing.machine.variable(override_name);
  Verdict verdict = value && missing.is_fixed_by({{override_name, std::nullopt}})
                        ? bad_override(*value).seen("without it, the driver lists the GPU")
                        : check_generation(missing);
  return verdict ? with_driver_errors(*verdict, missing.backend) : verdict;
}

/// Checks HSA_OVERRIDE_GFX_VERSION. An override within a generation is the usual way to use an unsupported GPU, but one
/// across generations makes kernels fault or hang.
Findings check_amd_override(const RuleContext& context) {
  const std::optional<std::string> value = context.machine.variable(override_name);
  if (!value || context.report_of("hip").devices.empty()) return {};
  for (const Node& node : compute_nodes(context.machine)) {
    if (node.version / 10000 == number_in(*value)) continue;
    Finding finding = bad_override(*value).seen("the GPU is a {}", node.processor());
    finding.backend = "hip";
    return {finding};
  }
  return {};
}

} // namespace candor::doctor
