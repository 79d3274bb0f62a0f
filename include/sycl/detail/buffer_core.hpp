// This header declares the runtime functions behind buffers and accessors.
#pragma once

#include <candor/source_location.hpp>
#include <sycl/detail/binding.hpp>
#include <sycl/property.hpp>

#include <functional>
#include <memory>

namespace candor::detail {

using buffer_handle = std::shared_ptr<runtime::Buffer>;

struct buffer_setup {
  triple range;
  std::size_t element_size;
  std::size_t alignment;
  const void* host_data = nullptr; ///< The initial contents.
  bool writable = false;           ///< True if the final contents are written back to `host_data`.
  std::shared_ptr<const void> keep_alive;
  /// This allocates host memory with the user's allocator. It is empty for the default allocator.
  std::function<std::shared_ptr<void>()> allocate;
  sycl::property_list properties;
};

buffer_handle make_buffer(buffer_setup setup, source_location where);

/// Creates a sub-buffer. In `shape`, `buffer_range` is the range of the parent.
buffer_handle make_sub_buffer(const buffer_handle& parent, const access_request& shape, source_location where);

/// Returns the host memory of a new buffer, so that its constructor can fill it.
void* first_contents(runtime::Buffer& buffer);

/// Sets the function that receives the buffer's final contents. If `write` is empty, they are discarded.
void set_final_data(runtime::Buffer& buffer, std::function<void(const void*)> write);
void set_write_back(runtime::Buffer& buffer, bool enabled);
bool is_sub_buffer(const runtime::Buffer& buffer) noexcept;
const sycl::property_list& properties_of(const runtime::Buffer& buffer) noexcept;

/// Binds a new accessor to the buffer. It becomes a requirement of `group`, or a placeholder if `group` is null.
buffer_binding bind_buffer(const buffer_handle& buffer, const access_request& request, sycl::handler* group,
                           source_location where);

local_binding bind_local(sycl::handler& group, triple range, std::size_t element_size, std::size_t alignment);

/// Blocks until the host may use the buffer. Later commands wait until the returned object is destroyed.
std::shared_ptr<runtime::HostAccess> access_on_host(const buffer_handle& buffer, const access_request& request,
                                                    buffer_binding& binding, source_location where);

[[noreturn]] void throw_bad_reinterpret(std::size_t bytes, std::size_t wanted, source_location where);

} // namespace candor::detail

namespace sycl {

template <class T> using buffer_allocator = std::allocator<T>;

template <class T, int Dimensions = 1, class Allocator = buffer_allocator<std::remove_const_t<T>>> class buffer;

template <class T, int Dimensions = 1,
          access_mode Mode = std::is_const_v<T> ? access_mode::read : access_mode::read_write,
          target Target = target::device, access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor;

template <class T, int Dimensions = 1,
          access_mode Mode = std::is_const_v<T> ? access_mode::read : access_mode::read_write>
class host_accessor;

template <class T, int Dimensions = 1> class local_accessor;

} // namespace sycl
