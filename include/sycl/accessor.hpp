#pragma once

#include <sycl/detail/buffer_view.hpp>
#include <sycl/host_accessor.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
class accessor : public candor::detail::buffer_view<accessor<T, Dimensions, Mode, Target, IsPlaceholder>,
                                                    candor::detail::element_for<T, Mode>, Dimensions> {
  static_assert(!std::is_const_v<T> || Mode == access_mode::read, "an accessor to const elements can only read");
  static_assert(Mode != access_mode::atomic, "access::mode::atomic is for target::device and target::local");

  using element = candor::detail::element_for<T, Mode>;
  using base = candor::detail::buffer_view<accessor, element, Dimensions>;
  static constexpr int rank = base::rank;
  static constexpr auto space =
      Target == target::constant_buffer ? access::address_space::constant_space : access::address_space::global_space;

public:
  template <access::decorated Decoration>
  using accessor_ptr = multi_ptr<std::conditional_t<Target == target::constant_buffer, T, element>, space, Decoration>;
  using base::operator=;

  accessor() = default;
  CANDOR_ACCESSOR_CONSTRUCTORS(accessor, CANDOR_WITH_HANDLER, &group)
  CANDOR_ACCESSOR_CONSTRUCTORS(accessor, CANDOR_WITHOUT_HANDLER, nullptr)

  template <class U, access_mode M, access::placeholder P,
            candor::detail::when<candor::detail::converts_to_reader<U, M, T, Mode>> = 0>
  accessor(const accessor<U, Dimensions, M, Target, P>& other) : base(candor::detail::private_access::impl(other)) {}

  bool is_placeholder() const noexcept { return this->impl_.placeholder; }

  /// Returns a pointer to the start of the buffer, even if the accessor has an offset.
  template <access::decorated Decoration> accessor_ptr<Decoration> get_multi_ptr() const noexcept {
    return accessor_ptr<Decoration>(const_cast<T*>(this->buffer_start()));
  }
  std::conditional_t<Target == target::host_task, element*, accessor_ptr<access::decorated::legacy>>
  get_pointer() const noexcept {
    return const_cast<T*>(this->buffer_start());
  }

private:
  template <class Buffer>
  accessor(candor::detail::internal, Buffer& source, range<rank> extent, id<rank> offset,
           const property_list& properties, handler* group, candor::source_location where)
      : base(candor::detail::box_in_buffer<rank>::of(source, extent, offset, properties)) {
    this->impl_.placeholder = group == nullptr;
    this->impl_.binding = candor::detail::bind_buffer(candor::detail::private_access::impl(source),
                                                      this->impl_.request(Mode, Target, sizeof(T)), group, where);
  }
};

#define CANDOR_DEDUCED(Tag) accessor<T, D, Tag::mode, Tag::target, access::placeholder::false_t>
CANDOR_ACCESSOR_GUIDES(accessor, CANDOR_WITH_HANDLER, CANDOR_DEDUCED)
CANDOR_ACCESSOR_GUIDES(accessor, CANDOR_WITHOUT_HANDLER, CANDOR_DEDUCED)
#undef CANDOR_DEDUCED

// SYCL 1.2.1 spells host accessors and local accessors as these specializations.

template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<T, Dimensions, Mode, target::host_buffer, IsPlaceholder> : public host_accessor<T, Dimensions, Mode> {
public:
  using host_accessor<T, Dimensions, Mode>::host_accessor;
  using host_accessor<T, Dimensions, Mode>::operator=;
  accessor() = default;
  accessor(const host_accessor<T, Dimensions, Mode>& other) : host_accessor<T, Dimensions, Mode>(other) {}

  bool is_placeholder() const noexcept { return false; }
};

template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<T, Dimensions, Mode, target::local, IsPlaceholder> : public local_accessor<T, Dimensions> {
public:
  using local_accessor<T, Dimensions>::local_accessor;
  using local_accessor<T, Dimensions>::operator=;
};

template <class T, int D, access_mode M, target G, access::placeholder P>
multi_ptr(accessor<T, D, M, G, P>)
    -> multi_ptr<typename accessor<T, D, M, G, P>::value_type,
                 accessor<T, D, M, G, P>::template accessor_ptr<access::decorated::no>::address_space,
                 access::decorated::no>;
template <class T, int D>
multi_ptr(local_accessor<T, D>) -> multi_ptr<T, access::address_space::local_space, access::decorated::no>;

} // namespace sycl

template <class T, int D, sycl::access_mode M, sycl::target G, sycl::access::placeholder P>
inline constexpr bool
    candor::detail::owns_properties<candor::detail::property_owner::accessor, sycl::accessor<T, D, M, G, P>> = true;

template <class T, int D, sycl::access_mode M, sycl::target G, sycl::access::placeholder P>
struct std::hash<sycl::accessor<T, D, M, G, P>> : sycl::accessor<T, D, M, G, P>::hash {};
