#pragma once

#include "format/facts.hpp"
#include "format/image.hpp"
#include "format/protocol.hpp"
#include "runtime/device.hpp"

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

/// It lasts as long as the process, and keeps no pointer into the library that it came from.
class Kernel {
public:
  enum class Origin { single_source, built_in, native };

  /// The copies of one template that several source files hold give the same kernel.
  static Kernel& of(image::KernelRecord& record) {
    void* known = std::atomic_ref(record.state).load(std::memory_order_acquire);
    return known ? *tsan::acquired(known, static_cast<Kernel*>(known)) : intern(record);
  }

  /// As `of`, for an image that is in no library, and that lasts as long as the process.
  static Kernel& of_lasting(image::KernelRecord& record) {
    Kernel& kernel = of(record);
    kernel.lasting_record_ = &record;
    return kernel;
  }

  /// Of a single-source kernel. Throws if its library has been unloaded.
  image::KernelRecord& record() const;

  /// Lowers and loads it at the first call. Past a bound, a new group size or assumption gets the variant that takes
  /// any.
  [[gnu::always_inline]] const Binary& binary(const image::KernelRecord& record, Device& device,
                                              const Variant& variant) {
    const Binary* known = find(device, variant);
    return known ? *known : find_or_build(record, device, variant);
  }

  /// One that Candor did not compile. All that it knows of such a kernel is its name.
  static Kernel& named(Origin origin, const std::string& name);

  /// Loads a built-in kernel at the first call.
  const Binary& built_in_binary(Device& device);

  const KernelFacts facts;
  const Origin origin;
  const bool has_accessors =
      std::ranges::any_of(facts.captures, [](const Capture& each) { return each.kind != Capture::Kind::pointer; });

  /// The last device that was found to have all that it needs.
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
  size_t count_specialised(const Device& device, const Variant& like) const;
  const Binary& find_or_build(const image::KernelRecord& record, Device& device, Variant variant);
  const Binary& publish(std::unique_ptr<Binary> binary);
  const Binary& publish_as(const Binary& loaded, const Variant& variant); ///< one that it covers

  std::atomic<const Binary*> binaries_ = nullptr; ///< a list that only grows, so that a launch needs no lock
  std::atomic<image::KernelRecord*> lasting_record_ = nullptr;
  std::mutex building_;
};

} // namespace candor::runtime
