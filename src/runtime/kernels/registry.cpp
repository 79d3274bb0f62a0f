#include "runtime/kernels/registry.hpp"

#include "runtime/base/failure.hpp"
#include "runtime/base/libraries.hpp"
#include "runtime/cache/kernel_cache.hpp"
#include "runtime/devices/backend.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <mutex>

namespace candor::runtime {
namespace {

struct Registry {
  struct Entry {
    const image::Header* header;
    image::KernelRecord* records;
    const image::SpecializationRecord* constants;
    const image::DeviceGlobalRecord* device_globals;
  };

  std::mutex mutex;
  std::vector<Entry> images;
};

void refuse_other_releases() {
  const image::Header* other = nullptr;
  {
    const std::lock_guard lock(never_destroyed<Registry>().mutex);
    for (const Registry::Entry& entry : never_destroyed<Registry>().images)
      if (entry.header->version != image::version) other = entry.header;
  }
  if (other) open_image(other);
}

/// The caller holds the registry's lock.
std::vector<image::View> readable_images() {
  std::vector<image::View> all;
  for (const Registry::Entry& entry : never_destroyed<Registry>().images)
    if (const std::optional<image::View> view = image::View::open(entry.header)) all.push_back(*view);
  return all;
}

std::vector<image::View> with_imports_among(const image::View& first, const std::vector<image::View>& all) {
  if (first.imports().empty()) return {first};
  return image::with_imports(first, all, [](const image::View& one, const image::View& other) {
    return Library(one.bytes().data()).holds(other.bytes().data());
  });
}

const image::DeviceGlobalRecord* find_key(const image::DeviceGlobalRecord* list, uint64_t key) {
  for (; list->variable; ++list)
    if (list->key == key) return list;
  return nullptr;
}

} // namespace

void register_image(const image::Header* header, image::KernelRecord* records,
                    const image::SpecializationRecord* constants, const image::DeviceGlobalRecord* device_globals) {
  if (header->version != image::version) guard_backend_loading(refuse_other_releases);
  const std::lock_guard lock(never_destroyed<Registry>().mutex);
  never_destroyed<Registry>().images.push_back({header, records, constants, device_globals});
}

void unregister_image(const image::Header* header) {
  const std::lock_guard lock(never_destroyed<Registry>().mutex);
  std::erase_if(never_destroyed<Registry>().images, [&](const auto& entry) { return entry.header == header; });
}

image::View open_image(const image::Header* header) {
  if (const std::optional<image::View> view = image::View::open(header)) return *view;
  Dl_info home{};
  dladdr(header, &home);
  const char* file = home.dli_fname;
  if (header->version == image::version)
    raise(Report(Code::bad_image, "the kernels in {} are damaged", file ? file : "the program").fix("rebuild it"));
  raise(Report(Code::bad_image,
               "{} was built by another release of Candor: its kernels have format version {}, and Candor {} reads "
               "version {}",
               file ? file : "the program", header->version, CANDOR_VERSION, image::version)
            .limit(header->version, image::version)
            .fix("rebuild it with this release's candor++")
            .fix("or run it with the libraries of the release that has built it"));
}

std::vector<image::View> with_imports(const image::View& first) {
  if (first.imports().empty()) return {first};
  const std::lock_guard lock(never_destroyed<Registry>().mutex);
  return with_imports_among(first, readable_images());
}

std::vector<ImageHandle> all_images() {
  const std::lock_guard lock(never_destroyed<Registry>().mutex);
  const std::vector<image::View> all = readable_images();
  std::vector<ImageHandle> handles;
  handles.reserve(all.size());
  for (const image::View& each : all)
    handles.push_back({reinterpret_cast<const image::Header*>(each.bytes().data()), each.hash(),
                       hash_of_images(with_imports_among(each, all))});
  return handles;
}

void with_records_of(const ImageHandle& image, const std::function<void(image::KernelRecord*)>& use) {
  const std::lock_guard lock(never_destroyed<Registry>().mutex);
  const std::vector<Registry::Entry>& entries = never_destroyed<Registry>().images;
  const auto entry = std::ranges::find(entries, image.header, &Registry::Entry::header);
  const std::optional<image::View> view = entry == entries.end() ? std::nullopt : image::View::open(entry->header);
  if (view && view->hash() == image.own_hash) use(entry->records);
}

std::vector<image::KernelRecord*> all_kernel_records() {
  std::vector<image::KernelRecord*> all;
  const std::lock_guard lock(never_destroyed<Registry>().mutex);
  for (const Registry::Entry& entry : never_destroyed<Registry>().images)
    if (const std::optional<image::View> view = image::View::open(entry.header))
      for (size_t i = 0; i < view->kernel_count(); ++i) all.push_back(entry.records + i);
  return all;
}

std::optional<uint64_t> specialization_key(const void* id) {
  const std::lock_guard lock(never_destroyed<Registry>().mutex);
  for (const Registry::Entry& entry : never_destroyed<Registry>().images)
    for (const image::SpecializationRecord* constant = entry.constants; constant->key != 0; ++constant)
      if (constant->id == id) return constant->key;
  return std::nullopt;
}

const image::DeviceGlobalRecord* find_device_global(const image::KernelRecord& kernel, uint64_t key) {
  if (!kernel.device_globals) return nullptr;
  if (const image::DeviceGlobalRecord* own = find_key(kernel.device_globals, key)) return own;

  std::vector<const image::DeviceGlobalRecord*> candidates;
  {
    const std::lock_guard lock(never_destroyed<Registry>().mutex);
    for (const Registry::Entry& entry : never_destroyed<Registry>().images)
      if (entry.header->version == image::version)
        if (const image::DeviceGlobalRecord* found = find_key(entry.device_globals, key)) candidates.push_back(found);
  }
  // As for an imported function, a definition in the kernel's own library comes first.
  if (candidates.size() > 1)
    for (const Library own(kernel.image); const image::DeviceGlobalRecord* candidate : candidates)
      if (own.holds(candidate)) return candidate;
  return candidates.empty() ? nullptr : candidates.front();
}

} // namespace candor::runtime
