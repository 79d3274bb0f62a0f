#pragma once

#include <sycl/accessor.hpp>

namespace candor::detail {

template <class T> using data_of = std::remove_pointer_t<decltype(std::data(std::declval<T&>()))>;
template <class T> using if_iterator = std::void_t<typename std::iterator_traits<T>::iterator_category>;

template <class T> inline constexpr bool is_weak_ptr = false;
template <class T> inline constexpr bool is_weak_ptr<std::weak_ptr<T>> = true;
template <class T> inline constexpr bool is_weak_ptr<std::shared_ptr<T>> = true;

} // namespace candor::detail

namespace sycl {

template <class T, int Dimensions, class Allocator> class buffer {
  using plain = std::remove_const_t<T>;
  using extent = range<Dimensions>;
  using internal = candor::detail::internal;
  template <class U>
  using if_container =
      candor::detail::when<Dimensions == 1 && std::is_same_v<const candor::detail::data_of<U>, const T>>;

public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using allocator_type = Allocator;

  // Each constructor comes with and without an allocator.
#define CANDOR_BUFFER_CONSTRUCTOR(TEMPLATE, ARGUMENTS, ...)                                                            \
  TEMPLATE buffer(__VA_ARGS__, const property_list& properties = {}, CANDOR_CALLER)                                    \
      : buffer(internal{}, ARGUMENTS, Allocator(), properties, where) {}                                               \
  TEMPLATE buffer(__VA_ARGS__, Allocator allocator, const property_list& properties = {}, CANDOR_CALLER)               \
      : buffer(internal{}, ARGUMENTS, allocator, properties, where) {}
#define CANDOR_LIST(...) __VA_ARGS__

  CANDOR_BUFFER_CONSTRUCTOR(, CANDOR_LIST(size, static_cast<T*>(nullptr), nullptr), const extent& size)
  CANDOR_BUFFER_CONSTRUCTOR(, CANDOR_LIST(size, data, nullptr), T* data, const extent& size)
  CANDOR_BUFFER_CONSTRUCTOR(CANDOR_LIST(template <class U = T, candor::detail::when<!std::is_const_v<U>> = 0>),
                            CANDOR_LIST(size, data, nullptr), const T* data, const extent& size)
  CANDOR_BUFFER_CONSTRUCTOR(, CANDOR_LIST(size, data.get(), data), const std::shared_ptr<T>& data, const extent& size)
  CANDOR_BUFFER_CONSTRUCTOR(, CANDOR_LIST(size, data.get(), data), const std::shared_ptr<T[]>& data, const extent& size)
  CANDOR_BUFFER_CONSTRUCTOR(CANDOR_LIST(template <class Container, if_container<Container> = 0>),
                            CANDOR_LIST(extent(std::size(data)), std::data(data), nullptr), Container& data)
  CANDOR_BUFFER_CONSTRUCTOR(CANDOR_LIST(template <class Iterator, class = candor::detail::if_iterator<Iterator>>),
                            CANDOR_LIST(std::vector<stored>(first, last)), Iterator first, Iterator last)
#undef CANDOR_LIST
#undef CANDOR_BUFFER_CONSTRUCTOR

  buffer(buffer& parent, const id<Dimensions>& offset, const extent& size, CANDOR_CALLER)
      : impl_(candor::detail::make_sub_buffer(
            parent.impl_,
            candor::detail::box_in_buffer<Dimensions>::of(parent, size, offset, {}).request({}, {}, sizeof(T)), where)),
        range_(size), allocator_(parent.allocator_) {}

  extent get_range() const noexcept { return range_; }
  std::size_t size() const noexcept { return range_.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const noexcept { return size(); }
  std::size_t get_size() const noexcept { return byte_size(); }
  Allocator get_allocator() const { return allocator_; }
  bool is_sub_buffer() const noexcept { return candor::detail::is_sub_buffer(*impl_); }
  CANDOR_PROPERTY_QUERIES(candor::detail::properties_of(*impl_))

  template <access_mode Mode = access_mode::read_write, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group, CANDOR_CALLER) {
    return {*this, group, property_list(), where};
  }
  template <access_mode Mode = access_mode::read_write, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group, extent size, id<Dimensions> offset = {},
                                                   CANDOR_CALLER) {
    return {*this, group, size, offset, property_list(), where};
  }
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access(CANDOR_CALLER) {
    return {*this, property_list(), where};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(extent size, id<Dimensions> offset = {},
                                                                CANDOR_CALLER) {
    return {*this, size, offset, property_list(), where};
  }

  template <class... Args> auto get_access(Args&&... arguments) {
    return accessor(*this, std::forward<Args>(arguments)...);
  }
  template <class... Args> auto get_host_access(Args&&... arguments) {
    return host_accessor(*this, std::forward<Args>(arguments)...);
  }

  /// Sets where the final contents go. `destination` is an output iterator, a weak pointer or null.
  template <class Destination = std::nullptr_t> void set_final_data(Destination destination = nullptr) {
    std::function<void(const void*)> write;
    if constexpr (!std::is_null_pointer_v<Destination>)
      write = [destination, count = size()](const void* data) {
        write_to(destination, static_cast<const T*>(data), count);
      };
    candor::detail::set_final_data(*impl_, std::move(write));
  }

  void set_write_back(bool enabled = true) { candor::detail::set_write_back(*impl_, enabled); }

  template <class U, int D = Dimensions> auto reinterpret(range<D> size, CANDOR_CALLER) const {
    using rebound = typename std::allocator_traits<Allocator>::template rebind_alloc<std::remove_const_t<U>>;
    if (size.size() * sizeof(U) != byte_size())
      candor::detail::throw_bad_reinterpret(byte_size(), size.size() * sizeof(U), where);
    return candor::detail::private_access::make<buffer<U, D, rebound>>(impl_, size, rebound(allocator_));
  }

  template <class U, int D = Dimensions,
            candor::detail::when<D == 1 || (D == Dimensions && sizeof(U) == sizeof(T))> = 0>
  auto reinterpret(CANDOR_CALLER) const {
    if constexpr (D == 1)
      return reinterpret<U, 1>(range<1>(byte_size() / sizeof(U)), where);
    else
      return reinterpret<U, D>(range_, where);
  }

private:
  CANDOR_REFERENCE_SEMANTICS(buffer)

  /// Booleans are staged as `char`, because `std::vector<bool>` is not an array.
  using stored = std::conditional_t<std::is_same_v<plain, bool>, char, plain>;

  buffer(internal, candor::detail::buffer_handle impl, extent size, Allocator allocator)
      : impl_(std::move(impl)), range_(size), allocator_(allocator) {}

  template <class U>
  buffer(internal, extent size, U* data, std::shared_ptr<const void> owner, Allocator allocator,
         const property_list& properties, candor::source_location where)
      : impl_(candor::detail::make_buffer({candor::detail::triple::of(size), sizeof(T), alignof(T), data,
                                           !std::is_const_v<U>, std::move(owner), allocation(allocator, size.size()),
                                           properties},
                                          where)),
        range_(size), allocator_(allocator) {}

  buffer(internal, const std::vector<stored>& values, Allocator allocator, const property_list& properties,
         candor::source_location where)
      : buffer(internal{}, extent(values.size()), static_cast<T*>(nullptr), nullptr, allocator, properties, where) {
    if (!values.empty()) __builtin_memcpy(candor::detail::first_contents(*impl_), values.data(), byte_size());
  }

  static std::function<std::shared_ptr<void>()> allocation([[maybe_unused]] Allocator allocator,
                                                           [[maybe_unused]] std::size_t count) {
    if constexpr (std::is_same_v<Allocator, buffer_allocator<plain>>)
      return {};
    else
      return [=]() mutable {
        return std::shared_ptr<void>(allocator.allocate(count),
                                     [=](auto* data) mutable { allocator.deallocate(data, count); });
      };
  }

  template <class Destination> static void write_to(Destination destination, const T* data, std::size_t count) {
    if constexpr (candor::detail::is_weak_ptr<Destination>) {
      if (const auto owner = std::weak_ptr(destination).lock()) write_to(owner.get(), data, count);
    } else {
      if constexpr (std::is_pointer_v<Destination>)
        if (!destination) return;
      for (std::size_t i = 0; i < count; ++i) *destination++ = data[i];
    }
  }

  candor::detail::buffer_handle impl_;
  extent range_;
  Allocator allocator_;
};

template <class Iterator, class = candor::detail::if_iterator<Iterator>>
buffer(Iterator, Iterator, const property_list& = {}) -> buffer<typename std::iterator_traits<Iterator>::value_type, 1>;
template <class Iterator, class A, class = candor::detail::if_iterator<Iterator>, class = typename A::value_type>
buffer(Iterator, Iterator, A, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1, A>;
template <class T, int D> buffer(const T*, const range<D>&, const property_list& = {}) -> buffer<T, D>;
template <class T, int D> buffer(T*, const range<D>&, const property_list& = {}) -> buffer<std::remove_const_t<T>, D>;
template <class T, int D, class A, class = typename A::value_type>
buffer(const T*, const range<D>&, A, const property_list& = {}) -> buffer<T, D, A>;
template <class Container, class T = std::remove_const_t<candor::detail::data_of<Container>>>
buffer(Container&, const property_list& = {}) -> buffer<T, 1>;
template <class Container, class A, class T = std::remove_const_t<candor::detail::data_of<Container>>,
          class = typename A::value_type>
buffer(Container&, A, const property_list& = {}) -> buffer<T, 1, A>;

} // namespace sycl

template <class T, int D, class A>
inline constexpr bool candor::detail::owns_properties<candor::detail::property_owner::buffer, sycl::buffer<T, D, A>> =
    true;

template <class T, int D, class A>
struct std::hash<sycl::buffer<T, D, A>> : candor::detail::hash_by_identity<sycl::buffer<T, D, A>> {};
