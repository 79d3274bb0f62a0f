#include "runtime/devices/device.hpp"

#include "diagnostic/settings.hpp"
#include "format/aspect_names.hpp"
#include "runtime/base/check_mode.hpp"
#include "runtime/base/observer.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/devices/exit_handlers.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

bool has_warps(const candor_device_info& info) { return traits_of(family_of(info)).has_warps; }

/// Adds the sub-group sizes that lowering offers by dividing a warp. The adapter reports only the size of the warp.
candor_device_info with_divided_warps(candor_device_info info) {
  if (!has_warps(info) || !settings::small_sub_groups.flag_or(true)) return info;
  constexpr uint32_t smallest = 8;
  const uint32_t warp_size = info.sub_group_sizes[0];
  uint32_t* next = info.sub_group_sizes;
  for (uint32_t size = smallest; size <= warp_size; size *= 2) *next++ = size;
  return info;
}

} // namespace

Device::Device(Platform& platform, uint32_t index_in_platform, unsigned index_in_backend,
               const candor_device_info& info)
    : primary(*this), platform(platform), adapter(platform.adapter), info(with_divided_warps(info)),
      index(index_in_backend), id(format("{}:{}", name_of(platform.backend), index)),
      index_in_platform_(index_in_platform) {}

Device::Device(Device& primary, candor_session session, candor_native context)
    : primary(primary), adopted_context(context), platform(primary.platform), adapter(primary.adapter),
      info(primary.info), index(primary.index), id(primary.id), index_in_platform_(primary.index_in_platform_),
      open_(true), session_(session) {}

Device::Device(Part part, size_t number, candor_session session)
    : primary(*this), platform(part.parent->platform), adapter(part.parent->adapter), info([&] {
        candor_device_info smaller = part.parent->info;
        smaller.compute_units = part.units.size();
        return smaller;
      }()),
      index(part.parent->index), id(format("{}.{}", part.parent->id, number)), part(std::move(part)),
      index_in_platform_(root().index_in_platform_), open_(true), session_(session) {}

std::vector<Device*> Device::split(sycl::info::partition_property how,
                                   const std::vector<std::vector<uint32_t>>& parts) {
  candor_session whole = session();
  const std::lock_guard lock(mutex_);
  std::vector<Device*> devices;
  for (const std::vector<uint32_t>& units : parts) {
    const Part wanted{this, how, units};
    auto found = std::ranges::find(parts_, wanted, &Device::part);
    if (found == parts_.end()) {
      candor_session opened = nullptr;
      check(adapter.session_part(whole, units.data(), units.size(), &opened));
      found = parts_.insert(found, new Device(wanted, parts_.size(), opened));
    }
    devices.push_back(*found);
  }
  return devices;
}

bool Device::can_access(const Device& owner) const {
  if (&root() == &owner.root()) return true;
  const std::lock_guard lock(mutex_);
  return std::ranges::count(peers_, &owner) != 0;
}

bool Device::set_peer_access(Device& peer, bool enabled) {
  candor_session own = session();
  candor_session other = peer.session();
  const std::lock_guard lock(mutex_);
  if ((std::ranges::count(peers_, &peer) != 0) == enabled) return false;
  check(adapter.peer_enable(own, other, enabled));
  if (enabled)
    peers_.push_back(&peer);
  else
    std::erase(peers_, &peer);
  return true;
}

std::vector<Device*> Device::adopted_devices() const {
  const std::lock_guard lock(mutex_);
  return adopted_;
}

void Device::close_adopted(Device& adopted) {
  {
    const std::lock_guard lock(mutex_);
    std::erase(adopted_, &adopted);
  }
  check(adapter.interop->session_release(adopted.session_));
}

Device* Device::in_context(candor_native context) {
  const candor_interop& interop = *adapter.interop;
  const std::lock_guard lock(mutex_);
  candor_native own = 0;
  if (open_) check(interop.native_of(CANDOR_OBJECT_CONTEXT, session_, &own));
  if (own == context) return this;
  uint64_t context_id = 0;
  if (interop.context_id) check(interop.context_id(context, &context_id));
  // The driver may have reused the handle for a new context. It is the same context only if the session holds a
  // reference to it, or if its id is the same.
  for (Device* known : adopted_)
    if (known->adopted_context == context && (interop.retain || (context_id != 0 && known->context_id_ == context_id)))
      return known;
  candor_session session = nullptr;
  check(interop.session_adopt(platform.index, index_in_platform_, context, &session));
  if (!session) return nullptr;
  watch_process();
  Device* const adopted = adopted_.emplace_back(new Device(*this, session, context));
  adopted->context_id_ = context_id;
  return adopted;
}

sycl::info::device_type Device::type() const {
  using enum sycl::info::device_type;
  return info.type == CANDOR_DEVICE_CPU ? cpu : info.type == CANDOR_DEVICE_GPU ? gpu : accelerator;
}

