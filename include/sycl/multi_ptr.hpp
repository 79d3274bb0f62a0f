#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/accessor_iterator.hpp>
#include <sycl/detail/builtins.hpp>

namespace sycl {

/// Source code does not distinguish address spaces, since lowering infers them. A decorated pointer is therefore a
/// plain pointer.
template <class T, access::address_space Space, access::decorated Decoration = access::decorated::legacy>
class multi_ptr {
  static constexpr bool is_legacy = Decoration == access::decorated::legacy;

public:
  static constexpr bool is_decorated = Decoration == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = T;
  using element_type = T;
  using pointer = T*;
  using pointer_t = T*;
  using const_pointer_t = const T*;
  using reference = std::add_lvalue_reference_t<T>;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const T>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  multi_ptr() = default;
  multi_ptr(std::nullptr_t) {}
  template <class U, candor::detail::when<is_legacy && std::is_convertible_v<U*, T*>> = 0>
  multi_ptr(U* address) : address_(address) {}
  template <class U, candor::detail::when<!is_legacy && std::is_convertible_v<U*, T*>> = 0>
  explicit multi_ptr(U* address) : address_(address) {}

  /// This conversion adds `const`, converts to `void`, changes the decoration, or converts to the generic space.
  template <class U, access::address_space S, access::decorated D,
            candor::detail::when<std::is_convertible_v<U*, T*> &&
                                 (S == Space || Space == access::address_space::generic_space)> = 0>
  multi_ptr(const multi_ptr<U, S, D>& other) : address_(other.get()) {}

  /// This conversion casts from `void` to an element type, or from the generic space to a named one.
  template <class U, access::address_space S, access::decorated D,
            candor::detail::when<(std::is_void_v<U> && !std::is_void_v<T> && S == Space) ||
                                 (S == access::address_space::generic_space && S != Space)> = 0>
  explicit multi_ptr(const multi_ptr<U, S, D>& other) : address_(static_cast<T*>(other.get())) {}

  template <class Accessor, class Own = decltype(std::declval<const Accessor&>().template get_multi_ptr<Decoration>()),
            candor::detail::when<std::is_convertible_v<Own, multi_ptr>> = 0>
  multi_ptr(const Accessor& accessor) : address_(accessor.template get_multi_ptr<Decoration>().get()) {}

  T* get() const { return address_; }
  T* get_raw() const { return address_; }
  T* get_decorated() const { return address_; }
  operator T*() const { return address_; }
  T* operator->() const { return address_; }
  template <class U = T> U& operator*() const { return *address_; }
  template <class U = T> U& operator[](difference_type index) const { return address_[index]; }
  void prefetch(std::size_t) const {} // No backend uses this hint.

#define CANDOR_ORDER(op)                                                                                               \
  friend bool operator op(const multi_ptr& p, std::nullptr_t) { return (p.address_ ? 1 : 0)op 0; }                     \
  friend bool operator op(std::nullptr_t, const multi_ptr& p) { return 0 op(p.address_ ? 1 : 0); }
  CANDOR_ORDER(<)
  CANDOR_ORDER(>)
  CANDOR_ORDER(<=)
  CANDOR_ORDER(>=)
#undef CANDOR_ORDER

  // The other comparisons go through the conversion to a plain pointer.
  template <class N, candor::detail::when<std::is_convertible_v<N, difference_type>> = 0>
  friend multi_ptr operator+(const multi_ptr& p, const N& step) {
    return multi_ptr(p.address_ + static_cast<difference_type>(step));
  }
  template <class N, candor::detail::when<std::is_convertible_v<N, difference_type>> = 0>
  friend multi_ptr operator-(const multi_ptr& p, const N& step) {
    return p + -static_cast<difference_type>(step);
  }
  friend multi_ptr& operator+=(multi_ptr& p, difference_type step) { return p = p + step; }
  friend multi_ptr& operator-=(multi_ptr& p, difference_type step) { return p = p - step; }
  friend multi_ptr& operator++(multi_ptr& p) { return p += 1; }
  friend multi_ptr& operator--(multi_ptr& p) { return p -= 1; }
  friend multi_ptr operator++(multi_ptr& p, int) {
    const auto old = p;
    ++p;
    return old;
  }
  friend multi_ptr operator--(multi_ptr& p, int) {
    const auto old = p;
    --p;
    return old;
  }

private:
  T* address_ = nullptr;
};

/// Returns a null pointer if the address is in another space.
template <access::address_space Space, access::decorated Decoration, class T>
multi_ptr<T, Space, Decoration> address_space_cast(T* address) {
  return multi_ptr<T, Space, Decoration>(__candor_is_in_space(address, static_cast<int>(Space)) ? address : nullptr);
}

template <class T, access::address_space Space, access::decorated Decoration = access::decorated::legacy>
multi_ptr<T, Space, Decoration> make_ptr(T* address) {
  return address_space_cast<Space, Decoration>(address);
}

namespace khr {
template <addrspace Space, class T> multi_ptr<T, Space, access::decorated::no> static_addrspace_cast(T* address) {
  return multi_ptr<T, Space, access::decorated::no>(address);
}
template <addrspace Space, class T, access::decorated D>
multi_ptr<T, Space, D> static_addrspace_cast(multi_ptr<T, addrspace_generic, D> address) {
  return multi_ptr<T, Space, D>(address.get());
}
template <addrspace Space, class T> multi_ptr<T, Space, access::decorated::no> dynamic_addrspace_cast(T* address) {
  return address_space_cast<Space, access::decorated::no>(address);
}
template <addrspace Space, class T, access::decorated D>
multi_ptr<T, Space, D> dynamic_addrspace_cast(multi_ptr<T, addrspace_generic, D> address) {
  return address_space_cast<Space, D>(address.get());
}
} // namespace khr

template <class T> struct remove_decoration {
  using type = T;
};
template <class T> using remove_decoration_t = T;

#define CANDOR_POINTER_ALIASES(space)                                                                                  \
  template <class T, access::decorated Decoration = access::decorated::legacy>                                         \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, Decoration>;                                  \
  template <class T> using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;                                  \
  template <class T> using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
CANDOR_POINTER_ALIASES(global)
CANDOR_POINTER_ALIASES(local)
CANDOR_POINTER_ALIASES(private)
CANDOR_POINTER_ALIASES(generic)
#undef CANDOR_POINTER_ALIASES

template <class T> using constant_ptr = multi_ptr<T, access::address_space::constant_space>;

} // namespace sycl
