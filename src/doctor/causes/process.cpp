// Explains drivers that crash or hang, and faults that occur only in one process.
#include "diagnostic/settings.hpp"
#include "doctor/causes/causes.hpp"

namespace candor::doctor {
namespace {

constexpr long long out_of_memory = 2; ///< the error number in both CUDA and HIP

/// Linux sets a flag for a process that has forked and not called exec since.
bool is_forked(Machine& machine) {
  constexpr uint64_t forked_without_exec = 0x40;
  constexpr size_t flags_after_name = 7;
  const std::string status = machine.root.text("/proc/self/stat");
  const std::vector<std::string_view> fields = split(std::string_view(status).substr(status.rfind(')') + 1), ' ');
  return fields.size() > flags_after_name && (number_in(fields[flags_after_name]) & forked_without_exec) != 0;
}

Verdict check_address_space(const MissingGpu& missing) {
  const bool allows_gap = contains(missing.machine.variable("ASAN_OPTIONS").value_or(""), "protect_shadow_gap=0");
  const bool no_memory = missing.gpu.vendor != intel && missing.backend.native_error() == out_of_memory;
  if (no_memory && missing.machine.has_address_sanitizer() && !allows_gap)
    return Finding("asan-shadow-gap", link::driver_start, "AddressSanitizer guards addresses that the driver needs")
        .likely("ASAN_OPTIONS=protect_shadow_gap=0 PROGRAM")
        .fix("{}", prepend_command("ASAN_OPTIONS", "protect_shadow_gap=0"));
  const std::string limit = field_of(
      join(missing.machine.root.matching("/proc/self/limits", "Max address space"), "\n"), "Max address space");
  if (!no_memory || number_in(limit) == 0) return {};
  return Finding("rlimit-as", link::driver_start, "the limit on address space is too low for the driver")
      .seen("the limit is {}", describe_bytes(number_in(limit)))
      .likely("(ulimit -v unlimited; sycl-ls)")
      .fix("ulimit -v unlimited");
}

} // namespace

Verdict check_crash_or_hang(const RuleContext& context, const BackendReport& backend) {
  const Ending& ending = backend.ending;
  if (ending.kind == Ending::Kind::answered) return {};
  if (ending.how.starts_with("could not be probed"))
    return Finding("probe-missing", link::adapter, "candor-probe does not start")
        .seen("it {}", ending.how)
        .fix("install Candor again");
  // The dynamic loader may have refused to start the probe itself, because of the preloaded libraries.
  if (const size_t start = ending.output.find("candor-probe: ");
      start != std::string::npos && contains(ending.output, "version `"))
    return explain_load_error(context, "libcandor.so.0", std::string(split(ending.output.substr(start + 14), '\n')[0]));

  const bool hung = ending.kind == Ending::Kind::hung;
  Finding finding = contains(ending.output, "registered more than once")
                        ? Finding("llvm-option-clash", link::driver_start,
                                  "two drivers that share one LLVM abort when both are loaded")
                              .fix("move one of their files out of /etc/OpenCL/vendors")
                        : Finding(hung ? "probe-hangs" : "driver-crashes", link::driver_start,
                                  "the {} driver {} as it starts", backend.name, hung ? "hangs" : "crashes");
  with_driver_errors(finding.seen("it {}", ending.how), backend);
  return finding.fix("export {}='!{}:*'  # to go on without it", settings::device_selector.name, backend.name)
      .fix("update or reinstall the driver{}", hung ? ", or reboot" : "");
}

Verdict check_process(const MissingGpu& missing) {
  if (Verdict verdict = check_address_space(missing)) return with_driver_errors(*verdict, missing.backend);
  const std::string viewpoint = missing.machine.viewpoint();
  if (viewpoint.empty() ||
      missing.machine.backend_in_plain_process(missing.backend.name).devices.size() <= missing.backend.devices.size())
    return {};
  Finding finding =
      is_forked(missing.machine)
          ? Finding("fork-after-init", link::driver_start, "the driver was started before this process was forked")
                .fix("start the child with exec (in Python, the `spawn` method), or fork before anything uses the GPU")
          : Finding("process-only", link::driver_start, "something in {} keeps the driver from listing it", viewpoint)
                .unknown("LD_DEBUG=libs PROGRAM");
  return with_driver_errors(finding.seen("a new process finds it"), missing.backend);
}

} // namespace candor::doctor
