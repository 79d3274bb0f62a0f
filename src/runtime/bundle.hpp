#pragma once

#include "runtime/context.hpp"
#include "runtime/kernel.hpp"
#include "runtime/native.hpp"
#include "runtime/specialization.hpp"

#include <map>

namespace candor::runtime {

struct Source;

/// What a `sycl::kernel` points to. It lies inside its bundle, and shares ownership of it.
class BundledKernel {
public:
  /// For the device as the bundle's context has it. May lower a single-source kernel, in the variant that takes any
  /// group size unless it requires one.
  const Binary& binary_on(Device& device) const;

  Kernel* kernel;
  const Bundle* bundle;
  NativeRef native;             ///< from `make_kernel`
  std::vector<Binary> binaries; ///< of that, for each device that can run it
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
  std::vector<NativeRef> programs;            ///< from `make_kernel_bundle`
  std::optional<BundledKernel> native_kernel; ///< it has no id
  std::shared_ptr<const Source> source;       ///< in the source state
  std::map<std::string, Kernel*> names;       ///< of the kernels that were built from SYCL source
  mutable Specializations constants;          ///< set only in the input state, in which nothing is launched
};

/// The devices of a new bundle, as the context has them. Throws if there is none, or if one is not the context's.
std::vector<Device*> members_of(const Context& context, const std::vector<sycl::device>& devices,
                                source_location where);

/// Throws unless a kernel's command may use the bundle that it was given.
void check_bundle(const Command& command, const Bundle& bundle);

/// A `sycl::kernel` of the user's native one. `parent`, unless null, has the program that holds it.
std::shared_ptr<const BundledKernel> adopt_kernel(std::shared_ptr<Context> context, const NativeRef& kernel,
                                                  const Bundle* parent);

} // namespace candor::runtime
