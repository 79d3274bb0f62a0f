#pragma once

#include "adapter/support.hpp"

#include <map>
#include <optional>
#include <vector>

namespace candor::adapter {

/// Tracks the live USM allocations, for a driver that has to be told what kind of memory a pointer refers to.
class Allocations {
public:
  struct Allocation {
    uint64_t bytes;
    candor_usm_kind kind;
    candor_session owner;
  };

  void add(void* address, const Allocation& allocation) {
    const std::lock_guard lock(mutex_);
    live_[as_native(address)] = allocation;
  }

  void remove(void* address) {
    const std::lock_guard lock(mutex_);
    live_.erase(as_native(address));
  }

  /// Returns the allocation that contains the address, or nothing for ordinary host memory.
  std::optional<Allocation> find(uintptr_t address) const {
    const std::lock_guard lock(mutex_);
    const auto after = live_.upper_bound(address);
    if (after == live_.begin()) return std::nullopt;
    const auto& [start, allocation] = *std::prev(after);
    return address - start < allocation.bytes ? std::optional(allocation) : std::nullopt;
  }

  /// Returns the session that allocated this device memory, or null for any other kind of memory.
  candor_session owner_of_device_memory(uintptr_t address) const {
    const std::optional<Allocation> found = find(address);
    return found && found->kind == CANDOR_USM_DEVICE ? found->owner : nullptr;
  }

  std::vector<uintptr_t> starts() const {
    const std::lock_guard lock(mutex_);
    std::vector<uintptr_t> all;
    all.reserve(live_.size());
    for (const auto& allocation : live_) all.push_back(allocation.first);
    return all;
  }

private:
  mutable std::mutex mutex_;
  std::map<uintptr_t, Allocation> live_;
};

} // namespace candor::adapter
