#pragma once

#include <sycl/context.hpp>
#include <sycl/detail/kernel_entry.hpp>

namespace sycl {

enum class bundle_state : int { input, object, executable, ext_oneapi_source };

template <bundle_state State> class kernel_bundle;
class kernel;

class kernel_id {
public:
  kernel_id() = delete;

  /// Returns the name that diagnostics use.
  const char* get_name() const noexcept;

private:
  CANDOR_REFERENCE_SEMANTICS(kernel_id)
  kernel_id(candor::detail::internal, candor::runtime::Kernel* impl) noexcept : impl_(impl) {}

  candor::runtime::Kernel* impl_;
};

} // namespace sycl

namespace candor::detail {

/// Finds a kernel by its name. `signature` is the caller's __PRETTY_FUNCTION__, from which the error takes the name if
/// there is no such kernel.
sycl::kernel_id find_kernel(const void* name_tag, const char* signature, source_location where);

template <class Name> sycl::kernel_id id_of_kernel(source_location where) {
  return find_kernel(&name_tag<Name>, __PRETTY_FUNCTION__, where);
}

} // namespace candor::detail

namespace sycl {

/// `Name` is a kernel's name, or the type of a functor that was launched without one. Programs depend on the exact type
/// of this function, so it cannot have a parameter for the caller's line.
template <class Name> kernel_id get_kernel_id() { return candor::detail::id_of_kernel<Name>({}); }

/// Returns the kernels of the program and of the libraries that it has loaded.
std::vector<kernel_id> get_kernel_ids();

namespace info::device {
CANDOR_INFO(device, built_in_kernel_ids, std::vector<kernel_id>)
} // namespace info::device

namespace info::kernel {
CANDOR_INFO(kernel, num_args, std::uint32_t)
CANDOR_INFO(kernel, attributes, std::string)
} // namespace info::kernel

namespace info::kernel_device_specific {
#define CANDOR_KERNEL_INFO(name, Type)                                                                                 \
  struct name {                                                                                                        \
    using return_type = Type;                                                                                          \
    static Type query(const sycl::kernel&, const sycl::device&);                                                       \
  };
CANDOR_KERNEL_INFO(global_work_size, range<3>)
CANDOR_KERNEL_INFO(work_group_size, std::size_t)
CANDOR_KERNEL_INFO(compile_work_group_size, range<3>)
CANDOR_KERNEL_INFO(preferred_work_group_size_multiple, std::size_t)
CANDOR_KERNEL_INFO(private_mem_size, std::size_t)
CANDOR_KERNEL_INFO(max_num_sub_groups, std::uint32_t)
CANDOR_KERNEL_INFO(compile_num_sub_groups, std::uint32_t)
CANDOR_KERNEL_INFO(max_sub_group_size, std::uint32_t)
CANDOR_KERNEL_INFO(compile_sub_group_size, std::uint32_t)
#undef CANDOR_KERNEL_INFO
} // namespace info::kernel_device_specific

class kernel {
public:
  kernel() = delete;

  backend get_backend() const noexcept;
  context get_context() const;
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const;
  CANDOR_GET_INFO

  /// A query for one device may lower the kernel for that device.
  template <class Descriptor, class... Arguments>
  typename Descriptor::return_type ext_oneapi_get_info(const Arguments&... arguments) const {
    return Descriptor::query(*this, arguments...);
  }
  template <class Descriptor> typename Descriptor::return_type get_info(const device& target) const {
    return Descriptor::query(*this, target);
  }

private:
  CANDOR_REFERENCE_SEMANTICS(kernel)
  kernel(candor::detail::internal, std::shared_ptr<const candor::runtime::BundledKernel> impl) noexcept
      : impl_(std::move(impl)) {}

  std::shared_ptr<const candor::runtime::BundledKernel> impl_;
};

} // namespace sycl

template <> struct std::hash<sycl::kernel_id> : candor::detail::hash_by_identity<sycl::kernel_id> {};
template <> struct std::hash<sycl::kernel> : candor::detail::hash_by_identity<sycl::kernel> {};
