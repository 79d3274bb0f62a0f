// Platforms and devices. Both last as long as the process.
#pragma once

#include "format/protocol.hpp"
#include "runtime/base/failure.hpp"
#include "runtime/base/process.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/devices/backend_names.hpp"

#include <sycl/detail/runtime.hpp>
#include <sycl/info/device.hpp>

#include <atomic>
#include <mutex>

namespace candor::runtime {

inline TargetFamily family_of(const candor_device_info& info) {
  static_assert(TargetFamily{CANDOR_TARGET_NONE} == TargetFamily::none &&
                TargetFamily{CANDOR_TARGET_CPU} == TargetFamily::cpu &&
                TargetFamily{CANDOR_TARGET_PTX} == TargetFamily::ptx &&
                TargetFamily{CANDOR_TARGET_AMDGCN} == TargetFamily::amdgcn &&
                TargetFamily{CANDOR_TARGET_SPIRV} == TargetFamily::spirv);
  return static_cast<TargetFamily>(info.target_family);
}

class Device;

class Platform {
public:
  Platform(sycl::backend backend, const candor_adapter& adapter, uint32_t index, const candor_platform_info& info)
      : backend(backend), adapter(adapter), index(index), info(info) {}

  const sycl::backend backend;
  const candor_adapter& adapter;
  const uint32_t index;
  const candor_platform_info info;
  std::vector<Device*> devices; ///< These are the devices that ONEAPI_DEVICE_SELECTOR admits.

private:
  friend const std::shared_ptr<Context>& default_context(Platform& platform);

  std::once_flag context_made_;
  std::shared_ptr<Context> default_context_;
};

/// A device as the runtime has opened it. There are three kinds:
///
/// - A root device is one that a backend lists.
/// - A sub-device is split off another, and has some of its compute units.
/// - An adopted device is a root device inside a native context that the user has made with the driver's API. It has
///   its own streams, kernels and copies of buffers. The user only ever sees its `primary`.
class Device {
public:
  /// Describes how a sub-device was split off its parent.
  struct Part {
    Device* parent = nullptr;
    sycl::info::partition_property how = sycl::info::partition_property::no_partition;
    std::vector<uint32_t> units; ///< These are the root device's numbers of the compute units.

    bool operator==(const Part&) const = default;
  };

  Device(Platform& platform, uint32_t index_in_platform, unsigned index_in_backend, const candor_device_info& info);

  /// Returns sub-devices with these compute units. The same request gives the same sub-devices again.
  std::vector<Device*> split(sycl::info::partition_property how, const std::vector<std::vector<uint32_t>>& parts);

  /// Returns whether this is `other`, in any context, or was split off `other`.
  bool is_within(const Device& other) const {
    return &primary == &other.primary || (part.parent && part.parent->is_within(other));
  }

  /// Returns whether this device's kernels can use device memory of `owner`.
  bool can_access(const Device& owner) const;

  /// Returns false if peer access is already in the wanted state.
  bool set_peer_access(Device& peer, bool enabled);

  sycl::info::device_type type() const;
  bool has(candor_feature feature) const { return (info.features & feature) != 0; }
  bool has(sycl::aspect aspect) const;
  std::vector<size_t> sub_group_sizes() const;
  std::vector<std::string> built_in_kernels() const;

  /// Returns the target that candor-lower has to compile for.
  Target target() const;

  const TargetTraits& target_traits() const { return traits_; }

  /// Returns whether kernels get their local memory and their buffers as parameters (see format/launch_abi.hpp).
  bool takes_parameters() const { return traits_.takes_memory_as_parameters; }

  /// Returns whether this is Candor's own CPU device, whose kernels are loops that run on the process's threads.
  bool is_builtin_cpu() const { return traits_.runs_on_host; }

  /// Returns whether this process is the child of a `fork`, and must leave the device alone.
  bool is_lost_by_fork() const { return is_forked() && !(is_builtin_cpu() && cpu_has_survived_fork); }

  /// Returns whether the driver aborts the process when a kernel faults, instead of returning an error.
  bool aborts_on_fault() const { return info.type == CANDOR_DEVICE_GPU && traits_.fault_may_abort; }

  /// Returns whether checked mode can check inside this device's kernels. Elsewhere it checks only the host's calls.
  bool supports_checked_kernels() const;

  /// Returns whether checked mode is on, and checks inside this device's kernels.
  bool has_checked_kernels() const;

  /// Returns whether this device's streams can wait for the other device's events.
  bool shares_events_with(const Device& other) const {
    return &platform == &other.platform && adopted_context == other.adopted_context;
  }

  /// Returns this device as it is in the user's native context, or null if that context does not hold it.
  Device* in_context(candor_native context);

  /// Returns the adopted devices that `in_context` has made and that are still open.
  std::vector<Device*> adopted_devices() const;

  /// Closes the session of an adopted device that nothing uses. Its record stays, since events may still point to it.
  void close_adopted(Device& adopted);

  /// Returns the adapter's session. The first call opens the device.
  candor_session session();

  /// Returns the device's free memory, or nothing if the device is not open or the driver does not know.
  std::optional<uint64_t> free_memory_if_open() const;

  /// Makes this device the subject of a report.
  Report& about(Report& report) const;
  Report about(Report&& report) const { return about(report); }

  /// Describes an adapter's error. Drivers repeat a fault from every later call, so a repeat gets the first fault as
  /// its cause.
  Report report(const candor_error& error) const;
  void remember_fault(const Diagnostic& fault);

  /// Throws if an adapter's call has failed.
  void check(candor_status status) const {
    if (status) raise(report(*status));
  }

  /// Prints the failure of a call that releases something, where nothing can be thrown. It leaves out a known fault.
  void check_release(candor_status status) const noexcept;

  std::atomic<uint64_t> buffer_bytes = 0; ///< Buffers have allocated this much on the device.
  std::atomic<size_t> holders = 0;        ///< This counts its contexts, USM allocations and copies of buffers.
  std::atomic<size_t> deferred_frees = 0; ///< This counts its freed USM allocations that are not yet released.
  Device& primary;                        ///< This is the device itself, unless it is an adopted one.
  const candor_native adopted_context = 0;
  Platform& platform;
  const candor_adapter& adapter;
  const candor_device_info info;
  const unsigned index; ///< This is its number in its backend.
  const std::string id; ///< This is a name such as "cuda:0", or "cpu:0.1" for a sub-device.
  const Part part;

private:
  Device(Device& primary, candor_session session, candor_native context);
  Device(Part part, size_t number, candor_session session);

  const Device& root() const { return part.parent ? part.parent->root() : primary; }

  const TargetTraits traits_ = traits_of(family_of(info));
  uint32_t index_in_platform_;
  uint64_t context_id_ = 0; ///< This identifies `adopted_context`, where the driver has such ids.
  mutable std::mutex mutex_;
  std::vector<Device*> adopted_;
  std::vector<Device*> parts_;
  std::vector<const Device*> peers_;
  std::atomic<bool> open_ = false;
  candor_session session_ = nullptr;
  std::atomic<const Diagnostic*> first_fault_ = nullptr;
};

/// Splits a list from an adapter, which may be null, into its items.
std::vector<std::string> items_of(const char* list, char separator);

std::string_view name_of(sycl::aspect aspect);

std::span<const sycl::aspect> all_aspects();

/// Does the same as the function in base/shutdown.hpp, except for a device that has survived the `fork`.
inline void check_not_forked(const Device& device, source_location where) {
  if (!is_forked() || device.is_lost_by_fork()) check_not_forked(where);
}

} // namespace candor::runtime
