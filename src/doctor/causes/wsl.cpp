// Checks WSL, where Windows owns the GPU, and Linux gets only one device node and a folder of libraries.
#include "doctor/causes/causes.hpp"

namespace candor::doctor {
Findings check_wsl(const RuleContext& context) {
  if (!context.system.wsl) return {};
  const Files& root = context.machine.root;
  for (const char* path : {"/dev/dxg", "/usr/lib/wsl/lib/libdxcore.so"})
    if (!root.has(path))
      return {Finding("wsl-no-gpu-plumbing", link::device_node, "Windows passes no GPU to this system")
                  .seen("there is no {}", path)
                  .fix("{}", context.system.container.empty()
                                 ? "wsl.exe --update  # after installing the GPU's driver in Windows"
                                 : "docker run --device /dev/dxg -v /usr/lib/wsl:/usr/lib/wsl ...")};
  Findings found;
  const BackendReport& hip = context.report_of("hip");
  if (const std::string runtime = hip.library("libhsa-runtime64.so");
      hip.devices.empty() && contains(runtime, "-packages/"))
    found.push_back(Finding("wsl-hsa-bundled", link::dependency,
                            "a Python package's own HSA runtime, which is not for WSL, is in use")
                        .seen("it is {}", runtime)
                        .likely("LD_PRELOAD=/opt/rocm/lib/libhsa-runtime64.so sycl-ls")
                        .fix("export LD_PRELOAD=/opt/rocm/lib/libhsa-runtime64.so"));
  if (context.depth == Depth::full && context.has_gpu_of(nvidia) && context.report_of("opencl").loaded &&
      root.names("/usr/lib/wsl/lib", "libnvidia-opencl").empty())
    found.push_back(Finding("wsl-no-nvidia-opencl", link::library, "NVIDIA's driver for WSL has no OpenCL")
                        .seen("/usr/lib/wsl/lib has no libnvidia-opencl")
                        .fix("use the cuda backend")
                        .harmless_if(true));
  return found;
}

} // namespace candor::doctor
