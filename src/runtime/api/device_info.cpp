#include "format/launch_abi.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/base/extents.hpp"
#include "runtime/streams/print_log.hpp"

#include <sycl/detail/binding.hpp>
#include <sycl/platform.hpp>

#include <algorithm>

namespace {

using candor::runtime::impl;
using sycl::info::fp_config;

const candor_device_info& facts(const sycl::device& device) { return impl(device).info; }

std::vector<sycl::aspect> aspects_of(const sycl::device& device) {
  std::vector<sycl::aspect> present;
  std::ranges::copy_if(candor::runtime::all_aspects(), std::back_inserter(present),
                       [&](sycl::aspect a) { return device.has(a); });
  return present;
}

/// `traits` is a set of candor_atomic_trait.
std::vector<sycl::memory_order> orders_in(uint32_t traits) {
  using enum sycl::memory_order;
  std::vector orders{relaxed};
  if (traits & CANDOR_ATOMIC_ACQ_REL) orders.insert(orders.end(), {acquire, release, acq_rel});
  if (traits & CANDOR_ATOMIC_SEQ_CST) orders.push_back(seq_cst);
  return orders;
}

/// The scope of the system means nothing without memory in which the host and the device can both use atomics.
std::vector<sycl::memory_scope> scopes_in(const sycl::device& device, uint32_t traits) {
  using sycl::memory_scope;
  std::vector scopes{memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group};
  if (traits & CANDOR_ATOMIC_DEVICE_SCOPE) scopes.push_back(memory_scope::device);
  const bool shares_atomics =
      device.has(sycl::aspect::usm_atomic_host_allocations) || device.has(sycl::aspect::usm_atomic_shared_allocations);
  if (traits & CANDOR_ATOMIC_SYSTEM_SCOPE && shares_atomics) scopes.push_back(memory_scope::system);
  return scopes;
}

/// `traits` is a set of candor_fp_trait.
std::vector<fp_config> fp_config_in(uint32_t traits) {
  std::vector<fp_config> present;
  for (int bit = 0; bit <= static_cast<int>(fp_config::soft_float); ++bit)
    if (traits >> bit & 1) present.push_back(static_cast<fp_config>(bit));
  return present;
}

uint32_t vector_width(const sycl::device& device, std::string_view type, uint32_t element_bytes) {
  const bool lacks_it =
      (type == "half" && !device.has(sycl::aspect::fp16)) || (type == "double" && !device.has(sycl::aspect::fp64));
  return lacks_it ? 0 : std::max(facts(device).vector_bytes / element_bytes, 1U);
}

/// The standard has some descriptors for OpenCL alone.
template <class T> T of_opencl(const sycl::device& device, const char* descriptor, T answer) {
  if (device.get_backend() == sycl::backend::opencl) return answer;
  candor::runtime::raise(impl(device).about(
      candor::Report(candor::Code::invalid_argument, "only an OpenCL device has info::device::{}", descriptor)
          .fix("ask get_backend() first")));
}

} // namespace

CANDOR_ANSWER(device, device_type, impl(object).type())
CANDOR_ANSWER(device, name, facts(object).name)
CANDOR_ANSWER(device, vendor, facts(object).vendor)
CANDOR_ANSWER(device, vendor_id, facts(object).vendor_id)
CANDOR_ANSWER(device, version, facts(object).version)
CANDOR_ANSWER(device, driver_version, facts(object).driver_version)
CANDOR_ANSWER(device, backend_version, facts(object).version)
CANDOR_ANSWER(device, profile, of_opencl(object, "profile", "FULL_PROFILE"))
CANDOR_ANSWER(device, platform, object.get_platform())
CANDOR_ANSWER(device, aspects, aspects_of(object))
CANDOR_ANSWER(device, extensions, candor::runtime::items_of(facts(object).extensions, ' '))
CANDOR_ANSWER(device, built_in_kernels, impl(object).built_in_kernels())
CANDOR_ANSWER(device, is_available, true)
CANDOR_ANSWER(device, is_compiler_available, object.has(aspect::online_compiler))
CANDOR_ANSWER(device, is_linker_available, object.has(aspect::online_linker))
CANDOR_ANSWER(device, is_endian_little, true)
CANDOR_ANSWER(device, image_support, object.has(aspect::image))
CANDOR_ANSWER(device, queue_profiling, object.has(aspect::queue_profiling))
CANDOR_ANSWER(device, profiling_timer_resolution, object.is_cpu() ? 1 : 500)
CANDOR_ANSWER(device, execution_capabilities,
              {of_opencl(object, "execution_capabilities", execution_capability::exec_kernel)})

