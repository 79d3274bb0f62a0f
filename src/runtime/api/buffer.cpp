// The functions behind `sycl::buffer` and its accessors.
#include "runtime/scheduling/buffer.hpp"

#include "runtime/api/command_group.hpp"
#include "runtime/api/graph/command_graph.hpp"
#include "runtime/api/handles.hpp"

#include <sycl/image.hpp>

namespace candor::detail {

using runtime::Buffer;
using runtime::called_at;

buffer_handle make_buffer(buffer_setup setup, source_location where) {
  return called_at(where, [&] { return std::make_shared<Buffer>(std::move(setup), where); });
}

buffer_handle make_sub_buffer(const buffer_handle& parent, const access_request& shape, source_location where) {
  return called_at(where, [&] { return std::make_shared<Buffer>(parent, shape, where); });
}

void* first_contents(Buffer& buffer) {
  buffer.storage().mark_filled_on_host();
  return buffer.storage().host_memory();
}

void set_final_data(Buffer& buffer, std::function<void(const void*)> write) { buffer.set_final_data(std::move(write)); }
void set_write_back(Buffer& buffer, bool enabled) { buffer.set_write_back(enabled); }
bool is_sub_buffer(const Buffer& buffer) noexcept { return buffer.is_sub_buffer(); }
const sycl::property_list& properties_of(const Buffer& buffer) noexcept { return buffer.storage().setup.properties; }

buffer_binding bind_buffer(const buffer_handle& buffer, const access_request& request, sycl::handler* group,
                           source_location where) {
  return called_at(where, [&] {
    buffer_binding binding = buffer->bind(request, where);
    if (group) {
      binding.data = runtime::impl(*group).require(buffer, request, binding.accessor, where).address;
      return binding;
    }
    buffer->publish();
    // The host's copy never moves, so such a placeholder works even where a task reaches it through a pointer.
    if (request.target == sycl::target::host_task)
      binding.data = buffer->requirement(request, binding.accessor, nullptr, where).address;
    return binding;
  });
}

std::shared_ptr<runtime::HostAccess> access_on_host(const buffer_handle& buffer, const access_request& request,
                                                    buffer_binding& binding, source_location where) {
  runtime::CommandGraph::check_host_access(buffer->storage(), where);
  binding = buffer->bind(request, where);
  const runtime::Requirement need = buffer->requirement(request, binding.accessor, nullptr, where);
  binding.data = need.address;
  return called_at(where, [&] { return std::make_shared<runtime::HostAccess>(buffer, need, where); });
}

void throw_bad_reinterpret(size_t bytes, size_t wanted, source_location where) {
  runtime::raise(
      Report(Code::invalid_argument, "a buffer of {} bytes cannot be reinterpreted as one of {} bytes", bytes, wanted)
          .at(where)
          .limit(wanted, bytes)
          .fix("choose a type and a range of the same total size"));
}

} // namespace candor::detail
