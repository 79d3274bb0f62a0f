// Opens the Level Zero loader at run time, and lists its devices.
#pragma once

#include "adapter/level_zero/api.hpp"
#include "adapter/vendor_library.hpp"

#include <vector>

namespace candor::adapter::level_zero {

Error error_for(Result result, const char* call);

#define CANDOR_LEVEL_ZERO_FUNCTION(name, ...)                                                                          \
  inline constinit VendorFunction<error_for, Result, __VA_ARGS__> name{#name};
CANDOR_LEVEL_ZERO_FUNCTIONS(CANDOR_LEVEL_ZERO_FUNCTION)
CANDOR_LEVEL_ZERO_NEWER_FUNCTIONS(CANDOR_LEVEL_ZERO_FUNCTION)
#undef CANDOR_LEVEL_ZERO_FUNCTION

template <class Properties, class Object>
Properties get(const VendorFunction<error_for, Result, Object, Properties*>& query, Object object) {
  Properties properties{};
  query(object, &properties);
  return properties;
}

/// Calls a query twice, first for the count and then for the items.
template <class Item> std::vector<Item> get_list(const auto& query, auto... objects) {
  uint32_t count = 0;
  query(objects..., &count, nullptr);
  std::vector<Item> items(count);
  if (count != 0) query(objects..., &count, items.data());
  return items;
}

/// Encodes a version as `zeDriverGetApiVersion` and `spirv_version_supported` do.
constexpr uint32_t version(uint32_t major, uint32_t minor) { return major << 16 | minor; }

void start(uint32_t* platform_count);
void platform_info(uint32_t platform, candor_platform_info* info);
void device_info(uint32_t platform, uint32_t index, candor_device_info* info);

Driver driver_at(uint32_t platform);
Device device_at(uint32_t platform, uint32_t index);

/// The counter behind a device's timestamps. It has fewer than 64 bits, and wraps.
struct DeviceClock {
  double nanoseconds_per_tick;
  uint64_t mask;

  uint64_t nanoseconds_between(uint64_t earlier, uint64_t later) const {
    return static_cast<uint64_t>(static_cast<double>((later - earlier) & mask) * nanoseconds_per_tick);
  }
};

bool has_in_order_lists(Driver driver, Device device);
DeviceClock clock_of(Driver driver, Device device);

} // namespace candor::adapter::level_zero
