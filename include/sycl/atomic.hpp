// This header has the `atomic` class of SYCL 1.2.1, and the accessors that return it.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/atomic_ref.hpp>

namespace sycl {

template <class T, access::address_space Space = access::address_space::global_space> class atomic {
  static constexpr memory_order relaxed = memory_order::relaxed;

public:
  template <class U, access::decorated D>
  atomic(multi_ptr<U, Space, D> object) : object_(reinterpret_cast<T*>(object.get())) {}

  void store(T value, memory_order order = relaxed) const { ref().store(value, order); }
  T load(memory_order order = relaxed) const { return ref().load(order); }

  bool compare_exchange_strong(T& expected, T desired, memory_order success = relaxed,
                               memory_order failure = relaxed) const {
    return ref().compare_exchange_strong(expected, desired, success, failure);
  }

#define CANDOR_ATOMIC_UPDATES(X)                                                                                       \
  X(exchange) X(fetch_add) X(fetch_sub) X(fetch_and) X(fetch_or) X(fetch_xor) X(fetch_min) X(fetch_max)
#define CANDOR_MEMBER(name)                                                                                            \
  T name(T operand, memory_order order = relaxed) const { return ref().name(operand, order); }
  CANDOR_ATOMIC_UPDATES(CANDOR_MEMBER)
#undef CANDOR_MEMBER

private:
  auto ref() const {
    constexpr auto scope =
        Space == access::address_space::local_space ? memory_scope::work_group : memory_scope::device;
    return atomic_ref<T, relaxed, scope, Space>(*object_);
  }

  T* object_;
};

#define CANDOR_FUNCTION(name)                                                                                          \
  template <class T, access::address_space S>                                                                          \
  auto atomic_##name(atomic<T, S> object, candor::detail::as_given<T> operand,                                         \
                     memory_order order = memory_order::relaxed) {                                                     \
    return object.name(operand, order);                                                                                \
  }
CANDOR_ATOMIC_UPDATES(CANDOR_FUNCTION)
CANDOR_FUNCTION(store)
#undef CANDOR_FUNCTION
#undef CANDOR_ATOMIC_UPDATES

template <class T, access::address_space S>
T atomic_load(atomic<T, S> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <class T, access::address_space S>
bool atomic_compare_exchange_strong(atomic<T, S> object, T& expected, T desired,
                                    memory_order success = memory_order::relaxed,
                                    memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

} // namespace sycl

namespace candor::detail {

/// This wraps an accessor, or a partial subscript of one, so that its elements are returned as `sycl::atomic`.
template <class Plain, class T, sycl::access::address_space Space> class atomic_elements : public Plain {
  using element = sycl::atomic<T, Space>;

  static element wrap(T& object) { return sycl::multi_ptr<T, Space>(&object); }
  template <int D, int Given> static auto wrap(subscript<T, D, Given> rest) {
    return atomic_elements<decltype(rest), T, Space>(rest);
  }

public:
  using Plain::Plain;
  atomic_elements() = default;
  explicit atomic_elements(const Plain& plain) : Plain(plain) {}

  template <class Index = sycl::id<1>> auto operator[](const Index& index) const {
    return wrap(Plain::operator[](index));
  }

  template <class P = Plain, when<std::is_convertible_v<const P&, T&>> = 0> operator element() const {
    return wrap(static_cast<T&>(static_cast<const P&>(*this)));
  }
};

} // namespace candor::detail

namespace sycl {

#define CANDOR_ATOMIC_ACCESSOR(Target, space)                                                                          \
  template <class T, int D, access::placeholder P>                                                                     \
  class accessor<T, D, access_mode::atomic, Target, P>                                                                 \
      : public candor::detail::atomic_elements<accessor<T, D, access_mode::read_write, Target, P>, T,                  \
                                               access::address_space::space> {                                         \
  public:                                                                                                              \
    using accessor::atomic_elements::atomic_elements;                                                                  \
  };
CANDOR_ATOMIC_ACCESSOR(target::device, global_space)
CANDOR_ATOMIC_ACCESSOR(target::local, local_space)
#undef CANDOR_ATOMIC_ACCESSOR

} // namespace sycl
