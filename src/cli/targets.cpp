#include "cli/targets.hpp"

#include "adapter/amd.hpp"
#include "diagnostic/text.hpp"

#include <algorithm>
#include <regex>

namespace candor::cli {
namespace {

std::vector<LowerRequest> variants_for(const KernelFacts& facts, uint64_t index, const Target& target) {
  Variant variant;
  if (facts.kind == KernelKind::single_task) return {{index, target, variant}};
  variant.local = fixed_local(facts);
  std::vector<LowerRequest> requests;
  for (const bool wide : {false, true})
    for (const bool offset : {false, true}) {
      variant.wide = wide;
      variant.offset = offset;
      requests.push_back({index, target, variant});
    }
  return requests;
}

} // namespace

Target target_named(std::string_view given) {
  constexpr uint32_t gpu_group = 1024;
  constexpr uint32_t cpu_group = 8192;
  const std::string name = lower_case(trim(given));
  std::smatch parts;
  const auto is = [&](const char* pattern) {
    return name.size() < 32 && std::regex_match(name, parts, std::regex(pattern));
  };
  if (is("x86[-_]64(?:[-_](v[234]))?"))
    return {TargetFamily::cpu,
            parts[1].matched ? "x86-64-" + parts[1].str() : "x86-64",
            "",
            cpu_group,
            16,
            true,
            abi::argument_alignment,
            false,
            true};
  if (is("(?:nvidia_gpu_)?sm_?([7-9]|[1-9][0-9])[0-9][af]?")) {
    // This must match what adapter/cuda/devices.cpp chooses for a launch.
    const int major = std::min(std::stoi(parts[1]), 9);
    return {
        TargetFamily::ptx, format("sm_{}0", major), major == 9 ? "+ptx78" : "+ptx77", gpu_group, 32, true, 16, true};
  }
  if (is("(?:amd_gpu_)?(gfx[0-9a-f]{3,4})"))
    return {TargetFamily::amdgcn, parts[1], "", gpu_group, adapter::amd_wavefront(parts[1].str()), true, 16};
  if (is("spir-?v(?:64)?|spir64")) return {TargetFamily::spirv, "v1.2", "", cpu_group, 16, true, 8};
  throw std::invalid_argument(format("`{}` is no target. There are x86-64 and x86-64-v2 to -v4, sm_70 and later, AMD's "
                                     "names such as gfx942, and spirv",
                                     given));
}

std::vector<LowerRequest> requests_for(const KernelFacts& facts, uint64_t index, Target target) {
  if (target.family == TargetFamily::ptx && abi::argument_bytes(facts.closure_size, true) > 4096)
    target.features = "+ptx81";
  std::vector<LowerRequest> requests = variants_for(facts, index, target);
  if (target.family != TargetFamily::amdgcn) return requests;
  target.features = "code-object-v4"; // ROCm 5 needs this older format.
  std::ranges::move(variants_for(facts, index, target), std::back_inserter(requests));
  return requests;
}

} // namespace candor::cli
