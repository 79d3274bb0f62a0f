#include "hip_runtimes.hpp"

#include "failures.hpp"

#include <filesystem>
#include <link.h>

namespace candor::python {
namespace {

struct LoadedRuntimes {
  unsigned long long changes = 0; ///< how many libraries the process had loaded and unloaded when these were listed
  std::vector<std::string> paths;
};

unsigned long long count_library_changes() {
  unsigned long long changes = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* out) {
        *static_cast<unsigned long long*>(out) = library->dlpi_adds + library->dlpi_subs;
        return 1;
      },
      &changes);
  return changes;
}

std::vector<std::string> list_hip_runtimes() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* out) {
        if (std::filesystem::path(library->dlpi_name).filename().native().starts_with("libamdhip64"))
          static_cast<std::vector<std::string>*>(out)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

} // namespace

void require_one_hip_runtime() {
  static auto* const known = new LoadedRuntimes;
  if (const unsigned long long changes = count_library_changes(); changes != known->changes)
    *known = {changes, list_hip_runtimes()};
  if (known->paths.size() <= 1) return;
  refuse(Report(Code::not_supported, "memory cannot be shared with a ROCm library while {} HIP runtimes are loaded",
                known->paths.size())
             .fact("runtimes", join(known->paths))
             .note("loaded", "{}", join(known->paths))
             .fix("import that library before Candor first looks for devices, so that both use its HIP runtime"));
}

} // namespace candor::python
