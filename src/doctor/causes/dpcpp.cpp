// For people who also use DPC++: why each of its adapters does not load.
#include "doctor/causes/causes.hpp"

#include <algorithm>

namespace candor::doctor {
namespace {

constexpr const char* loader_name = "libur_loader.so.0";

/// Beside a compiler on the PATH, or else on the search path.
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

Verdict check_file(const Scene& scene, const std::string& path) {
  const LibraryReport library = scene.machine.library(path);
  if (library.loads()) return {};
  if (library.error.empty())
    return Finding("driver-crashes", link::adapter, "{} does not survive loading", file_of(path))
        .seen("it {}", library.ending.how);
  return explain_load_error(scene, path, library.error);
}

} // namespace

Findings check_dpcpp(const Scene& scene) {
  const std::string folder = find_libraries(scene.machine);
  if (folder.empty()) return {};
  Findings found;
  const auto add = [&](const std::string& part, bool is_needed, Verdict verdict) {
    if (!verdict) return;
    verdict->note_if(!is_needed).backend = "dpc++";
    verdict->subjects = {format("DPC++'s {}", part)};
    found.push_back(*verdict);
  };
  const std::vector<std::string> runtimes = scene.machine.host.names(folder, "libsycl.so.");
  add("runtime", true, check_file(scene, folder + "/" + (runtimes.empty() ? loader_name : runtimes[0])));

  const std::pair<std::string, bool> adapters[] = {{"cuda", scene.has_gpu_of(nvidia)},
                                                   {"hip", scene.has_gpu_of(amd)},
                                                   {"level_zero", scene.has_gpu_of(intel)},
                                                   {"level_zero_v2", false},
                                                   {"opencl", true},
                                                   {"native_cpu", false}};
  for (const auto& [name, has_hardware] : adapters) {
    const std::string path = format("{}/libur_adapter_{}.so.0", folder, name);
    if (scene.machine.host.has(path))
      add(name + " adapter", has_hardware, check_file(scene, path));
    else if (has_hardware)
      add(name + " adapter", true,
          Finding("backend-not-shipped", link::adapter, "this DPC++ has been built without its {} adapter", name)
              .seen("there is no {}", path)
              .fix("use a build of DPC++ that has it, or compile with candor++"));
  }
  return found;
}

} // namespace candor::doctor
