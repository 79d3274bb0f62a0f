// The part of buffers and accessors that needs no template.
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
  const void* host_data = nullptr; ///< the first contents
  bool writable = false;           ///< whether `host_data` also gets the last
  std::shared_ptr<const void> keep_alive;
  std::function<std::shared_ptr<void>()> allocate; ///< host memory, from the user's allocator if there is one
  sycl::property_list properties;
};

buffer_handle make_buffer(buffer_setup setup, source_location where);

/// `shape` has the parent's range as `buffer_range`.
buffer_handle make_sub_buffer(const buffer_handle& parent, const access_request& shape, source_location where);

/// The host memory of a new buffer, for its constructor to fill.
void* first_contents(runtime::Buffer& buffer);

/// `write` gets the buffer's last contents. An empty one means that nothing does.
void set_final_data(runtime::Buffer& buffer, std::function<void(const void*)> write);
void set_write_back(runtime::Buffer& buffer, bool enabled);
bool is_sub_buffer(const runtime::Buffer& buffer) noexcept;
const sycl::property_list& properties_of(const runtime::Buffer& buffer) noexcept;

/// Makes an accessor, as a requirement of a command group or, without one, as a placeholder.
buffer_binding bind_buffer(const buffer_handle& buffer, const access_request& request, sycl::handler* group,
                           source_location where);

local_binding bind_local(sycl::handler& group, triple range, std::size_t element_size, std::size_t alignment);

/// Blocks until the host may use the buffer. Later commands wait until the result is gone.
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
