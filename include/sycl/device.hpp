#pragma once

#include <sycl/backend.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/info/device.hpp>

namespace sycl {

namespace ext::oneapi::experimental {
enum class source_language : int { opencl, spirv, sycl };
enum class architecture : std::uint64_t;
enum class arch_category : std::uint32_t;
} // namespace ext::oneapi::experimental

namespace ext::oneapi {
enum class peer_access : int { access_supported, atomics_supported };
} // namespace ext::oneapi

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

  bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture architecture) const;
  bool ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category category) const;

  /// Returns whether `build` accepts source in that language for this device.
  bool ext_oneapi_can_build(ext::oneapi::experimental::source_language language) const;
  bool ext_oneapi_can_compile(ext::oneapi::experimental::source_language language) const {
    return ext_oneapi_can_build(language);
  }

  /// Only the built-in CPU can be partitioned. The threads of a sub-device are bound to its cores.
  template <info::partition_property Property,
            candor::detail::when<Property == info::partition_property::partition_equally> = 0>
  std::vector<device> create_sub_devices(std::size_t units, CANDOR_CALLER) const {
    return split_equally(units, where);
  }
  template <info::partition_property Property,
            candor::detail::when<Property == info::partition_property::partition_by_counts> = 0>
  std::vector<device> create_sub_devices(const std::vector<std::size_t>& units, CANDOR_CALLER) const {
    return split_by_counts(units, where);
  }
  template <info::partition_property Property,
            candor::detail::when<Property == info::partition_property::partition_by_affinity_domain> = 0>
  std::vector<device> create_sub_devices(info::partition_affinity_domain domain, CANDOR_CALLER) const {
    return split_by_domain(domain, where);
  }

  /// Returns whether this device's kernels can use the peer's device memory once peer access is enabled.
  bool ext_oneapi_can_access_peer(const device& peer,
                                  ext::oneapi::peer_access kind = ext::oneapi::peer_access::access_supported,
                                  CANDOR_CALLER) const;
  void ext_oneapi_enable_peer_access(const device& peer, CANDOR_CALLER) const;
  void ext_oneapi_disable_peer_access(const device& peer, CANDOR_CALLER) const;

private:
  CANDOR_REFERENCE_SEMANTICS(device)
  device(candor::detail::internal, candor::runtime::Device* impl) noexcept : impl_(impl) {}

  std::vector<device> split_equally(std::size_t units, candor::source_location where) const;
  std::vector<device> split_by_counts(const std::vector<std::size_t>& units, candor::source_location where) const;
  std::vector<device> split_by_domain(info::partition_affinity_domain domain, candor::source_location where) const;

  candor::runtime::Device* impl_;
};

} // namespace sycl

template <> struct std::hash<sycl::device> : candor::detail::hash_by_identity<sycl::device> {};
