#include "runtime/base/libraries.hpp"

#include "diagnostic/log.hpp"
#include "runtime/base/failure.hpp"

#include <dlfcn.h>
#include <link.h>
#include <mutex>
#include <set>
#include <span>

namespace candor::runtime {
namespace {

template <class Item> struct Known {
  std::mutex mutex;
  std::set<Item, std::less<>> items;
};

} // namespace

source_location intern(source_location where) noexcept try {
  if (!where.file) return where;
  auto& [mutex, names] = never_destroyed<Known<std::string>>();
  const std::lock_guard lock(mutex);
  const auto found = names.find(std::string_view(where.file));
  where.file = (found != names.end() ? found : names.emplace(where.file).first)->c_str();
  return where;
} catch (const std::bad_alloc&) {
  return {};
}

Library::Library(const void* address) {
  const auto look_at = [&](const dl_phdr_info& object) {
    uintptr_t begin = UINTPTR_MAX;
    uintptr_t end = 0;
    for (const ElfW(Phdr) & segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
      if (segment.p_type != PT_LOAD) continue;
      begin = std::min(begin, object.dlpi_addr + segment.p_vaddr);
      end = std::max(end, object.dlpi_addr + segment.p_vaddr + segment.p_memsz);
    }
    if (reinterpret_cast<uintptr_t>(address) < begin || reinterpret_cast<uintptr_t>(address) >= end) return 0;
    begin_ = reinterpret_cast<const void*>(begin);
    end_ = reinterpret_cast<const void*>(end);
    name_ = object.dlpi_name;
    return 1;
  };
  using Visitor = decltype(look_at);
  dl_iterate_phdr([](dl_phdr_info* object, size_t, void* visit) { return (*static_cast<Visitor*>(visit))(*object); },
                  const_cast<std::remove_const_t<Visitor>*>(&look_at));
}

std::string Library::path() const { return !name_ ? "" : *name_ ? name_ : "/proc/self/exe"; }

void Library::keep_loaded() const {
  if (!name_ || !*name_) return;
  auto& [mutex, kept] = never_destroyed<Known<const void*>>();
  if (const std::lock_guard lock(mutex); !kept.insert(begin_).second) return;
  dlopen(name_, RTLD_LAZY | RTLD_NOLOAD);
  log::at(log::Level::debug, "{} has submitted a host task, so dlclose will leave it loaded", name_);
}

} // namespace candor::runtime
