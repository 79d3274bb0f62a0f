#include "runtime/kernels/constants.hpp"

#include "runtime/kernels/registry.hpp"

#include <algorithm>

namespace candor::runtime {

void SpecializationConstants::set(const void* id, const void* value, size_t bytes) {
  const auto* first = static_cast<const uint8_t*>(value);
  values_[id].assign(first, first + bytes);
}

const void* SpecializationConstants::find(const void* id) const {
  const auto found = values_.find(id);
  return found == values_.end() ? nullptr : found->second.data();
}

std::vector<Specialization> SpecializationConstants::for_lowering() const {
  std::vector<Specialization> all;
  for (const auto& [id, bytes] : values_)
    if (const std::optional<uint64_t> key = specialization_key(id)) all.push_back({*key, bytes});
  // Addresses change from run to run, and the cache's keys must not.
  std::ranges::sort(all, {}, &Specialization::key);
  return all;
}

} // namespace candor::runtime
