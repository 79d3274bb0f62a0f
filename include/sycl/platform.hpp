#pragma once

#include <sycl/device.hpp>

namespace sycl {

namespace info::platform {
CANDOR_INFO(platform, name, std::string)
CANDOR_INFO(platform, vendor, std::string)
CANDOR_INFO(platform, version, std::string)
CANDOR_INFO(platform, profile, std::string)
CANDOR_INFO(platform, extensions, std::vector<std::string>)
} // namespace info::platform

class platform {
public:
  platform(CANDOR_CALLER) : platform(device(where).get_platform()) {}

  template <class Selector, candor::detail::when<candor::detail::is_selector<Selector>> = 0>
  explicit platform(const Selector& selector, CANDOR_CALLER) : platform(device(selector, where).get_platform()) {}

  static std::vector<platform> get_platforms();

  backend get_backend() const noexcept;
  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;
  bool has(aspect wanted) const;
  bool has_extension(const std::string& name) const;
  CANDOR_GET_INFO

  /// Returns the context that a queue uses if it is constructed without one.
  context khr_get_default_context() const;
  context ext_oneapi_get_default_context() const;

private:
  CANDOR_REFERENCE_SEMANTICS(platform)
  platform(candor::detail::internal, candor::runtime::Platform* impl) noexcept : impl_(impl) {}

  candor::runtime::Platform* impl_;
};

} // namespace sycl

template <> struct std::hash<sycl::platform> : candor::detail::hash_by_identity<sycl::platform> {};
