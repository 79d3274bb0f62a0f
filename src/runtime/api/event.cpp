#include "runtime/api/command_group.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/scheduling/buffer.hpp"
#include "runtime/scheduling/deadlocks.hpp"
#include "runtime/scheduling/graph.hpp"
#include "runtime/scheduling/scheduler.hpp"
#include "runtime/streams/stream.hpp"

#include <candor/waiting.hpp>

using namespace candor;
using runtime::Node;

namespace sycl {
namespace {

void check_submitted(const Node* node, const char* action, source_location where) {
  if (node && node->operation().is<runtime::Recorded>()) [[unlikely]]
    runtime::refuse_recorded_event(action, where);
}

info::event_command_status status_of(const Node* node) {
  using enum info::event_command_status;
  check_submitted(node, "ask for the status of", {});
  if (!node || is_complete(*node)) return complete;
  return node->is_held() ? submitted : running;
}

void wait_for_node(Node& node, source_location where) {
  check_submitted(&node, "wait for", where);
  const runtime::Activity activity("wait", "event::wait", where);
  if (node.is_held()) [[unlikely]]
    runtime::called_at(where, [&] {
      const runtime::NodeRef awaited(&node);
      runtime::refuse_wait_for_own_task({&awaited, 1}, where);
      runtime::check_for_own_accessor(node, where);
    });
  runtime::wait(node);
  runtime::Cleanup::wait_for(node.errors.get());
  runtime::use_idle_drivers();
}

} // namespace

void event::retain() const noexcept { impl_->retain(Node::event_reference); }
[[gnu::hot]] void event::release() const noexcept { impl_->release(Node::event_reference); }

/// An event without a command has the backend of the default queue.
backend event::get_backend() const noexcept try {
  return impl_ && impl_->operation().device ? impl_->operation().device->platform.backend : device().get_backend();
} catch (const std::exception&) {
  return backend::cpu;
}

std::vector<event> event::get_wait_list() const {
  std::vector<event> events;
  if (!impl_) return events;
  for (const runtime::NodeRef& dependency : runtime::dependencies_of(*impl_))
    if (dependency->errors) // A host accessor has no event.
      events.push_back(detail::private_access::make<event>(dependency.get()));
  return events;
}

void event::wait(source_location where) const {
  if (!impl_) return;
  runtime::check_not_forked(*impl_->operation().device, where);
  wait_for_node(*impl_, where);
  runtime::called_at(where, [&] { impl_->errors->throw_device_failure(); });
}

void event::wait_and_throw(source_location where) const { wait_and_throw({*this}, where); }

void event::wait(const std::vector<event>& events, source_location where) {
  for (const event& each : events) each.wait(where);
}

void event::wait_and_throw(const std::vector<event>& events, source_location where) {
  for (const event& each : events) {
    if (!each.impl_) continue;
    runtime::check_not_forked(*each.impl_->operation().device, where);
    wait_for_node(*each.impl_, where);
  }
  for (const event& each : events)
    if (each.impl_) each.impl_->errors->deliver();
}

uint64_t event::time_of(int moment, source_location where) const {
  check_submitted(impl_, "ask for the times of", where);
  if (!impl_ || !impl_->is_profiled) {
    Report report(Code::no_profiling, "the event has no times, because {}",
                  impl_ ? "its queue was made without enable_profiling" : "it belongs to no command");
    report.at(where).fix("make the queue with sycl::property::queue::enable_profiling{{}}");
    runtime::raise(impl_ ? impl_->operation().device->about(report) : report);
  }
  if (const auto* graph = impl_->operation().as<runtime::GraphEnd>(); graph && moment != Node::ended)
    return graph->start->time_of(moment, where);
  if (moment == info::event_profiling::command_submit::moment) return impl_->host_times[moment];
  wait(where);
  if (!impl_->stream) return impl_->host_times[moment];
  return runtime::called_at(where, [&] { return impl_->stream->times_of(*impl_)[moment - 1]; });
}

} // namespace sycl

bool candor::wait_for(const sycl::event& done, std::chrono::nanoseconds limit, source_location where) {
  const Node* node = detail::private_access::impl(done);
  if (!node) return true;
  runtime::check_not_forked(*node->operation().device, where);
  return runtime::wait_for(*node, limit);
}

bookmark::bookmark(const sycl::event& done) noexcept : node_(detail::private_access::impl(done)) {
  if (node_) node_->retain(Node::runtime_reference);
}

bookmark::~bookmark() {
  if (node_) node_->release(Node::runtime_reference);
}

sycl::event bookmark::get_event() const noexcept {
  return node_ ? detail::private_access::make<sycl::event>(node_) : sycl::event();
}

CANDOR_ANSWER(event, command_execution_status, status_of(detail::private_access::impl(object)))

uint64_t candor::detail::new_blank_event() noexcept { return runtime::unique_id(); }
