#pragma once

#include "format/facts.hpp"
#include "format/image.hpp"
#include "format/protocol.hpp"
#include "runtime/devices/device.hpp"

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

  /// Returns a variant, which is lowered and loaded at its first use. After `max_variants`, a new group size or new
  /// argument assumptions get the generic variant.
  [[gnu::always_inline]] const Binary& binary(const image::KernelRecord& record, Device& device,
                                              const Variant& variant) {
    const Binary* known = find(device, variant);
    return known ? *known : find_or_build(record, device, variant);
  }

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

private:
  static constexpr size_t max_variants = 8;

  Kernel(KernelFacts facts, Origin origin) : facts(std::move(facts)), origin(origin) {}

  static Kernel& intern(image::KernelRecord& record);
  [[gnu::always_inline]] const Binary* find(const Device& device, const Variant& variant) const {
    const Binary* binary = tsan::acquired(this, binaries_.load(std::memory_order_acquire));
    while (binary && (&binary->device != &device || binary->variant != variant)) binary = binary->next;
    return binary;
  }
  size_t count_specialized_variants(const Device& device, const Variant& like) const;
  const Binary& find_or_build(const image::KernelRecord& record, Device& device, Variant variant);
  const Binary& publish(std::unique_ptr<Binary> binary);

  /// Makes `loaded` serve `variant` too, which must assume no less than the variant that it was lowered for.
  const Binary& publish_as(const Binary& loaded, const Variant& variant);

  std::atomic<const Binary*> binaries_ = nullptr; ///< This list only grows, so a launch reads it without a lock.
  std::atomic<image::KernelRecord*> permanent_record_ = nullptr;
  std::mutex building_;
};

} // namespace candor::runtime
