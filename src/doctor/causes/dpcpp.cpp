// Finds out why an adapter of DPC++ does not load, for people who also use DPC++.
#include "doctor/causes/causes.hpp"

#include <algorithm>

namespace candor::doctor {
namespace {

constexpr const char* loader_name = "libur_loader.so.0";

/// Returns the folder of DPC++'s libraries. It looks beside a compiler on the PATH, and then on the library search
/// path.
std::string find_libraries(Machine& machine) {
  std::vector<std::string> folders;
  for (const std::string& folder : items_in(machine.variable("PATH")))
    if (machine.host.has(folder + "/sycl-ls") || machine.host.has(folder + "/icpx"))
      folders.push_back(folder_of(folder.ends_with('/') ? folder_of(folder) : folder) + "/lib");
  for (const std::string& folder : items_in(machine.variable("LD_LIBRARY_PATH"))) folders.push_back(folder);
  const auto found = std::ranges::find_if(
      folders, [&](const std::string& folder) { return machine.host.has(folder + "/" + loader_name); });
  return found == folders.end() ? "" : *found;
}

Verdict check_file(const RuleContext& context, const std::string& path) {
  const LibraryReport library = context.machine.library(path);
  if (library.loads()) return {};
  if (library.error.empty())
    return Finding("driver-crashes", link::adapter, "{} does not survive loading", file_of(path))
        .seen("it {}", library.ending.how);
  return explain_load_error(context, path, library.error);
}

} // namespace

Findings check_dpcpp(const RuleContext& context) {
  const std::string folder = find_libraries(context.machine);
  if (folder.empty()) return {};
  Findings found;
  const auto add = [&](const std::string& part, bool is_needed, Verdict verdict) {
    if (!verdict) return;
    verdict->harmless_if(!is_needed).backend = "dpc++";
    verdict->subjects = {format("DPC++'s {}", part)};
    found.push_back(*verdict);
  };
  const std::vector<std::string> runtimes = context.machine.host.names(folder, "libsycl.so.");
  add("runtime", true, check_file(context, folder + "/" + (runtimes.empty() ? loader_name : runtimes[0])));

  const std::pair<std::string, bool> adapters[] = {{"cuda", context.has_gpu_of(nvidia)},
                                                   {"hip", context.has_gpu_of(amd)},
                                                   {"level_zero", context.has_gpu_of(intel)},
                                                   {"level_zero_v2", false},
                                                   {"opencl", true},
                                                   {"native_cpu", false}};
  for (const auto& [name, has_hardware] : adapters) {
    const std::string path = format("{}/libur_adapter_{}.so.0", folder, name);
    if (context.machine.host.has(path))
      add(name + " adapter", has_hardware, check_file(context, path));
    else if (has_hardware)
      add(name + " adapter", true,
          Finding("backend-not-shipped", link::adapter, "this DPC++ has been built without its {} adapter", name)
              .seen("there is no {}", path)
              .fix("use a build of DPC++ that has it, or compile with candor++"));
  }
  return found;
}

} // namespace candor::doctor
