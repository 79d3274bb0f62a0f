#pragma once

#include <sycl/usm.hpp>

namespace candor::detail {

[[noreturn]] void throw_allocation_failure();

/// Acts like `sycl::free`, but prints an error instead of throwing it, because containers call it from their
/// destructors.
void free_or_print(void* address, const sycl::context& owner) noexcept;

} // namespace candor::detail

namespace sycl {

template <class T, usm::alloc Kind, std::size_t Alignment = 0> class usm_allocator {
  static_assert(Kind != usm::alloc::device, "a container cannot construct its elements in device memory");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <class U> struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator() = delete;
  usm_allocator(const context& owner, const device& target, const property_list& = {}, CANDOR_CALLER)
      : context_(owner), device_(target), where_(where) {}
  usm_allocator(const queue& q, const property_list& properties = {}, CANDOR_CALLER)
      : usm_allocator(q.get_context(), q.get_device(), properties, where) {}
  template <class U>
  usm_allocator(const usm_allocator<U, Kind, Alignment>& other) noexcept
      : context_(other.context_), device_(other.device_), where_(other.where_) {}

  // Moving copies, because a container keeps using an allocator that it has moved from.
  usm_allocator(const usm_allocator&) = default;
  usm_allocator& operator=(const usm_allocator&) = default;

  T* allocate(std::size_t count) {
    T* address = aligned_alloc<T>(Alignment, count, device_, context_, Kind, {}, where_);
    if (!address && count != 0) candor::detail::throw_allocation_failure();
    return address;
  }

  void deallocate(T* address, std::size_t) noexcept { candor::detail::free_or_print(address, context_); }

  CANDOR_PROPERTY_QUERIES(property_list())

  template <class U, usm::alloc K, std::size_t A> bool operator==(const usm_allocator<U, K, A>& other) const noexcept {
    return Kind == K && Alignment == A && context_ == other.context_ && device_ == other.device_;
  }
  template <class U, usm::alloc K, std::size_t A> bool operator!=(const usm_allocator<U, K, A>& other) const noexcept {
    return !(*this == other);
  }

private:
  template <class, usm::alloc, std::size_t> friend class usm_allocator;

  context context_;
  device device_;
  /// Errors name the line that constructed the allocator, since the calls of `allocate` are inside the container.
  candor::source_location where_;
};

} // namespace sycl
