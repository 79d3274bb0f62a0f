#include "c_api/values.hpp"

#include <mutex>
#include <unordered_map>

namespace candor::c_api {
namespace {

struct Handles {
  std::mutex mutex;
  std::unordered_map<const void*, std::string_view> kinds;
};

/// The table is never destroyed, since a program may delete handles while it exits.
Handles& handles() {
  static auto* const all = new Handles;
  return *all;
}

auto find(void* handle, std::string_view kind) {
  if (!handle)
    refuse(Report(Code::bad_handle, "the {} is null", kind).fix("check the result of the call that makes it"));
  const auto found = handles().kinds.find(handle);
  if (found == handles().kinds.end())
    refuse(Report(Code::bad_handle, "the {} {} has been deleted, or has never been a handle", kind, handle)
               .fix("delete a handle only after its last use"));
  if (found->second != kind)
    refuse(Report(Code::bad_handle, "a {} is given for a {}", found->second, kind)
               .fix("check the order of the arguments"));
  return found;
}

template <class Handle> void clear(std::vector<Handle>& list) {
  for (const Handle member : list) destroy(member);
  list.clear();
}

template <class Object> auto new_list_handle(const std::vector<Object>& members) {
  using Handle = decltype(new_handle(members[0]));
  auto list = std::make_unique<std::vector<Handle>>();
  list->reserve(members.size());
  try {
    for (const Object& member : members) list->push_back(new_handle(member));
    const auto handle = dpctl::syclinterface::wrap<std::vector<Handle>>(list.get());
    std::ignore = list.release();
    return handle;
  } catch (...) {
    clear(*list);
    throw;
  }
}

template <class Handle> Handle copy_at(const std::vector<Handle>& list, size_t index) {
  if (index >= list.size())
    refuse(Report(Code::invalid_argument, "the list has {} members, and none at {}", list.size(), index)
               .fix("keep the index below the size of the list")
               .limit(index, list.size()));
  return new_handle(get(list[index]));
}

} // namespace

void* validate_handle(void* handle, std::string_view kind) {
  const std::lock_guard lock(handles().mutex);
  find(handle, kind);
  return handle;
}

void* unregister_handle(void* handle, std::string_view kind) {
  const std::lock_guard lock(handles().mutex);
  handles().kinds.erase(find(handle, kind));
  return handle;
}

DPCTLDeviceVectorRef new_handle(const std::vector<sycl::device>& members) { return new_list_handle(members); }
DPCTLEventVectorRef new_handle(const std::vector<sycl::event>& members) { return new_list_handle(members); }
DPCTLPlatformVectorRef new_handle(const std::vector<sycl::platform>& members) { return new_list_handle(members); }

} // namespace candor::c_api

using namespace candor::c_api;

void candor::detail::register_handle(const void* object, const char* kind) {
  const std::lock_guard lock(handles().mutex);
  handles().kinds[object] = kind;
}

#define CANDOR_VECTOR(Kind, List, Member)                                                                              \
  List DPCTL##Kind##Vector_Create() { RETURN_GUARDED(new_handle(objects_of<Member>({}))); }                            \
  List DPCTL##Kind##Vector_CreateFromArray(size_t count, Member* members) {                                            \
    RETURN_GUARDED(new_handle(objects_of<Member>(array_of(members, count, "members"))));                               \
  }                                                                                                                    \
  void DPCTL##Kind##Vector_Delete(List list) {                                                                         \
    if (list) RETURN_GUARDED(clear(get(list)), destroy(list));                                                         \
  }                                                                                                                    \
  void DPCTL##Kind##Vector_Clear(List list) { RETURN_GUARDED(clear(get(list))); }                                      \
  size_t DPCTL##Kind##Vector_Size(List list) { RETURN_GUARDED(get(list).size()); }                                     \
  Member DPCTL##Kind##Vector_GetAt(List list, size_t index) { RETURN_GUARDED(copy_at(get(list), index)); }
CANDOR_VECTOR(Device, DPCTLDeviceVectorRef, DPCTLSyclDeviceRef)
CANDOR_VECTOR(Event, DPCTLEventVectorRef, DPCTLSyclEventRef)
CANDOR_VECTOR(Platform, DPCTLPlatformVectorRef, DPCTLSyclPlatformRef)
