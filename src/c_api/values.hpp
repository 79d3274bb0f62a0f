// Converts strings, arrays and enumerations between C and C++.
#pragma once

#include "c_api/handles.hpp"
#include "support/backend_table.hpp"

#include <candor/backends.hpp>

namespace candor::c_api {

template <class T> std::span<const T> array_of(const T* first, size_t count, std::string_view what) {
  if (!first && count != 0)
    refuse(Report(Code::null_pointer, "the pointer to the {} is null", what).fix("pass the address of one"));
  return {first, count};
}

inline std::string text_of(const char* text, std::string_view what) { return array_of(text, 1, what).data(); }

inline std::vector<sycl::event> events_of(const DPCTLSyclEventRef* events, size_t count) {
  return objects_of(array_of(events, count, "dependencies"));
}

inline const char* new_string(const std::string& text) {
  auto* copy = new char[text.size() + 1];
  std::copy_n(text.c_str(), text.size() + 1, copy);
  return copy;
}

inline sycl::info::device_type type_of(const sycl::device& device) {
  return device.get_info<sycl::info::device::device_type>();
}

/// Returns the value's position in `all`, counted from 1, since dpctl's enumerations use 0 for unknown values.
template <class Enum> int position_of(Enum value, std::initializer_list<Enum> all) {
  const auto found = std::ranges::find(all, value);
  return found == all.end() ? 0 : found - all.begin() + 1;
}

inline size_t to_c(size_t value) { return value; }

inline DPCTLSyclBackendType to_c(sycl::backend value) {
  return static_cast<DPCTLSyclBackendType>(traits_of(value).dpctl_value);
}

inline DPCTLSyclDeviceType to_c(sycl::info::device_type value) {
  using enum sycl::info::device_type;
  return static_cast<DPCTLSyclDeviceType>(1 << position_of(value, {accelerator, automatic, cpu, custom, gpu}) >> 1);
}

inline DPCTLSyclUSMType to_c(sycl::usm::alloc value) {
  using enum sycl::usm::alloc;
  return static_cast<DPCTLSyclUSMType>(position_of(value, {device, shared, host}));
}

inline DPCTLSyclEventStatusType to_c(sycl::info::event_command_status value) {
  using enum sycl::info::event_command_status;
  return static_cast<DPCTLSyclEventStatusType>(position_of(value, {submitted, running, complete}));
}

inline DPCTLGlobalMemCacheType to_c(sycl::info::global_mem_cache_type value) {
  using enum sycl::info::global_mem_cache_type;
  return static_cast<DPCTLGlobalMemCacheType>(position_of(value, {none, read_only, read_write}));
}

inline DPCTLLocalMemType to_c(sycl::info::local_mem_type value) {
  using enum sycl::info::local_mem_type;
  return static_cast<DPCTLLocalMemType>(position_of(value, {none, local, global}));
}

inline DPCTLPartitionPropertyType to_c(sycl::info::partition_property value) {
  using enum sycl::info::partition_property;
  return static_cast<DPCTLPartitionPropertyType>(
      position_of(value, {no_partition, partition_equally, partition_by_counts, partition_by_affinity_domain}));
}

inline DPCTLPartitionAffinityDomainType to_c(sycl::info::partition_affinity_domain value) {
  using enum sycl::info::partition_affinity_domain;
  return static_cast<DPCTLPartitionAffinityDomainType>(
      position_of(value, {not_applicable, numa, L4_cache, L3_cache, L2_cache, L1_cache, next_partitionable}));
}

inline DPCTLFPConfigType to_c(sycl::info::fp_config value) {
  using enum sycl::info::fp_config;
  return static_cast<DPCTLFPConfigType>(
      position_of(value, {denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma,
                          correctly_rounded_divide_sqrt, soft_float}));
}

inline DPCTLMemoryOrderType to_c(sycl::memory_order value) {
  using enum sycl::memory_order;
  return static_cast<DPCTLMemoryOrderType>(position_of(value, {relaxed, acquire, release, acq_rel, seq_cst}));
}

inline DPCTLMemoryScopeType to_c(sycl::memory_scope value) {
  using enum sycl::memory_scope;
  return static_cast<DPCTLMemoryScopeType>(position_of(value, {work_item, sub_group, work_group, device, system}));
}

/// Sets the length to 0, so that it is 0 after a failure. Clang evaluates this before the arguments that follow it.
inline size_t* cleared(size_t* length) {
  if (length) *length = 0;
  return length;
}

/// Returns a new array of the values, which the C caller must delete, or null if there are none.
template <class T, class Value> T* new_array(size_t* length, const std::vector<Value>& values) {
  if (values.empty()) return nullptr;
  auto* array = new T[values.size()];
  std::ranges::transform(values, array, [](Value value) { return to_c(value); });
  if (length) *length = values.size();
  return array;
}

} // namespace candor::c_api
