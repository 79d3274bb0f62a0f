#include "runtime/pointers.hpp"

#include "runtime/kernel.hpp"

#include <cstring>

namespace candor::runtime {

using Kind = PointerFacts::Kind;
using sycl::usm::alloc;

PointerFacts PointerFacts::of(uintptr_t pointer, const Device& device, const Context* context) {
  if (pointer == 0) return {};
  std::optional<UsmAllocation> live = find_usm(reinterpret_cast<const void*>(pointer));
  if (!live) live = find_usm(reinterpret_cast<const void*>(pointer - 1));
  if (!live) {
    const std::optional<FreedUsm> freed = find_freed_usm(pointer);
    return freed ? PointerFacts{Kind::freed, pointer, freed->allocation, freed->where}
                 : PointerFacts{Kind::not_usm, pointer};
  }
  const bool is_elsewhere =
      &live->device->platform != &device.platform || (live->kind == alloc::device && !device.reaches(*live->device));
  return {is_elsewhere                          ? Kind::of_other_device
          : context && live->context != context ? Kind::of_other_context
                                                : Kind::usable,
          pointer, std::move(*live)};
}

std::string PointerFacts::problem(const Device& device) const {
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

void PointerFacts::explain(Report& report, std::string_view name) const {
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

bool name_suspects(Report& report, const Kernel& kernel, std::span<const std::byte> closure, const Device& device,
                   bool has_atomics) {
  bool found = false;
  for (const Capture& capture : kernel.facts.captures) {
    uintptr_t pointer = 0;
    if (capture.kind != Capture::Kind::pointer || capture.name.empty() ||
        capture.offset + sizeof pointer > closure.size())
      continue;
    std::memcpy(&pointer, &closure[capture.offset], sizeof pointer);
    const PointerFacts facts = PointerFacts::of(pointer, device, nullptr);
    const bool lacks_atomics = has_atomics && facts.kind == Kind::usable && facts.allocation.kind == alloc::host &&
                               !device.has(CANDOR_FEATURE_USM_ATOMIC_HOST);
    const bool is_host_memory =
        facts.kind == Kind::not_usm || (facts.kind == Kind::of_other_device && facts.allocation.kind != alloc::device);
    if ((facts.kind == Kind::usable && !lacks_atomics) ||
        (is_host_memory && device.has(sycl::aspect::usm_system_allocations)))
      continue;
    if (!found) report.fact("capture", capture.name);
    report.note("cause", "{} captures `{}`, which {}", kernel.facts.name, capture.name,
                lacks_atomics ? "is host USM, where the device has no atomics" : facts.problem(device));
    facts.explain(report, format("`{}`", capture.name));
    found = true;
  }
  return found;
}

} // namespace candor::runtime
