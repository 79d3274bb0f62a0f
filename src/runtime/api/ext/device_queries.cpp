// The device queries of DPC++'s extensions.
#include "runtime/api/handles.hpp"
#include "runtime/devices/architecture.hpp"
#include "runtime/memory/deferred_free.hpp"

#include <sycl/ext/intel/device_info.hpp>
#include <sycl/ext/oneapi/matrix/matrix.hpp>

namespace {

candor::runtime::Device& having(const sycl::device& device, sycl::aspect aspect, const char* descriptor) {
  candor::runtime::Device& opened = candor::runtime::impl(device);
  if (device.has(aspect)) return opened;
  candor::runtime::raise(
      opened.about(candor::Report(candor::Code::not_supported, "the driver does not tell the device's {}", descriptor)
                       .fix("ask has(sycl::aspect::{}) first", candor::runtime::name_of(aspect))));
}

} // namespace

namespace sycl {

bool device::ext_oneapi_architecture_is(ext::oneapi::experimental::architecture architecture) const {
  return candor::runtime::listed_architecture_of(impl_->info) == architecture;
}

bool device::ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category category) const {
  return candor::detail::category_of(candor::runtime::architecture_of(impl_->info)) == category;
}

auto ext::oneapi::experimental::info::device::architecture::query(const sycl::device& object) -> return_type {
  return candor::runtime::listed_architecture_of(candor::runtime::impl(object).info);
}

/// Every shape works on every device, so this lists those that NVIDIA's tensor cores have made usual.
auto ext::oneapi::experimental::info::device::matrix_combinations::query(const sycl::device& object) -> return_type {
  using enum matrix::matrix_type;
  constexpr std::array<size_t, 2> shapes[] = {{16, 16}, {8, 32}, {32, 8}};
  constexpr std::array<matrix::matrix_type, 3> types[] = {
      {fp16, fp32, fp32}, {fp16, fp16, fp16},      {fp16, fp32, fp16},     {fp16, fp16, fp32},
      {bf16, fp32, fp32}, {sint8, sint32, sint32}, {uint8, sint32, sint32}};
  return_type all;
  if (candor::runtime::impl(object).info.no_kernels) return all;
  for (const auto& [factor, addend, result] : types)
    for (const auto& [rows, columns] : shapes)
      all.push_back({0, 0, 0, rows, columns, 16, factor, factor, addend, result});
  all.push_back({0, 0, 0, 16, 16, 8, tf32, tf32, fp32, fp32});
  if (object.has(aspect::fp64)) all.push_back({0, 0, 0, 8, 8, 4, fp64, fp64, fp64, fp64});
  return all;
}

} // namespace sycl

namespace sycl::ext::intel::info::device {

#define CANDOR_HARDWARE_ANSWER(name, member)                                                                           \
  auto name::query(const sycl::device& object) -> return_type {                                                        \
    return having(object, aspect::ext_intel_##name, #name).info.member;                                                \
  }
CANDOR_HARDWARE_ANSWER(device_id, hardware.device_id)
CANDOR_HARDWARE_ANSWER(gpu_eu_count, compute_units)
CANDOR_HARDWARE_ANSWER(gpu_eu_simd_width, hardware.simd_width)
CANDOR_HARDWARE_ANSWER(gpu_slices, hardware.slices)
CANDOR_HARDWARE_ANSWER(gpu_subslices_per_slice, hardware.subslices_per_slice)
CANDOR_HARDWARE_ANSWER(gpu_eu_count_per_subslice, hardware.units_per_subslice)
CANDOR_HARDWARE_ANSWER(gpu_hw_threads_per_eu, hardware.threads_per_unit)
CANDOR_HARDWARE_ANSWER(memory_clock_rate, hardware.memory_clock_mhz)
CANDOR_HARDWARE_ANSWER(memory_bus_width, hardware.memory_bus_bits)
#undef CANDOR_HARDWARE_ANSWER

/// No driver reports this, so it always throws.
uint64_t max_mem_bandwidth::query(const sycl::device& object) {
  having(object, aspect::ext_intel_max_mem_bandwidth, "max_mem_bandwidth");
  __builtin_unreachable();
}

/// A GPU is function 0 of its PCI device.
std::string pci_address::query(const sycl::device& object) {
  return std::string(having(object, aspect::ext_intel_pci_address, "pci_address").info.pci_address) + ".0";
}

uint64_t free_memory::query(const sycl::device& object) {
  candor::runtime::Device& opened = having(object, aspect::ext_intel_free_memory, "free_memory");
  candor::runtime::release_unused_memory();
  uint64_t bytes = 0;
  opened.check(opened.adapter.free_memory(opened.session(), &bytes));
  return bytes;
}

auto uuid::query(const sycl::device& object) -> return_type {
  return std::to_array(having(object, aspect::ext_intel_device_info_uuid, "uuid").info.uuid);
}

} // namespace sycl::ext::intel::info::device
