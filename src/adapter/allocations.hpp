#pragma once

#include "adapter/support.hpp"

#include <map>
#include <optional>
#include <vector>

namespace candor::adapter {

/// The live USM allocations, for a driver that has to be told what a pointer is.
class Allocations {
public:
  void add(void* address, uint64_t bytes, candor_usm_kind kind) {
    const std::lock_guard lock(mutex_);
    live_[as_native(address)] = {bytes, kind};
  }

  void remove(void* address) {
    const std::lock_guard lock(mutex_);
    live_.erase(as_native(address));
  }

  /// Empty for ordinary host memory.
  std::optional<candor_usm_kind> kind_at(uintptr_t address) const {
    const std::lock_guard lock(mutex_);
    const auto after = live_.upper_bound(address);
    if (after == live_.begin()) return std::nullopt;
    const auto& [start, allocation] = *std::prev(after);
    return address - start < allocation.bytes ? std::optional(allocation.kind) : std::nullopt;
  }

  std::vector<uintptr_t> starts() const {
    const std::lock_guard lock(mutex_);
    std::vector<uintptr_t> all;
    all.reserve(live_.size());
    for (const auto& allocation : live_) all.push_back(allocation.first);
    return all;
  }

private:
  struct Allocation {
    uint64_t bytes;
    candor_usm_kind kind;
  };

  mutable std::mutex mutex_;
  std::map<uintptr_t, Allocation> live_;
};

} // namespace candor::adapter
