// Explains devices that are listed but do not work.
#include "doctor/causes/causes.hpp"

namespace candor::doctor {
namespace {

constexpr long long cuda_device_unavailable = 46;
constexpr long long hip_no_binary_for_gpu = 209;

Finding unsupported_amd_gpu(const DeviceReport& device) {
  return Finding("amd-gfx-unsupported", link::kernel, "this ROCm or this LLVM has no support for {}", device.version)
      .fix("update ROCm; for a gfx103x, export HSA_OVERRIDE_GFX_VERSION=10.3.0");
}

} // namespace

Finding explain_no_kernels(const RuleContext& context, const DeviceReport& device) {
  const std::string& reason = device.no_kernels;
  if (device.id.starts_with("cuda:"))
    return Finding("nv-driver-too-old", link::driver_start, "{}", reason)
        .seen("it has compute capability {}, and a driver for {}", device.version, device.driver)
        .fix("{}", number_in(device.version) < 7 ? "use a newer GPU" : context.system.install(Package::nvidia_module));
  if (contains(reason, "does not know the AMD GPU"))
    return unsupported_amd_gpu(device).seen("{}", reason).harmless_if(!device.id.starts_with("hip:"));
  const char* cause = contains(reason, "SPIR-V") ? "opencl-no-spirv"
                      : contains(reason, "SVM")  ? "opencl-no-usm"
                                                 : "no-kernels";
  // This is only a note: if it makes a GPU unusable, that GPU has a finding of its own.
  return Finding(cause, link::driver_start, "it cannot run SYCL kernels: {}", reason)
      .fix("use the {} backend", device.type == "cpu"         ? "cpu"
                                 : device.vendor_id == nvidia ? "cuda"
                                 : device.vendor_id == amd    ? "hip"
                                                              : "level_zero")
      .harmless_if(true);
}

Finding explain_failed_kernel(const DeviceReport& device, const Outcome& outcome) {
  const std::string backend = device.id.substr(0, device.id.find(':'));
  if (!outcome.failure)
    return with_driver_errors(Finding(outcome.ending.kind == Ending::Kind::hung ? "probe-hangs" : "driver-crashes",
                                      link::kernel, "it is listed, and does not survive a kernel")
                                  .seen("the process {}", outcome.ending.how)
                                  .fix("update or reinstall the driver"),
                              {.ending = outcome.ending});
  const Diagnostic& failure = *outcome.failure;
  Finding finding("kernel-fails", link::kernel, "it is listed, and cannot run a kernel");
  if (const std::string function(failure.fact("usm")); !function.empty())
    finding = Finding("usm-fails", link::kernel, "it runs kernels, and its memory from {} does not work", function);
  if (backend == "cuda" && failure.native.number == cuda_device_unavailable)
    finding = Finding("nv-exclusive-busy", link::kernel, "it takes one process at a time, and another has it")
                  .likely("nvidia-smi --query-gpu=compute_mode --format=csv; nvidia-smi")
                  .fix("wait for that process, or share the GPU through MPS");
  else if (backend == "hip" &&
           (failure.native.number == hip_no_binary_for_gpu || contains(failure.message, "does not know the AMD GPU")))
    finding = unsupported_amd_gpu(device);
  else if (failure.fixes.empty())
    finding.unknown(tools_for(backend));
  else
    finding.fixes = failure.fixes;
  return with_driver_errors(finding, {.problems = {failure}, .ending = outcome.ending});
}

Finding explain_no_shared_usm() {
  return Finding("no-shared-usm", link::kernel, "its driver offers no shared memory, so malloc_shared throws")
      .fix("use buffers or malloc_device; for a virtual GPU, have its host enable unified memory");
}

} // namespace candor::doctor
