#include "runtime/api/handles.hpp"
#include "runtime/backend.hpp"
#include "runtime/buffer.hpp"
#include "runtime/own_accessor.hpp"
#include "runtime/own_task.hpp"
#include "runtime/process.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/stream.hpp"

#include <candor/waiting.hpp>

using namespace candor;
using runtime::Command;

namespace sycl {
namespace {

info::event_command_status status_of(Command* command) {
  using enum info::event_command_status;
  return !command || command->is_complete() ? complete : command->is_held() ? submitted : running;
}

void wait_for(Command& command, source_location where) {
  const runtime::trace::Span span("wait", "event::wait", where);
  if (command.is_held()) [[unlikely]]
    runtime::called_at(where, [&] {
      const runtime::CommandRef awaited(&command);
      runtime::refuse_wait_for_own_task({&awaited, 1}, where);
      runtime::beware_own_accessor(command, where);
    });
  command.wait();
  runtime::Cleanup::wait_for(command.errors.get());
}

} // namespace

void event::retain() const noexcept { impl_->retain(Command::event_reference); }
[[gnu::hot]] void event::release() const noexcept { impl_->release(Command::event_reference); }

/// An event of no command is as if from the default queue.
backend event::get_backend() const noexcept try {
  return impl_ && impl_->device ? impl_->device->platform.backend.id : device().get_backend();
} catch (const std::exception&) {
  return backend::cpu;
}

std::vector<event> event::get_wait_list() const {
  std::vector<event> events;
  if (!impl_) return events;
  for (const runtime::CommandRef& dependency : runtime::dependencies_of(*impl_))
    if (dependency->errors)
      events.push_back(detail::private_access::make<event>(dependency.get())); // not a host accessor
  return events;
}

void event::wait(source_location where) const {
  if (!impl_) return;
  runtime::check_not_forked(where);
  wait_for(*impl_, where);
  runtime::called_at(where, [&] { impl_->errors->throw_device_failure(); });
}

void event::wait_and_throw(source_location where) const { wait_and_throw({*this}, where); }

void event::wait(const std::vector<event>& events, source_location where) {
  for (const event& each : events) each.wait(where);
}

void event::wait_and_throw(const std::vector<event>& events, source_location where) {
  runtime::check_not_forked(where);
  for (const event& each : events)
    if (each.impl_) wait_for(*each.impl_, where);
  for (const event& each : events)
    if (each.impl_) each.impl_->errors->deliver();
}

uint64_t event::time_of(int moment, source_location where) const {
  if (!impl_ || !impl_->profiled) {
    Report report(Code::no_profiling, "the event has no times, because {}",
                  impl_ ? "its queue was made without enable_profiling" : "it belongs to no command");
    report.at(where).fix("make the queue with sycl::property::queue::enable_profiling{{}}");
    runtime::raise(impl_ ? impl_->device->about(report) : report);
  }
  if (moment == info::event_profiling::command_submit::moment) return impl_->times[moment];
  wait(where);
  if (!impl_->stream) return impl_->times[moment];
  return runtime::called_at(where, [&] { return impl_->stream->times_of(*impl_)[moment - 1]; });
}

} // namespace sycl

bool candor::wait_for(const sycl::event& done, std::chrono::nanoseconds limit, source_location where) {
  Command* command = detail::private_access::impl(done);
  if (!command) return true;
  runtime::check_not_forked(where);
  return command->wait_for(limit);
}

bookmark::bookmark(const sycl::event& done) noexcept : command_(detail::private_access::impl(done)) {
  if (command_) command_->retain(Command::runtime_reference);
}

bookmark::~bookmark() {
  if (command_) command_->release(Command::runtime_reference);
}

sycl::event bookmark::get_event() const noexcept {
  return command_ ? detail::private_access::make<sycl::event>(command_) : sycl::event();
}

CANDOR_ANSWER(event, command_execution_status, status_of(detail::private_access::impl(object)))

uint64_t candor::detail::new_blank_event() noexcept { return runtime::unique_id(); }