bool Device::has(sycl::aspect aspect) const {
  using enum sycl::aspect;
  switch (aspect) {
  case cpu: return info.type == CANDOR_DEVICE_CPU;
  case gpu: return info.type == CANDOR_DEVICE_GPU;
  case accelerator: return info.type == CANDOR_DEVICE_ACCELERATOR;
  case online_compiler:
  case online_linker: return !info.no_kernels;
  case fp16: return has(CANDOR_FEATURE_FP16);
  case fp64: return has(CANDOR_FEATURE_FP64);
  case atomic64: return has(CANDOR_FEATURE_ATOMIC64);
  case queue_profiling: return has(CANDOR_FEATURE_PROFILING);
  case usm_device_allocations: return has(CANDOR_FEATURE_USM_DEVICE);
  case usm_host_allocations: return has(CANDOR_FEATURE_USM_HOST);
  case usm_shared_allocations: return has(CANDOR_FEATURE_USM_SHARED);
  case usm_atomic_host_allocations: return has(CANDOR_FEATURE_USM_ATOMIC_HOST);
  case usm_atomic_shared_allocations: return has(CANDOR_FEATURE_USM_ATOMIC_SHARED);
  case usm_system_allocations: return has(CANDOR_FEATURE_USM_SYSTEM) && !has_checked_kernels();
  case ext_intel_free_memory: return has(CANDOR_FEATURE_FREE_MEMORY);
  case ext_intel_device_info_uuid: return std::ranges::any_of(info.uuid, std::identity());
  case ext_intel_pci_address: return info.pci_address != nullptr;
  case ext_intel_device_id: return info.hardware.device_id != 0;
  case ext_intel_gpu_eu_count:
  case ext_intel_gpu_slices:
  case ext_intel_gpu_subslices_per_slice:
  case ext_intel_gpu_eu_count_per_subslice: return info.hardware.slices != 0;
  case ext_intel_gpu_hw_threads_per_eu: return info.hardware.threads_per_unit != 0;
  case ext_intel_gpu_eu_simd_width: return info.hardware.simd_width != 0;
  case ext_intel_memory_clock_rate: return info.hardware.memory_clock_mhz != 0;
  case ext_intel_memory_bus_width: return info.hardware.memory_bus_bits != 0;
  case ext_oneapi_graph:
  case ext_oneapi_limited_graph: return true;
  case ext_oneapi_fragment:
  case ext_oneapi_chunk:
  case ext_oneapi_ballot_group:
  case ext_oneapi_fixed_size_group:
  case ext_oneapi_opportunistic_group: return !info.no_kernels;
  case ext_oneapi_clock_sub_group: return !info.no_kernels && family_of(info) != TargetFamily::spirv;
  case ext_oneapi_clock_work_group: return has(ext_oneapi_clock_sub_group) && family_of(info) != TargetFamily::amdgcn;
  default: return false;
  }
}

std::vector<size_t> Device::sub_group_sizes() const {
  std::vector<size_t> sizes(std::begin(info.sub_group_sizes), std::end(info.sub_group_sizes));
  std::erase(sizes, 0);
  return sizes;
}

std::vector<std::string> Device::built_in_kernels() const { return items_of(info.built_in_kernels, ';'); }

Target Device::target() const {
  constexpr uint32_t usual_size = 16; // This is the default where there is a choice, as on Intel's devices.
  const std::vector<size_t> sizes = sub_group_sizes();
  const bool takes_usual = !has_warps(info) && std::ranges::count(sizes, usual_size) != 0;
  const auto size = static_cast<uint32_t>(takes_usual ? usual_size : sizes.back());
  return {family_of(info),
          info.target_processor,
          info.target_features,
          info.max_group_size,
          size,
          has(CANDOR_FEATURE_FP64),
          info.argument_alignment != 0 ? info.argument_alignment : abi::argument_alignment,
          has(CANDOR_FEATURE_NO_KERNEL_LIMITS)};
}

candor_session Device::session() {
  if (open_.load(std::memory_order_acquire)) return tsan::acquired(&open_, session_);
  const std::lock_guard lock(mutex_);
  if (!open_) {
    const DriverStartup startup;
    check(adapter.device_open(platform.index, index_in_platform_, &session_));
    watch_process();
    observer().opened(*this);
    tsan::release(&open_);
    open_ = true;
  }
  return session_;
}

std::optional<uint64_t> Device::free_memory_if_open() const {
  uint64_t bytes = 0;
  if (!open_ || adapter.free_memory(session_, &bytes)) return std::nullopt;
  return bytes;
}

bool Device::supports_checked_kernels() const {
  return has(CANDOR_FEATURE_USM_DEVICE) && has(CANDOR_FEATURE_USM_HOST) && has(CANDOR_FEATURE_ATOMIC64);
}

bool Device::has_checked_kernels() const { return checking() && supports_checked_kernels(); }

Report& Device::about(Report& report) const {
  return report.backend(name_of(platform.backend)).device(format("{} ({})", id, info.name));
}

Report Device::report(const candor_error& error) const {
  Report failure = about(report_of(error, name_of(platform.backend)));
  if (const Diagnostic* first = first_fault_; first && error.kind == CANDOR_ERROR_DEVICE_FAULT)
    failure.fact("repeated", true)
        .cause(*first)
        .fix("start the process again: the device takes no more work from this one");
  return failure;
}

void Device::remember_fault(const Diagnostic& fault) {
  const std::lock_guard lock(mutex_);
  if (!first_fault_) first_fault_ = new Diagnostic(fault);
}

void Device::check_release(candor_status status) const noexcept {
  if (!status || (first_fault_ && status->kind == CANDOR_ERROR_DEVICE_FAULT)) return;
  try {
    check(status);
  } catch (...) {
    print_unthrowable("", current_failure([](Report&) {}));
  }
}

std::vector<std::string> items_of(const char* list, char separator) {
  std::vector<std::string> items;
  for (const std::string_view item : split(list ? list : "", separator))
    if (!item.empty()) items.emplace_back(item);
  return items;
}

std::string_view name_of(sycl::aspect aspect) {
  const auto index = static_cast<size_t>(aspect);
  return index < std::size(aspect_names) ? aspect_names[index] : "unknown";
}

std::span<const sycl::aspect> all_aspects() {
#define CANDOR_ASPECT(name) sycl::aspect::name,
  static constexpr sycl::aspect aspects[] = {CANDOR_ASPECTS(CANDOR_ASPECT)};
#undef CANDOR_ASPECT
  return aspects;
}

} // namespace candor::runtime
