#pragma once

#include <sycl/detail/buffer_view.hpp>

namespace sycl {

template <class T, int Dimensions, access_mode Mode>
class host_accessor : public candor::detail::buffer_view<host_accessor<T, Dimensions, Mode>,
                                                         candor::detail::element_for<T, Mode>, Dimensions> {
  static_assert(!std::is_const_v<T> || Mode == access_mode::read, "an accessor to const elements can only read");

  using element = candor::detail::element_for<T, Mode>;
  using base = candor::detail::buffer_view<host_accessor, element, Dimensions>;
  static constexpr int rank = base::rank;

public:
  using base::operator=;

  host_accessor() = default;
  CANDOR_ACCESSOR_CONSTRUCTORS(host_accessor, CANDOR_WITHOUT_HANDLER, nullptr)
  /// DPC++ lets a command group make a host accessor for its host task. Constructing such an accessor does not block.
  CANDOR_ACCESSOR_CONSTRUCTORS(host_accessor, CANDOR_WITH_HANDLER, group)

  template <class U, access_mode M, candor::detail::when<candor::detail::converts_to_reader<U, M, T, Mode>> = 0>
  host_accessor(const host_accessor<U, Dimensions, M>& other)
      : base(candor::detail::private_access::impl(other)), access_(other.access_) {}

  /// Returns a pointer to the start of the buffer, even if the accessor has an offset.
  element* get_pointer() const noexcept { return this->buffer_start(); }

private:
  template <class, int, access_mode> friend class host_accessor;

  template <class Buffer>
  host_accessor(candor::detail::internal, Buffer& source, range<rank> extent, id<rank> offset,
                const property_list& properties, std::nullptr_t, candor::source_location where)
      : base(candor::detail::box_in_buffer<rank>::of(source, extent, offset, properties)),
        access_(candor::detail::access_on_host(candor::detail::private_access::impl(source),
                                               this->impl_.request(Mode, target::host_buffer, sizeof(T)),
                                               this->impl_.binding, where)) {}

  template <class Buffer>
  host_accessor(candor::detail::internal, Buffer& source, range<rank> extent, id<rank> offset,
                const property_list& properties, handler& group, candor::source_location where)
      : base(candor::detail::box_in_buffer<rank>::of(source, extent, offset, properties)) {
    this->impl_.binding =
        candor::detail::bind_buffer(candor::detail::private_access::impl(source),
                                    this->impl_.request(Mode, target::host_task, sizeof(T)), &group, where);
  }

  std::shared_ptr<candor::runtime::HostAccess> access_;
};

#define CANDOR_DEDUCED(Tag) host_accessor<T, D, Tag::mode>
CANDOR_ACCESSOR_GUIDES(host_accessor, CANDOR_WITHOUT_HANDLER, CANDOR_DEDUCED)
CANDOR_ACCESSOR_GUIDES(host_accessor, CANDOR_WITH_HANDLER, CANDOR_DEDUCED)
#undef CANDOR_DEDUCED

} // namespace sycl

template <class T, int D, sycl::access_mode M>
inline constexpr bool
    candor::detail::owns_properties<candor::detail::property_owner::accessor, sycl::host_accessor<T, D, M>> = true;

template <class T, int D, sycl::access_mode M>
struct std::hash<sycl::host_accessor<T, D, M>> : sycl::host_accessor<T, D, M>::hash {};
