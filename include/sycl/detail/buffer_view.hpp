// Device accessors and host accessors both refer to a rectangular part (a box) of a buffer. This header has what they
// share.
#pragma once

#include <sycl/detail/buffer_core.hpp>
#include <sycl/detail/element_access.hpp>

namespace candor::detail {

template <class T, sycl::access_mode Mode>
using element_for = std::conditional_t<Mode == sycl::access_mode::read, const T, T>;

template <class Tag> struct tag_traits {
  static constexpr bool is_tag = false;
};
template <sycl::access_mode Mode> struct tag_traits<sycl::mode_tag_t<Mode>> {
  static constexpr bool is_tag = true;
  static constexpr sycl::access_mode mode = Mode;
  static constexpr sycl::target target = sycl::target::device;
};
template <sycl::access_mode Mode, sycl::target Target>
struct tag_traits<sycl::mode_target_tag_t<Mode, Target>> : tag_traits<sycl::mode_tag_t<Mode>> {
  static constexpr sycl::target target = Target;
};

/// These are the mode and the target of an accessor to `T` that is constructed without a tag.
template <class T>
using default_tag =
    tag_traits<sycl::mode_tag_t<std::is_const_v<T> ? sycl::access_mode::read : sycl::access_mode::read_write>>;

template <class T, int Dimensions, class U, class Allocator,
          when<std::is_same_v<U, T> || std::is_same_v<const U, T>> = 0>
std::true_type check_buffer(const sycl::buffer<U, Dimensions, Allocator>*);
template <class T, int Dimensions> std::false_type check_buffer(const void*);

/// This is true if an accessor to `T` can be constructed from a `Buffer`.
template <class Buffer, class T, int Dimensions>
inline constexpr bool is_buffer_of = decltype(check_buffer<T, Dimensions>(static_cast<Buffer*>(nullptr)))::value;

/// This is true if one accessor converts to another. It converts only to a read-only accessor of the same element type.
template <class From, sycl::access_mode FromMode, class To, sycl::access_mode ToMode>
inline constexpr bool converts_to_reader =
    ToMode == sycl::access_mode::read && std::is_same_v<const From, const To> &&
    (FromMode == sycl::access_mode::read || FromMode == sycl::access_mode::read_write);

template <int Rank> struct box_in_buffer {
  template <class Buffer>
  static box_in_buffer of(const Buffer& buffer, sycl::range<Rank> range, sycl::id<Rank> offset,
                          const sycl::property_list& properties) {
    return {{}, buffer.get_range(), range, offset, properties.has_property<sycl::property::no_init>()};
  }

  access_request request(sycl::access_mode mode, sycl::target target, std::size_t element_size) const {
    return {mode, target, no_init, Rank, element_size, triple::of(whole), triple::of(range), triple::of(offset)};
  }

  sycl::property_list properties() const noexcept {
    return no_init ? sycl::property_list(sycl::no_init) : sycl::property_list();
  }

  buffer_binding binding;
  sycl::range<Rank> whole;
  sycl::range<Rank> range;
  sycl::id<Rank> offset;
  bool no_init = false;
  bool placeholder = false;
};

namespace no_adl {

template <class Self, class T, int Dimensions> class buffer_view : public element_access<Self, T, Dimensions> {
public:
  using element_access<Self, T, Dimensions>::operator=;

  sycl::id<at_least_one(Dimensions)> get_offset() const noexcept { return impl_.offset; }
  CANDOR_PROPERTY_QUERIES(impl_.properties())

protected:
  static constexpr int rank = at_least_one(Dimensions);

  buffer_view() = default;
  explicit buffer_view(const box_in_buffer<rank>& box) : impl_(box) {}

  /// Returns the range of an accessor that was constructed without one.
  template <class Buffer> static sycl::range<rank> all_of(const Buffer& buffer) {
    if constexpr (Dimensions == 0)
      return buffer.size() == 0 ? 0 : 1;
    else
      return buffer.get_range();
  }

  T* buffer_start() const noexcept { return static_cast<T*>(impl_.binding.data); }

  box_in_buffer<rank> impl_;

private:
  friend struct detail::private_access;
  friend class element_access<Self, T, Dimensions>;
  T* first() const noexcept { return buffer_start() + detail::linearize(impl_.offset, impl_.whole); }
  sycl::range<rank> box() const noexcept { return impl_.range; }
  sycl::range<rank> whole() const noexcept { return impl_.whole; }
  std::uint64_t identity() const noexcept { return impl_.binding.accessor; }
};

} // namespace no_adl

} // namespace candor::detail

