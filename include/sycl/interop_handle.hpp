#pragma once

#include <sycl/detail/native.hpp>

namespace sycl {

/// A host task uses this to call the driver itself. The handles are valid until the task returns. The task is complete
/// once the work that it has put on the native queue has finished.
class interop_handle {
public:
  interop_handle() = delete;

  backend get_backend() const noexcept;

  template <backend Backend, class T, int D, access_mode M, target G, access::placeholder P>
  backend_return_t<Backend, buffer<T, (D > 0 ? D : 1)>> get_native_mem(const accessor<T, D, M, G, P>& memory,
                                                                       CANDOR_CALLER) const {
    const std::uint64_t id = candor::detail::private_access::impl(memory).binding.accessor;
    return candor::detail::to_returned<Backend, buffer<T, (D > 0 ? D : 1)>>(memory_handle(Backend, id, where));
  }
  template <backend Backend> backend_return_t<Backend, queue> get_native_queue(CANDOR_CALLER) const {
    return candor::detail::to_returned<Backend, queue>(queue_handle(Backend, where));
  }
  template <backend Backend> backend_return_t<Backend, device> get_native_device(CANDOR_CALLER) const {
    return candor::detail::to_returned<Backend, device>(device_handle(Backend, where));
  }
  template <backend Backend> backend_return_t<Backend, context> get_native_context(CANDOR_CALLER) const {
    return candor::detail::to_returned<Backend, context>(context_handles(Backend, where));
  }

private:
  friend struct candor::detail::private_access;
  using output = candor::detail::native_output;

  interop_handle(candor::detail::internal, candor::runtime::RunningTask* impl) noexcept : impl_(impl) {}

  output memory_handle(backend named, std::uint64_t accessor, candor::source_location where) const;
  output queue_handle(backend named, candor::source_location where) const;
  output device_handle(backend named, candor::source_location where) const;
  output context_handles(backend named, candor::source_location where) const;

  candor::runtime::RunningTask* impl_;
};

} // namespace sycl
