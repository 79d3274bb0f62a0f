#pragma once

#include "compiler/format/facts.hpp"
#include "compiler/format/image.hpp"
#include "compiler/format/protocol.hpp"
#include "runtime/device.hpp"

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
  /// The copies of one template that several source files hold give the same kernel.
  static Kernel& of(image::KernelRecord& record) {
    void* known = std::atomic_ref(record.state).load(std::memory_order_acquire);
    return known ? *static_cast<Kernel*>(known) : intern(record);
  }

  /// Lowers and loads it at the first call. Past a bound, a new group size gets the variant that takes any.
  const Binary& binary(const image::KernelRecord& record, Device& device, Variant variant);

  const KernelFacts facts;

private:
  static constexpr size_t max_group_size_variants = 8;

  explicit Kernel(KernelFacts facts) : facts(std::move(facts)) {}

  static Kernel& intern(image::KernelRecord& record);
  const Binary* find(const Device& device, Variant& variant) const;

  std::atomic<const Binary*> binaries_ = nullptr; ///< a list that only grows, so that a launch needs no lock
  std::mutex building_;
};

} // namespace candor::runtime
