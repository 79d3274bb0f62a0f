#pragma once

#include <sycl/exception.hpp>
#include <sycl/platform.hpp>
#include <sycl/property.hpp>

namespace sycl {

namespace info::context {
CANDOR_INFO(context, platform, sycl::platform)
CANDOR_INFO(context, devices, std::vector<sycl::device>)
CANDOR_INFO(context, atomic_memory_order_capabilities, std::vector<memory_order>)
CANDOR_INFO(context, atomic_fence_order_capabilities, std::vector<memory_order>)
CANDOR_INFO(context, atomic_memory_scope_capabilities, std::vector<memory_scope>)
CANDOR_INFO(context, atomic_fence_scope_capabilities, std::vector<memory_scope>)
} // namespace info::context

class context {
public:
  explicit context(const property_list& properties = {}, CANDOR_CALLER);
  explicit context(async_handler handler, const property_list& properties = {}, CANDOR_CALLER);
  explicit context(const device& member, const property_list& properties = {}, CANDOR_CALLER);
  explicit context(const device& member, async_handler handler, const property_list& properties = {}, CANDOR_CALLER);
  explicit context(const platform& members, const property_list& properties = {}, CANDOR_CALLER);
  explicit context(const platform& members, async_handler handler, const property_list& properties = {}, CANDOR_CALLER);
  explicit context(const std::vector<device>& members, const property_list& properties = {}, CANDOR_CALLER);
  explicit context(const std::vector<device>& members, async_handler handler, const property_list& properties = {},
                   CANDOR_CALLER);

  backend get_backend() const noexcept;
  platform get_platform() const;
  std::vector<device> get_devices() const;
  CANDOR_GET_INFO
  CANDOR_PROPERTY_QUERIES(properties())

private:
  CANDOR_REFERENCE_SEMANTICS(context)
  context(candor::detail::internal, std::shared_ptr<candor::runtime::Context> impl) noexcept : impl_(std::move(impl)) {}

  const property_list& properties() const noexcept;

  std::shared_ptr<candor::runtime::Context> impl_;
};

inline context platform::ext_oneapi_get_default_context() const { return khr_get_default_context(); }

} // namespace sycl

template <> struct std::hash<sycl::context> : candor::detail::hash_by_identity<sycl::context> {};
