#include "runtime/images.hpp"

#include "runtime/failure.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <mutex>
#include <set>

namespace candor::runtime {
namespace {

struct Registry {
  struct Entry {
    const image::Header* header;
    image::KernelRecord* records;
    const image::SpecializationRecord* constants;
  };

  std::mutex mutex;
  std::vector<Entry> images;
};

Dl_info home_of(const void* address) {
  Dl_info file{};
  dladdr(address, &file);
  return file;
}

bool exports(const image::View& view, std::string_view name) { return std::ranges::count(view.exports(), name) != 0; }

/// As for host code, a definition in the caller's own library comes before any other.
std::optional<image::View> find_definition(std::string_view name, const image::View& caller,
                                           std::span<const image::View> all) {
  std::optional<image::View> found;
  for (const image::View& view : all) {
    if (!exports(view, name)) continue;
    if (home_of(view.bytes().data()).dli_fbase == home_of(caller.bytes().data()).dli_fbase) return view;
    if (!found) found = view;
  }
  return found;
}

} // namespace

image::View open_image(const image::Header* header) {
  if (const std::optional<image::View> view = image::View::open(header)) return *view;
  const char* file = home_of(header).dli_fname;
  raise(Report(Code::bad_image, "the kernels in {} are of format version {}, and Candor {} reads version {}",
               file ? file : "the program", header->version, CANDOR_VERSION, image::version)
            .limit(header->version, image::version)
            .fix("update Candor, or rebuild with this release's candor++"));
}

std::vector<image::View> with_imports(const image::View& first) {
  std::vector<image::View> chosen{first};
  if (first.imports().empty()) return chosen;

  std::vector<image::View> all;
  {
    const std::lock_guard lock(immortal<Registry>().mutex);
    for (const auto& [header, records, constants] : immortal<Registry>().images)
      if (const std::optional<image::View> view = image::View::open(header)) all.push_back(*view);
  }
  std::set<const char*> seen{first.bytes().data()};
  for (size_t next = 0; next < chosen.size(); ++next)
    for (const std::string_view name : chosen[next].imports()) // lowering names one that is missing, if it is needed
      if (const auto definer = find_definition(name, chosen[next], all);
          definer && seen.insert(definer->bytes().data()).second)
        chosen.push_back(*definer);
  return chosen;
}

std::vector<image::KernelRecord*> all_kernel_records() {
  std::vector<image::KernelRecord*> all;
  const std::lock_guard lock(immortal<Registry>().mutex);
  for (const auto& [header, records, constants] : immortal<Registry>().images)
    if (const std::optional<image::View> view = image::View::open(header))
      for (size_t i = 0; i < view->kernel_count(); ++i) all.push_back(records + i);
  return all;
}

std::optional<uint64_t> specialization_key(const void* id) {
  const std::lock_guard lock(immortal<Registry>().mutex);
  for (const Registry::Entry& entry : immortal<Registry>().images)
    for (const image::SpecializationRecord* constant = entry.constants; constant->id; ++constant)
      if (constant->id == id) return constant->key;
  return std::nullopt;
}

} // namespace candor::runtime

// The plugin makes each object file call these when it is loaded and unloaded.

extern "C" void __candor_register_image(const candor::image::Header* image, candor::image::KernelRecord* records,
                                        const candor::image::SpecializationRecord* constants, const void* /*imports*/) {
  auto& registry = candor::runtime::immortal<candor::runtime::Registry>();
  const std::lock_guard lock(registry.mutex);
  registry.images.push_back({image, records, constants});
}

extern "C" void __candor_unregister_image(const candor::image::Header* image) {
  auto& registry = candor::runtime::immortal<candor::runtime::Registry>();
  const std::lock_guard lock(registry.mutex);
  std::erase_if(registry.images, [&](const auto& entry) { return entry.header == image; });
}
