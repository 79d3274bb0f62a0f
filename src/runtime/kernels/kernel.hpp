#pragma once

#include "format/facts.hpp"
#include "format/image.hpp"
#include "format/protocol.hpp"
#include "runtime/cache/kernel_cache.hpp"
#include "runtime/devices/device.hpp"
#include "runtime/kernels/scalar_profile.hpp"

#include <algorithm>

namespace candor::runtime {

/// One variant of a kernel, loaded on one device.
class Binary {
public:
  Device& device;
  Variant variant;
  Lowered lowered;
  candor_kernel native = nullptr;
  candor_kernel_info info{};
  ScalarProfile* profile = nullptr; ///< This is null unless the values of some arguments would make the code faster.
  const Binary* next = nullptr;
};

/// A kernel with all of its loaded variants. It lasts as long as the process, and keeps no pointer into the library
/// that it came from.
class Kernel {
public:
  enum class Origin { single_source, built_in, native };

  /// Returns the kernel of a record. Several source files may hold copies of one template's kernel, and those give the
  /// same object.
  static Kernel& of(image::KernelRecord& record) {
    void* known = std::atomic_ref(record.state).load(std::memory_order_acquire);
    return known ? *tsan::acquired(known, static_cast<Kernel*>(known)) : intern(record);
  }

  /// Does the same as `of`, for an image that was compiled at run time and lasts as long as the process.
  static Kernel& of_permanent(image::KernelRecord& record) {
    Kernel& kernel = of(record);
    kernel.permanent_record_ = &record;
    return kernel;
  }

  /// Returns the record of a single-source kernel. Throws if its library has been unloaded.
  image::KernelRecord& record() const;

  /// Returns code for a variant, which is lowered and loaded at its first use. Once the kernel has many variants, a new
  /// one gets more general code, until it has been asked for often.
  [[gnu::always_inline]] const Binary& binary(const image::KernelRecord& record, Device& device,
                                              const Variant& variant) {
    const Binary* known = find(device, variant);
    return known ? *known : find_or_build(record, device, variant);
  }

  /// Returns code with the values of this launch's scalars built in in place of `binary`, which must have a profile. If
  /// there is none, it returns null, and starts to lower such code if the values stay the same.
  const Binary* with_scalars(const image::KernelRecord& record, const Binary& binary, const std::byte* closure);

  /// Makes code that serves all usual launches with these constants, so that those need not wait for lowering.
  void build(Device& device, std::vector<Specialization> constants);

  /// Loads the variants that earlier runs of the program have used on a device, if that is quick and the cache has
  /// them. It does so only at the first call for the device, which must be idle.
  static void load_ahead(Device& device) noexcept;

  /// Returns a kernel that Candor did not compile. Only its name is known.
  static Kernel& named(Origin origin, const std::string& name);

  /// Loads a built-in kernel at the first call.
  const Binary& built_in_binary(Device& device);

  const KernelFacts facts;
  const Origin origin;
  const bool has_accessors =
      std::ranges::any_of(facts.captures, [](const Capture& each) { return each.kind != Capture::Kind::pointer; });

  /// This is the last device that was found to meet all of the kernel's requirements.
  mutable std::atomic<const Device*> known_to_run_on = nullptr;

  /// What operations/validation/overruns.hpp remembers of the kernel's launches.
  mutable struct {
    std::array<std::atomic<uint64_t>, 16> searched{}; ///< These are hashes of arguments that need no further search.
    std::atomic<int64_t> credit = 25'000;             ///< Searches may evaluate this many more steps.
    std::atomic<bool> has_warned = false;
  } overruns;

private:
  /// A variant that is served by more general code.
  struct Demand {
    const Device* device;
    Variant variant;
    uint64_t launches = 0;
    bool is_promoted = false; ///< Its own code is on the way.
  };

  Kernel(KernelFacts facts, Origin origin) : facts(std::move(facts)), origin(origin) {}

  static Kernel& intern(image::KernelRecord& record);
  [[gnu::always_inline]] const Binary* find(const Device& device, const Variant& variant) const {
    const Binary* binary = tsan::acquired(this, binaries_.load(std::memory_order_acquire));
    while (binary && (&binary->device != &device || binary->variant != variant)) binary = binary->next;
    return binary;
  }
  // variants.cpp
  static bool specializes();
  const Binary& find_or_build(const image::KernelRecord& record, Device& device, const Variant& variant);
  Variant within_bounds(const Device& device, Variant variant) const;
  const Binary* built_binary_for(const Device& device, const Variant& variant) const;
  void count_demand(const image::KernelRecord& record, Device& device, const Variant& variant);
  void build_later(const image::KernelRecord& record, Device& device, const Variant& variant, ScalarProfile* profile);

  // loading.cpp. All but `request_for` and `load` need `building_`.
  LowerRequest request_for(uint64_t index, std::span<const image::View> images, const Device& device,
                           Variant variant) const;
  std::unique_ptr<Binary> load(Device& device, const Variant& variant, const LoweredCode& code) const;
  const Binary& build_now(const image::KernelRecord& record, Device& device, const Variant& variant);
  const Binary* load_if_cached(const LowerRequest& request, Hash images, Device& device);
  const Binary& install(const LowerRequest& request, Hash images, Device& device, const LoweredCode& code);

  const Binary& publish(std::unique_ptr<Binary> binary);

  /// Keeps a binary that has scalars built in, which only a profile finds.
  const Binary& keep(std::unique_ptr<Binary> binary) { return *kept_.emplace_back(std::move(binary)); }

  /// Makes `loaded` serve `variant` too, which must assume no less than the variant that it was lowered for.
  const Binary& publish_as(const Binary& loaded, const Variant& variant);

  std::atomic<const Binary*> binaries_ = nullptr; ///< This list only grows, so a launch reads it without a lock.
  std::atomic<image::KernelRecord*> permanent_record_ = nullptr;
  std::mutex building_;
  std::vector<std::unique_ptr<Binary>> kept_;

  std::mutex demands_mutex_; ///< This guards the rest.
  std::vector<Demand> demands_;
  std::vector<const Binary*> built_; ///< `build` has made these.
  uint32_t promotions_ = 0;          ///< This many demands have got their own code.
};

} // namespace candor::runtime
