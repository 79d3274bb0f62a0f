#include "doctor/library.hpp"

#include <dlfcn.h>
#include <filesystem>
#include <link.h>

namespace candor::doctor {
namespace {

std::string resolved(const char* path) {
  std::error_code gone;
  const std::filesystem::path file = std::filesystem::canonical(path, gone);
  return gone ? path : file.string();
}

void count_platforms(void* library, LibraryReport& report) {
  using Lookup = void* (*)(const char*);
  using List = int (*)(unsigned, void**, unsigned*);
  const auto look_up = reinterpret_cast<Lookup>(dlsym(library, "clGetExtensionFunctionAddress"));
  const auto list = reinterpret_cast<List>(look_up ? look_up("clIcdGetPlatformIDsKHR") : nullptr);
  if (!list) {
    report.why_no_platform = "is no OpenCL driver: it lacks clIcdGetPlatformIDsKHR";
    return;
  }
  constexpr int platform_not_found = -1001;
  unsigned count = 0;
  const int error = list(0, nullptr, &count);
  report.opencl_platforms = error == 0 ? count : 0;
  if (error != 0 && error != platform_not_found)
    report.why_no_platform = "fails to start: clIcdGetPlatformIDsKHR returns " + std::to_string(error);
  else if (report.opencl_platforms == 0)
    report.why_no_platform = "finds no hardware that it supports and may open";
}

} // namespace

LibraryReport load_library(const std::string& name, bool as_icd) {
  void* library = dlopen(name.c_str(), RTLD_LAZY); // The vendors' loaders bind lazily too.
  if (!library) return {.error = dlerror()};
  const link_map* map = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  LibraryReport report{.file = resolved(map->l_name)};
  if (as_icd) count_platforms(library, report);
  return report;
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* all) {
        if (std::string_view(library->dlpi_name).find('/') != std::string_view::npos)
          static_cast<std::vector<std::string>*>(all)->push_back(resolved(library->dlpi_name));
        return 0;
      },
      &paths);
  return paths;
}

bool has_address_sanitizer() { return dlsym(RTLD_DEFAULT, "__asan_init") != nullptr; }

} // namespace candor::doctor
