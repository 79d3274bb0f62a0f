#pragma once

#include "runtime/context.hpp"
#include "runtime/kernel.hpp"
#include "runtime/specialization.hpp"

namespace candor::runtime {

/// What a `sycl::kernel` points to. It lies inside its bundle, and shares ownership of it.
class BundledKernel {
public:
  Kernel* kernel;
  const Bundle* bundle;
};

class Bundle : public std::enable_shared_from_this<Bundle> {
public:
  /// Drops repeated devices and kernels.
  Bundle(std::shared_ptr<Context> context, const std::vector<Device*>& devices, const std::vector<Kernel*>& kernels);

  bool has(const Device& device) const;

  /// Null if it does not hold that kernel.
  const BundledKernel* find(const Kernel& kernel) const;

  const std::shared_ptr<Context> context;
  std::vector<Device*> devices;
  std::vector<BundledKernel> kernels;
  mutable Specializations constants; ///< set only in the input state, in which nothing is launched
};

/// Throws unless a kernel's command may use the bundle that it was given.
void check_bundle(const Command& command, const Bundle& bundle);

} // namespace candor::runtime
