#include "runtime/memory/pointers.hpp"

#include <cstring>

namespace candor::runtime {

using Kind = PointerInfo::Kind;
using sycl::usm::alloc;

PointerInfo PointerInfo::of(uintptr_t pointer, const Device& device, const Context* context) {
  if (pointer == 0) return {};
  std::optional<UsmAllocation> live = find_usm(reinterpret_cast<const void*>(pointer));
  if (!live) live = find_usm(reinterpret_cast<const void*>(pointer - 1));
  if (!live) {
    const std::optional<FreedUsm> freed = find_freed_usm(pointer);
    return freed ? PointerInfo{Kind::freed, pointer, freed->allocation, freed->where}
                 : PointerInfo{Kind::not_usm, pointer};
  }
  const bool is_elsewhere =
      &live->device->platform != &device.platform || (live->kind == alloc::device && !device.can_access(*live->device));
  Kind kind = Kind::usable;
  if (is_elsewhere)
    kind = Kind::of_other_device;
  else if (context && live->context != context)
    kind = Kind::of_other_context;
  return {kind, pointer, std::move(*live)};
}

std::string PointerInfo::problem(const Device& device) const {
  switch (kind) {
  case Kind::null: return "is null";
  case Kind::freed: return "points to memory that has been freed";
  case Kind::not_usm:
    return format("points to ordinary host memory that {} cannot reach", device.is_builtin_cpu() ? "a GPU" : device.id);
  case Kind::of_other_context: return "points to USM of another context";
  case Kind::of_other_device: return format("points to USM of {}, in another context or device", allocation.device->id);
  default: return "points to " + describe(allocation);
  }
}

void PointerInfo::explain(Report& report, std::string_view name) const {
  if (allocation.device)
    report.note("memory", "{}{}", describe(allocation),
                kind == Kind::freed ? ", freed at " + candor::describe(freed_at) : "");
  if (kind == Kind::null) {
    if (const std::shared_ptr<const Diagnostic> failure = latest_allocation_failure()) report.cause(*failure);
    report.fix("give {} memory, and check what the allocation returns", name);
  }
  if (kind == Kind::freed) report.fix("free it only after the last command that uses it");
  if (kind == Kind::not_usm) report.fix("allocate {} with sycl::malloc_shared or sycl::malloc_device", name);
  if (kind == Kind::of_other_context || kind == Kind::of_other_device)
    report.fix("allocate {} with the queue that uses it", name);
}

bool note_bad_captures(Report& report, const KernelFacts& kernel, std::span<const std::byte> closure,
                       const Device& device, bool has_atomics) {
  bool found = false;
  for (const Capture& capture : kernel.captures) {
    uintptr_t pointer = 0;
    if (capture.kind != Capture::Kind::pointer || capture.name.empty() ||
        capture.offset + sizeof pointer > closure.size())
      continue;
    std::memcpy(&pointer, &closure[capture.offset], sizeof pointer);
    const PointerInfo info = PointerInfo::of(pointer, device, nullptr);
    const bool lacks_atomics = has_atomics && info.kind == Kind::usable && info.allocation.kind == alloc::host &&
                               !device.has(CANDOR_FEATURE_USM_ATOMIC_HOST);
    const bool is_host_memory =
        info.kind == Kind::not_usm || (info.kind == Kind::of_other_device && info.allocation.kind != alloc::device);
    if ((info.kind == Kind::usable && !lacks_atomics) ||
        (is_host_memory && device.has(sycl::aspect::usm_system_allocations)))
      continue;
    if (!found) report.fact("capture", capture.name);
    report.note("cause", "{} captures `{}`, which {}", kernel.name, capture.name,
                lacks_atomics ? "is host USM, where the device has no atomics" : info.problem(device));
    info.explain(report, format("`{}`", capture.name));
    found = true;
  }
  return found;
}

} // namespace candor::runtime
