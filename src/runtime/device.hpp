// Platforms and devices. Both last as long as the process.
#pragma once

#include "format/protocol.hpp"
#include "runtime/failure.hpp"

#include <sycl/backend.hpp>
#include <sycl/info/device.hpp>

#include <atomic>
#include <mutex>

namespace candor::runtime {

class Backend;

inline TargetFamily family_of(const candor_device_info& info) {
  static_assert(TargetFamily{CANDOR_TARGET_NONE} == TargetFamily::none &&
                TargetFamily{CANDOR_TARGET_CPU} == TargetFamily::cpu &&
                TargetFamily{CANDOR_TARGET_PTX} == TargetFamily::ptx &&
                TargetFamily{CANDOR_TARGET_AMDGCN} == TargetFamily::amdgcn &&
                TargetFamily{CANDOR_TARGET_SPIRV} == TargetFamily::spirv);
  return static_cast<TargetFamily>(info.target_family);
}

class Platform {
public:
  Platform(Backend& backend, uint32_t index, const candor_platform_info& info)
      : backend(backend), index(index), info(info) {}

  const std::shared_ptr<Context>& default_context();

  Backend& backend;
  const uint32_t index;
  const candor_platform_info info;
  std::vector<Device*> devices; ///< those that ONEAPI_DEVICE_SELECTOR admits

private:
  std::once_flag context_made_;
  std::shared_ptr<Context> default_context_;
};

class Device {
public:
  /// What a sub-device has of its parent.
  struct Part {
    Device* parent = nullptr;
    sycl::info::partition_property how = sycl::info::partition_property::no_partition;
    std::vector<uint32_t> units; ///< as the root device numbers them

    bool operator==(const Part&) const = default;
  };

  Device(Platform& platform, uint32_t index_in_platform, unsigned index_in_backend, const candor_device_info& info);

  /// The same device in a context that the user made with the driver's API. It has its own streams, kernels and copies
  /// of buffers, and the user never sees it.
  Device(Device& primary, candor_session session, candor_native context);

  /// Sub-devices with these compute units. Asking again gives the same ones.
  std::vector<Device*> split(sycl::info::partition_property how, const std::vector<std::vector<uint32_t>>& parts);

  /// Whether it is `other`, in any context, or was split off that.
  bool is_within(const Device& other) const {
    return &primary == &other.primary || (part.parent && part.parent->is_within(other));
  }

  /// Whether its kernels can use device memory of `owner`.
  bool reaches(const Device& owner) const;

  /// False if it is so already.
  bool set_peer_access(Device& peer, bool enabled);

  sycl::info::device_type type() const;
  bool has(candor_feature feature) const { return (info.features & feature) != 0; }
  bool has(sycl::aspect aspect) const;
  std::vector<size_t> sub_group_sizes() const;
  std::vector<std::string> built_in_kernels() const;

  /// What candor-lower is to make for it.
  Target target() const;

  /// Whether kernels get their local memory and their buffers as parameters: see launch_abi.hpp.
  bool takes_parameters() const { return takes_parameters_; }

  /// Whether it is the built-in CPU, whose kernels are loops over their work-items.
  bool is_builtin_cpu() const { return runs_in_loops_; }

  /// Whether its streams can wait for the other's events.
  bool shares_events_with(const Device& other) const {
    return &platform == &other.platform && users_context == other.users_context;
  }

  /// This device in the user's native context; null if that does not hold it. It also releases the twins that nothing
  /// uses any more, so the caller has to keep other threads from calling it until the result is in a Context.
  Device* in_context(candor_native context);

  /// Opens the device at the first call.
  candor_session session();

  /// For copies of buffers that no queue of the user's asked for.
  const std::shared_ptr<Queue>& own_queue();

  /// Makes this device the subject of a report.
  Report& about(Report& report) const;
  Report about(Report&& report) const { return about(report); }

  /// A fault that follows another has the first as its cause: drivers repeat it from every later call.
  Report report(const candor_error& error) const;
  void remember_fault(const Diagnostic& fault);

  /// For a call that gives something back, where nothing can be thrown. A known fault is not told again.
  void check_release(candor_status status) const noexcept;

  /// Throws if an adapter's call failed.
  void check(candor_status status) const {
    if (status) raise(report(*status));
  }

  /// Why `bytes` could not be allocated; `error` is null if the driver was not even asked.
  Report allocation_failure(candor_status error, uint64_t bytes, std::string_view purpose);

  std::atomic<uint64_t> buffer_bytes = 0; ///< that buffers have allocated on it
  std::atomic<size_t> holders = 0;        ///< contexts, USM allocations and copies of buffers
  std::atomic<size_t> deferred_frees = 0; ///< of its USM
  Device& primary;                        ///< itself, unless it is in a context of the user's
  const candor_native users_context = 0;
  Platform& platform;
  const candor_adapter& adapter;
  const candor_device_info info;
  const unsigned index; ///< in its backend
  const std::string id; ///< "cuda:0"; "cpu:0.1" for a sub-device
  const Part part;

private:
  Device(Part part, size_t number, candor_session session);

  const Device& root() const { return part.parent ? part.parent->root() : primary; }

  void release_unused_twins(candor_native wanted);

  uint32_t index_in_platform_;
  uint64_t context_id_ = 0; ///< of `users_context`, where the driver tells one
  bool takes_parameters_ = traits_of(family_of(info)).takes_memory_as_parameters;
  bool runs_in_loops_ = traits_of(family_of(info)).runs_on_host;
  std::vector<Device*> adopted_;
  std::vector<Device*> parts_;
  std::vector<const Device*> peers_;
  mutable std::mutex opening_;
  std::atomic<bool> open_ = false;
  candor_session session_ = nullptr;
  std::atomic<const Diagnostic*> first_fault_ = nullptr;
  std::once_flag queue_made_;
  std::shared_ptr<Queue> own_queue_;
};

/// The items of a list that an adapter gave, which may be null.
std::vector<std::string> items_of(const char* list, char separator);

std::string_view name_of(sycl::aspect aspect);

/// Every aspect, for loops.
std::span<const sycl::aspect> all_aspects();

} // namespace candor::runtime