CANDOR_ANSWER(device, max_compute_units, facts(object).compute_units)
CANDOR_ANSWER(device, max_clock_frequency, facts(object).clock_mhz)
CANDOR_ANSWER(device, max_work_item_dimensions, 3)
CANDOR_ANSWER(device, max_work_group_size, facts(object).max_group_size)
CANDOR_ANSWER(device, max_num_sub_groups, facts(object).max_group_size / facts(object).sub_group_sizes[0])
CANDOR_ANSWER(device, sub_group_sizes, impl(object).sub_group_sizes())
CANDOR_ANSWER(device, sub_group_independent_forward_progress, false)
CANDOR_ANSWER(device, max_parameter_size,
              facts(object).max_argument_bytes - candor::abi::closure_offset -
                  (impl(object).takes_parameters() ? sizeof(void*) : 0))

template <int Dimensions>
auto sycl::info::device::max_work_item_sizes<Dimensions>::query(const sycl::device& object) -> return_type {
  return_type sizes;
  for (int d = 0; d < Dimensions; ++d) sizes[d] = facts(object).max_local[Dimensions - 1 - d];
  return sizes;
}
template struct sycl::info::device::max_work_item_sizes<1>;
template struct sycl::info::device::max_work_item_sizes<2>;
template struct sycl::info::device::max_work_item_sizes<3>;

CANDOR_ANSWER(device, address_bits, 64)
CANDOR_ANSWER(device, mem_base_addr_align, CANDOR_ALLOCATION_ALIGNMENT * 8)
CANDOR_ANSWER(device, max_mem_alloc_size, facts(object).max_allocation_bytes)
CANDOR_ANSWER(device, global_mem_size, facts(object).global_memory_bytes)
CANDOR_ANSWER(device, global_mem_cache_type, info::global_mem_cache_type::read_write)
CANDOR_ANSWER(device, global_mem_cache_size, facts(object).cache_bytes)
CANDOR_ANSWER(device, global_mem_cache_line_size, facts(object).cache_line_bytes)
CANDOR_ANSWER(device, local_mem_type, object.is_cpu() ? info::local_mem_type::global : info::local_mem_type::local)
CANDOR_ANSWER(device, local_mem_size, facts(object).local_memory_bytes)
CANDOR_ANSWER(device, max_constant_buffer_size, facts(object).max_allocation_bytes)
CANDOR_ANSWER(device, host_unified_memory, impl(object).has(CANDOR_FEATURE_HOST_MEMORY))
CANDOR_ANSWER(device, error_correction_support, impl(object).has(CANDOR_FEATURE_ERROR_CORRECTION))
CANDOR_ANSWER(device, atomic_memory_order_capabilities, orders_in(facts(object).capabilities.atomics))
CANDOR_ANSWER(device, atomic_fence_order_capabilities, orders_in(facts(object).capabilities.fences))
CANDOR_ANSWER(device, atomic_memory_scope_capabilities, scopes_in(object, facts(object).capabilities.atomics))
CANDOR_ANSWER(device, atomic_fence_scope_capabilities, scopes_in(object, facts(object).capabilities.fences))

CANDOR_ANSWER(device, half_fp_config, fp_config_in(object.has(aspect::fp16) ? facts(object).capabilities.fp16 : 0))
CANDOR_ANSWER(device, single_fp_config, fp_config_in(facts(object).capabilities.fp32))
CANDOR_ANSWER(device, double_fp_config, fp_config_in(object.has(aspect::fp64) ? facts(object).capabilities.fp64 : 0))

#define CANDOR_VECTOR_WIDTHS(name, bytes)                                                                              \
  CANDOR_ANSWER(device, preferred_vector_width_##name, vector_width(object, #name, bytes))                             \
  CANDOR_ANSWER(device, native_vector_width_##name, vector_width(object, #name, bytes))
CANDOR_VECTOR_ELEMENTS(CANDOR_VECTOR_WIDTHS)

CANDOR_ANSWER(device, max_constant_args,
              static_cast<uint32_t>(facts(object).max_argument_bytes / sizeof(candor::detail::buffer_binding) / 2))
CANDOR_ANSWER(device, printf_buffer_size, candor::runtime::PrintLog::usual_bytes(impl(object)))
CANDOR_ANSWER(device, preferred_interop_user_sync, of_opencl(object, "preferred_interop_user_sync", true))

#define CANDOR_IMAGE_LIMIT(name, Type) CANDOR_ANSWER(device, name, 0)
CANDOR_IMAGE_LIMITS(CANDOR_IMAGE_LIMIT)

template <int Dimensions>
auto sycl::khr::info::device::max_work_group_range<Dimensions>::query(const sycl::device& object) -> return_type {
  return_type counts;
  for (int d = 0; d < Dimensions; ++d) counts[d] = facts(object).max_groups[Dimensions - 1 - d];
  return counts;
}
template struct sycl::khr::info::device::max_work_group_range<1>;
template struct sycl::khr::info::device::max_work_group_range<2>;
template struct sycl::khr::info::device::max_work_group_range<3>;

size_t sycl::khr::info::device::max_work_group_range_size::query(const sycl::device& object) {
  const uint64_t* counts = facts(object).max_groups;
  return std::min<uint64_t>(
      candor::runtime::checked_product({{counts[0], counts[1], counts[2]}}, 1).value_or(INT64_MAX), INT64_MAX);
}
