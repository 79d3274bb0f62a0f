#include "runtime/base/libraries.hpp"

#include "diagnostic/log.hpp"
#include "runtime/base/failure.hpp"

#include <dlfcn.h>
#include <link.h>
#include <mutex>
#include <set>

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
  return source_location((found != names.end() ? found : names.emplace(where.file).first)->c_str(), where.line);
} catch (const std::bad_alloc&) {
  return {};
}

Library::Library(const void* address) {
  dl_find_object found{};
  if (_dl_find_object(const_cast<void*>(address), &found) != 0) return;
  begin_ = found.dlfo_map_start;
  end_ = found.dlfo_map_end;
  name_ = found.dlfo_link_map->l_name;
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