/// Defines the six constructors that start with a buffer and `PARAMETER`: with or without a range, an offset and a tag.
/// Each delegates to `Class(internal, buffer, range, offset, properties, group, where)`.
#define CANDOR_ACCESSOR_CONSTRUCTORS(Class, PARAMETER, group)                                                          \
  CANDOR_ACCESSOR_CONSTRUCTOR(Class, group, Class::all_of(source), {}, Buffer& source PARAMETER())                     \
  CANDOR_ACCESSOR_CONSTRUCTOR(Class, group, extent, {}, Buffer& source PARAMETER(), ::sycl::range<rank> extent)        \
  CANDOR_ACCESSOR_CONSTRUCTOR(Class, group, extent, offset, Buffer& source PARAMETER(), ::sycl::range<rank> extent,    \
                              ::sycl::id<rank> offset)

#define CANDOR_ACCESSOR_CONSTRUCTOR(Class, group, range_value, offset_value, ...)                                      \
  template <class Buffer, ::candor::detail::when<::candor::detail::is_buffer_of<Buffer, T, rank>> = 0>                 \
  Class(__VA_ARGS__, const ::sycl::property_list& properties = {}, CANDOR_CALLER)                                      \
      : Class(::candor::detail::internal{}, source, range_value, offset_value, properties, group, where) {}            \
  template <class Buffer, class Tag, ::candor::detail::when<::candor::detail::is_buffer_of<Buffer, T, rank>> = 0,      \
            ::candor::detail::when<::candor::detail::tag_traits<Tag>::mode == Mode> = 0>                               \
  Class(__VA_ARGS__, Tag, const ::sycl::property_list& properties = {}, CANDOR_CALLER)                                 \
      : Class(::candor::detail::internal{}, source, range_value, offset_value, properties, group, where) {}

#define CANDOR_WITHOUT_HANDLER()
#define CANDOR_WITH_HANDLER() , ::sycl::handler& group

/// Defines the deduction guides. A braced list cannot be deduced, so the range and the offset are written out as
/// non-deduced parameters.
#define CANDOR_ACCESSOR_GUIDES(Class, PARAMETER, RESULT)                                                               \
  CANDOR_ACCESSOR_GUIDE(Class, RESULT, buffer<T, D, A>& PARAMETER())                                                   \
  CANDOR_ACCESSOR_GUIDE(Class, RESULT, buffer<T, D, A>& PARAMETER(), ::candor::detail::as_given<range<D>>)             \
  CANDOR_ACCESSOR_GUIDE(Class, RESULT, buffer<T, D, A>& PARAMETER(), ::candor::detail::as_given<range<D>>,             \
                        ::candor::detail::as_given<id<D>>)

#define CANDOR_ACCESSOR_GUIDE(Class, RESULT, ...)                                                                      \
  template <class T, int D, class A>                                                                                   \
  Class(__VA_ARGS__, const property_list& = {})->RESULT(::candor::detail::default_tag<T>);                             \
  template <class T, int D, class A, class Tag, ::candor::detail::when<::candor::detail::tag_traits<Tag>::is_tag> = 0> \
  Class(__VA_ARGS__, Tag, const property_list& = {})->RESULT(::candor::detail::tag_traits<Tag>);
