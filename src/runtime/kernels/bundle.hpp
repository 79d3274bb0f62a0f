#pragma once

#include "runtime/devices/context.hpp"
#include "runtime/devices/native.hpp"
#include "runtime/kernels/constants.hpp"
#include "runtime/kernels/kernel.hpp"

#include <map>

namespace candor::runtime {

struct Source;

/// The object behind a `sycl::kernel`. It lies inside its bundle, and the `sycl::kernel` shares ownership of the
/// bundle.
class BundledKernel {
public:
  /// Returns the kernel's code for a member of the bundle's context. A single-source kernel may have to be lowered, for
  /// its required group size or else for any.
  const Binary& binary_on(Device& device) const;

  Kernel* kernel;
  const Bundle* bundle;
  NativeRef native;             ///< `make_kernel` sets this.
  std::vector<Binary> binaries; ///< There is one for each device that can run `native`.
};

class Bundle : public std::enable_shared_from_this<Bundle> {
public:
  /// Drops repeated devices and kernels.
  Bundle(std::shared_ptr<Context> context, const std::vector<Device*>& devices, const std::vector<Kernel*>& kernels);

  bool has(const Device& device) const;

  /// Returns null if the bundle does not hold the kernel.
  const BundledKernel* find(const Kernel& kernel) const;

  /// Lowers and loads each kernel for each device that can run it, several at once.
  void build() const;

  const std::shared_ptr<Context> context;
  std::vector<Device*> devices;
  std::vector<BundledKernel> kernels;
  std::vector<NativeRef> programs;            ///< These come from `make_kernel_bundle`.
  std::optional<BundledKernel> native_kernel; ///< A native kernel has no id.
  std::shared_ptr<const Source> source;       ///< This is set in the source state.
  std::map<std::string, Kernel*> names;       ///< These kernels were built from SYCL source.
  std::string images;                         ///< This is what the compiler has made of that source.
  mutable SpecializationConstants constants;  ///< These change only in the input state, which cannot launch.
};

/// Wraps the user's native kernel. `parent` is null, or the bundle of the program that holds the kernel.
std::shared_ptr<const BundledKernel> adopt_kernel(std::shared_ptr<Context> context, const NativeRef& kernel,
                                                  const Bundle* parent);

} // namespace candor::runtime
