#pragma once

#include <sycl/backend.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/info/device.hpp>

namespace sycl {

namespace ext::oneapi::experimental {
enum class source_language : int { opencl, spirv, sycl };
} // namespace ext::oneapi::experimental

class device {
public:
  device(CANDOR_CALLER) : impl_(candor::detail::select_device(default_selector_v, where)) {}

  template <class Selector, candor::detail::when<candor::detail::is_selector<Selector>> = 0>
  explicit device(const Selector& selector, CANDOR_CALLER) : impl_(candor::detail::select(selector, where)) {}

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

  backend get_backend() const noexcept;
  platform get_platform() const;
  bool has(aspect wanted) const;
  bool has_extension(const std::string& name) const;
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  CANDOR_GET_INFO

  /// Whether `build` takes that language for it.
  bool ext_oneapi_can_build(ext::oneapi::experimental::source_language language) const;
  bool ext_oneapi_can_compile(ext::oneapi::experimental::source_language language) const {
    return ext_oneapi_can_build(language);
  }

  /// No device can be partitioned, so each form throws `errc::feature_not_supported`.
  template <info::partition_property Property>
  std::vector<device> create_sub_devices(std::size_t, CANDOR_CALLER) const {
    refuse_partition(where);
  }
  template <info::partition_property Property>
  std::vector<device> create_sub_devices(const std::vector<std::size_t>&, CANDOR_CALLER) const {
    refuse_partition(where);
  }
  template <info::partition_property Property>
  std::vector<device> create_sub_devices(info::partition_affinity_domain, CANDOR_CALLER) const {
    refuse_partition(where);
  }

private:
  CANDOR_REFERENCE_SEMANTICS(device)
  device(candor::detail::internal, candor::runtime::Device* impl) noexcept : impl_(impl) {}

  [[noreturn]] void refuse_partition(candor::source_location where) const;

  candor::runtime::Device* impl_;
};

} // namespace sycl

template <> struct std::hash<sycl::device> : candor::detail::hash_by_identity<sycl::device> {};
