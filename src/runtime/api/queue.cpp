#include "runtime/scheduling/queue.hpp"

#include "runtime/api/handles.hpp"
#include "runtime/base/check_mode.hpp"
#include "runtime/base/shutdown.hpp"

#include <sycl/ext/oneapi/queue_properties.hpp>
#include <sycl/queue.hpp>

using namespace candor;
using detail::private_access;
using runtime::impl;

namespace {

void check_priority(const sycl::property_list& properties, source_location where) {
  using namespace sycl::ext::oneapi::property::queue;
  const int count = properties.has_property<priority_low>() + properties.has_property<priority_normal>() +
                    properties.has_property<priority_high>();
  if (count > 1)
    runtime::raise(Report(Code::invalid_argument, "the queue is given {} priorities", count)
                       .at(where)
                       .fix("keep one of priority_low, priority_normal and priority_high"));
}

} // namespace

namespace sycl {

queue::queue(const property_list& properties, source_location where) : queue(device(where), properties, where) {}
queue::queue(const async_handler& handler, const property_list& properties, source_location where)
    : queue(device(where), handler, properties, where) {}
queue::queue(const device& target, const property_list& properties, source_location where)
    : queue(target, {}, properties, where) {}
queue::queue(const device& target, const async_handler& handler, const property_list& properties, source_location where)
    : queue(target.get_platform().khr_get_default_context(), target, handler, properties, where) {}
queue::queue(const context& owner, const device& target, const property_list& properties, source_location where)
    : queue(owner, target, {}, properties, where) {}

queue::queue(const context& owner, const device& target, const async_handler& handler, const property_list& properties,
             source_location where) {
  runtime::validate_check_mode(where);
  check_priority(properties, where);
  runtime::Device& member = impl(owner).member(impl(target), where);
  if (properties.has_property<property::queue::enable_profiling>() && !target.has(aspect::queue_profiling))
    runtime::raise(impl(target)
                       .about(Report(Code::not_supported, "enable_profiling needs the aspect queue_profiling")
                                  .fix("ask has(sycl::aspect::queue_profiling) first"))
                       .at(where));
  impl_ = std::make_shared<runtime::Queue>(member, private_access::impl(owner), handler, properties);
  if (!runtime::is_forked()) runtime::Kernel::load_ahead(member);
}

backend queue::get_backend() const noexcept { return impl_->device.platform.backend; }
context queue::get_context() const { return private_access::make<context>(impl_->context); }
device queue::get_device() const { return runtime::handle(impl_->device); }
const property_list& queue::properties() const noexcept { return impl_->properties; }

void queue::wait(source_location where) const {
  runtime::check_not_forked(impl_->device, where);
  runtime::called_at(where, [&] {
    impl_->wait(where);
    impl_->errors->throw_device_failure();
  });
}

void queue::wait_and_throw(source_location where) const {
  runtime::check_not_forked(impl_->device, where);
  runtime::called_at(where, [&] { impl_->wait(where); });
  impl_->errors->deliver();
}

void queue::throw_asynchronous() const {
  impl_->streams.poll();
  impl_->errors->deliver();
}

bool queue::khr_empty() const { return impl_->is_empty(); }
void queue::khr_flush() const { impl_->streams.poll(); }

event queue::memcpy(void* to, const void* from, size_t bytes, after dependencies, source_location where) const {
  handler group(*this, dependencies, where);
  group.memcpy(to, from, bytes, where);
  return group.finish();
}

event queue::memset(void* to, int value, size_t bytes, after dependencies, source_location where) const {
  handler group(*this, dependencies, where);
  group.memset(to, value, bytes, where);
  return group.finish();
}

event queue::prefetch(const void* address, size_t bytes, after dependencies, source_location where) const {
  handler group(*this, dependencies, where);
  group.prefetch(address, bytes, where);
  return group.finish();
}

event queue::mem_advise(const void* address, size_t bytes, int advice, after dependencies,
                        source_location where) const {
  handler group(*this, dependencies, where);
  group.mem_advise(address, bytes, advice, where);
  return group.finish();
}

event queue::ext_oneapi_submit_barrier(source_location where) const {
  return submit([&](handler& group) { group.ext_oneapi_barrier(where); }, where);
}

event queue::ext_oneapi_submit_barrier(const std::vector<event>& events, source_location where) const {
  return submit([&](handler& group) { group.ext_oneapi_barrier(events, where); }, where);
}

void queue::ext_oneapi_set_external_event(const event& external, source_location where) const {
  impl_->check_in_order("ext_oneapi_set_external_event", where);
  ext_oneapi_submit_barrier({external}, where);
}

} // namespace sycl

CANDOR_ANSWER(queue, context, object.get_context())
CANDOR_ANSWER(queue, device, object.get_device())
