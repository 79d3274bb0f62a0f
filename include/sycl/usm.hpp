#pragma once

#include <sycl/queue.hpp>

namespace sycl::usm {
enum class alloc : int { host, device, shared, unknown };
} // namespace sycl::usm

namespace candor {

/// Returns the reason why this thread's latest failed USM allocation returned null, or null if none has failed.
std::shared_ptr<const Diagnostic> last_allocation_failure();

namespace detail {

/// Allocates USM, or returns null. `target` may be null for host memory. An alignment of 0 selects the default.
void* allocate_usm(sycl::usm::alloc kind, std::size_t alignment, std::size_t count, std::size_t size,
                   const sycl::device* target, const sycl::context& owner, source_location where);

template <class T> struct usm_element {
  static constexpr std::size_t size = sizeof(T);
  static constexpr std::size_t alignment = alignof(T);
};
template <> struct usm_element<void> : usm_element<char> {};

template <class T>
T* allocate_usm(sycl::usm::alloc kind, std::size_t alignment, std::size_t count, const sycl::device* target,
                const sycl::context& owner, source_location where) {
  // An alignment that is not a power of two is passed on unchanged, so that the allocation fails.
  if ((alignment & (alignment - 1)) == 0 && alignment < usm_element<T>::alignment)
    alignment = usm_element<T>::alignment;
  return static_cast<T*>(allocate_usm(kind, alignment, count, usm_element<T>::size, target, owner, where));
}

} // namespace detail
} // namespace candor

namespace sycl {

// Without a template argument, each of these functions counts bytes and returns `void*`.

template <class T = void>
T* aligned_alloc(std::size_t alignment, std::size_t count, const device& target, const context& owner, usm::alloc kind,
                 const property_list& = {}, CANDOR_CALLER) {
  return candor::detail::allocate_usm<T>(kind, alignment, count, &target, owner, where);
}
template <class T = void>
T* aligned_alloc(std::size_t alignment, std::size_t count, const queue& q, usm::alloc kind,
                 const property_list& properties = {}, CANDOR_CALLER) {
  return aligned_alloc<T>(alignment, count, q.get_device(), q.get_context(), kind, properties, where);
}
template <class T = void>
T* malloc(std::size_t count, const device& target, const context& owner, usm::alloc kind,
          const property_list& properties = {}, CANDOR_CALLER) {
  return aligned_alloc<T>(0, count, target, owner, kind, properties, where);
}
template <class T = void>
T* malloc(std::size_t count, const queue& q, usm::alloc kind, const property_list& properties = {}, CANDOR_CALLER) {
  return aligned_alloc<T>(0, count, q, kind, properties, where);
}

#define CANDOR_USM_FUNCTIONS(kind, target, ...)                                                                        \
  template <class T = void>                                                                                            \
  T* aligned_alloc_##kind(std::size_t alignment, std::size_t count, __VA_ARGS__, const property_list& = {},            \
                          CANDOR_CALLER) {                                                                             \
    return candor::detail::allocate_usm<T>(usm::alloc::kind, alignment, count, target, owner, where);                  \
  }                                                                                                                    \
  template <class T = void>                                                                                            \
  T* malloc_##kind(std::size_t count, __VA_ARGS__, const property_list& = {}, CANDOR_CALLER) {                         \
    return candor::detail::allocate_usm<T>(usm::alloc::kind, 0, count, target, owner, where);                          \
  }                                                                                                                    \
  template <class T = void>                                                                                            \
  T* aligned_alloc_##kind(std::size_t alignment, std::size_t count, const queue& q,                                    \
                          const property_list& properties = {}, CANDOR_CALLER) {                                       \
    return aligned_alloc<T>(alignment, count, q, usm::alloc::kind, properties, where);                                 \
  }                                                                                                                    \
  template <class T = void>                                                                                            \
  T* malloc_##kind(std::size_t count, const queue& q, const property_list& properties = {}, CANDOR_CALLER) {           \
    return aligned_alloc<T>(0, count, q, usm::alloc::kind, properties, where);                                         \
  }
CANDOR_USM_FUNCTIONS(device, &target, const device& target, const context& owner)
CANDOR_USM_FUNCTIONS(shared, &target, const device& target, const context& owner)
CANDOR_USM_FUNCTIONS(host, nullptr, const context& owner)
#undef CANDOR_USM_FUNCTIONS

void free(void* address, const context& owner, CANDOR_CALLER);
void free(void* address, const queue& q, CANDOR_CALLER);

usm::alloc get_pointer_type(const void* address, const context& owner);
device get_pointer_device(const void* address, const context& owner, CANDOR_CALLER);

} // namespace sycl
