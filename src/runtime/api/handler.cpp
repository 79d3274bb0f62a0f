#include "runtime/api/handles.hpp"
#include "runtime/buffer.hpp"
#include "runtime/checks/command.hpp"
#include "runtime/checks/mode.hpp"
#include "runtime/extents.hpp"
#include "runtime/foreign_launch.hpp"
#include "runtime/function_launch.hpp"
#include "runtime/launch.hpp"
#include "runtime/process.hpp"
#include "runtime/queue.hpp"
#include "runtime/text_stream.hpp"
#include "runtime/trace.hpp"
#include "runtime/transfers.hpp"
#include "runtime/usm.hpp"

#include <candor/checks.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/queue.hpp>

#include <algorithm>
#include <cstring>

using namespace candor;
using detail::private_access;
using runtime::Box;
using runtime::Command;
using runtime::impl;
using runtime::raise;
using Action = Command::Action;

namespace {

[[noreturn]] void refuse_second_action(const Command& command, const char* name, source_location where) {
  raise(command.device
            ->about(Report(Code::two_actions, "the command group already has a {}, and cannot take a {} too",
                           command.action_name, name))
            .at(where)
            .note("first", "{} at {}", command.action_name, describe(command.where))
            .fix("submit each in a command group of its own"));
}

Command& begin_action(Command& command, Action action, const char* name, source_location where) {
  if (command.action_name) refuse_second_action(command, name, where);
  command.action = action;
  command.action_name = name;
  command.where = where;
  return command;
}

/// The requirement of an accessor. A placeholder's is added if it is not there yet, which may move the others.
runtime::Requirement& requirement_of(Command& command, const detail::copy_end& accessor, source_location where) {
  const detail::buffer_binding& binding = accessor.binding;
  const auto known = std::ranges::find(command.requirements, binding.accessor, &runtime::Requirement::accessor);
  if (known != command.requirements.end()) return *known;
  const std::shared_ptr<runtime::Buffer> buffer = runtime::Buffer::find(binding.buffer);
  if (!buffer)
    raise(Report(Code::invalid_argument, "{}",
                 binding.accessor == 0 ? "the accessor is empty"
                                       : "the accessor's buffer is gone, or it was made for another command group")
              .at(where)
              .fix("make the accessor from a buffer that lives until the command is submitted"));
  return command.requirements.emplace_back(
      buffer->requirement(accessor.request, binding.accessor, command.device, where));
}

/// The standard wants `target::host_task` for this, but many programs read device accessors in host tasks, and other
/// implementations let them. A task has no facts, so its accessors are found by their ids, which are unique.
void bring_accessors_to_host(Command& command) {
  auto* const closure = static_cast<std::byte*>(command.task.get());
  for (runtime::Requirement& need : command.requirements) {
    if (std::exchange(need.location, nullptr)) runtime::called_at(command.where, [&] { need.storage->locate(need); });
    for (size_t at = 0; at + sizeof(detail::buffer_binding) <= command.task_bytes;
         at += alignof(detail::buffer_binding)) {
      detail::buffer_binding binding;
      std::memcpy(&binding, closure + at, sizeof binding);
      if (binding.accessor != need.accessor || binding.buffer != need.buffer->id()) continue;
      binding.data = need.address;
      std::memcpy(closure + at, &binding, sizeof binding);
    }
  }
}

void list_native_memory(Command& command) {
  for (const runtime::Requirement& need : command.requirements)
    if (need.location) command.interop->memories.push_back({need.accessor, need.place, need.end - need.begin});
}

[[noreturn]] void refuse_constants_with_bundle(source_location where) {
  raise(Report(Code::bad_bundle, "a command group that uses a kernel bundle has no specialization constants of its own")
            .at(where)
            .fix("set them on the bundle in its input state, or drop use_kernel_bundle"));
}

void copy_between_pointers(Command& command, void* to, const void* from, size_t count, size_t size) {
  const Box destination = Box::of_pointer(command, to, count, size, "destination");
  set_copy(command, destination, Box::of_pointer(command, from, count, size, "source"));
}

/// Copies an argument, and returns the place for what a native kernel gets of it.
candor_parameter& store(Command& command, int index, detail::argument given, source_location where) {
  runtime::Argument& argument = runtime::argument_at(command, index, where);
  if (!given.object || given.bytes == 0)
    raise(Report(Code::bad_argument, "the raw_kernel_arg for argument {} has no bytes", index).at(where));
  argument.value.assign(static_cast<const char*>(given.object), given.bytes);
  argument.kind = static_cast<Parameter::Kind>(given.kind);
  return argument.parameter;
}

Box box_of(Command& command, const detail::copy_end& accessor) {
  return Box::of_accessor(requirement_of(command, accessor, command.where), accessor.request);
}

void prepare(Command& command) {
  if (command.action == Action::launch) [[likely]] {
    if (!command.launch.kernel->facts.function.empty()) [[unlikely]]
      runtime::prepare_function_launch(command);
    if (command.launch.kernel->origin == runtime::Kernel::Origin::single_source) [[likely]]
      return runtime::prepare_launch(command);
    runtime::prepare_foreign_launch(command);
  }
  if (command.action == Action::host_task) [[unlikely]]
    command.interop ? list_native_memory(command) : bring_accessors_to_host(command);
}

} // namespace

namespace sycl {

[[gnu::hot]] handler::handler(const queue& target, detail::event_list dependencies, location where) try {
  runtime::check_not_forked(where);
  runtime::CommandRef command = Command::make({std::shared_ptr<void>(), &impl(target)}, where);
  command->is_private = true;
  impl_ = command.get();
  if (runtime::checking()) [[unlikely]]
    impl_->checked = std::make_shared<runtime::CheckedCommand>();
  if (dependencies.begin() != dependencies.end()) depends_on(dependencies);
  impl_ = command.detach();
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

[[gnu::hot]] handler::~handler() {
  if (!impl_) return;
  // Only now, since the last copy of a buffer waits for the command.
  for (runtime::Requirement& need : impl_->requirements) need.buffer.reset();
  impl_->release(Command::runtime_reference);
}

[[gnu::hot]] event handler::finish() {
  Command& command = *impl_;
  event done = private_access::make<event>(&command);
  // While it is private, this costs less. The event keeps it alive.
  if (command.requirements.empty()) std::exchange(impl_, nullptr)->release(Command::runtime_reference);
  try {
    const runtime::trace::Submit span(command);
    prepare(command);
    command.queue->submit(command);
  } catch (const std::bad_alloc&) {
    runtime::rethrow_at(command.where);
  }
  return done;
}

void handler::depends_on(detail::event_list dependencies) try {
  for (const event& dependency : dependencies)
    if (Command* command = private_access::impl(dependency)) impl_->dependencies.emplace_back(command);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(impl_->where);
}

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle, location where) {
  if (!impl_->launch.constants.empty()) refuse_constants_with_bundle(where);
  impl_->launch.bundle = private_access::impl<const detail::any_bundle>(bundle);
}

void handler::set_constant(const void* id, const void* value, size_t bytes, location where) try {
  if (impl_->launch.bundle) refuse_constants_with_bundle(where);
  impl_->launch.constants.set(id, value, bytes);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

const void* handler::find_constant(const void* id, location where) const {
  if (impl_->launch.bundle) refuse_constants_with_bundle(where);
  return impl_->launch.constants.find(id);
}

void handler::run_on_host(std::unique_ptr<void, void (*)(void*)> task, void (*call)(void*, Command*), size_t size,
                          bool interoperates, location where) try {
  if (!task) throw std::bad_alloc();
  runtime::Library(reinterpret_cast<const void*>(call)).keep_loaded();
  begin_action(*impl_, Action::host_task, "host_task", where).task = std::move(task);
  impl_->run_task = call;
  impl_->task_bytes = size;
  if (interoperates) impl_->interop = std::make_unique<runtime::Interop>();
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::set_value(int index, detail::argument given, location where) try {
  store(*impl_, index, given, where) = {CANDOR_PARAMETER_VALUE, given.bytes};
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::set_pointer(int index, const void* address, location where) try {
  store(*impl_, index, {kind::pointer, static_cast<const void*>(&address), sizeof address},
        where) = {.kind = CANDOR_PARAMETER_MEMORY, .memory = {nullptr, reinterpret_cast<uintptr_t>(address)}};
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::set_local(int index, detail::argument given, size_t bytes, location where) try {
  store(*impl_, index, given, where) = {CANDOR_PARAMETER_LOCAL, std::max<size_t>(bytes, 1)};
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::set_accessor(int index, detail::argument given, const copy_end& accessor, location where) try {
  candor_parameter& parameter = store(*impl_, index, given, where) = {CANDOR_PARAMETER_MEMORY};
  if (accessor.binding.accessor == 0) return;
  const runtime::Requirement& need = requirement_of(*impl_, accessor, where);
  parameter = {CANDOR_PARAMETER_MEMORY, need.end - need.begin, nullptr, need.place};
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::launch_object(const kernel& object, const detail::launch_request& request, location where) try {
  Command& command = begin_action(*impl_, Action::launch, "kernel", where);
  if (impl(object).kernel->facts.function.empty())
    capture_foreign_launch(command, private_access::impl(object), request);
  else
    capture_function_launch(command, impl(object), request);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::require_end(const copy_end& accessor, location where) {
  runtime::called_at(where, [&] { requirement_of(*impl_, accessor, where); });
}

void handler::ext_oneapi_barrier(location where) {
  if (impl_->queue->is_in_order()) return ext_oneapi_barrier(std::vector<event>(), where);
  // Later commands are held behind it, so what is in the streams came before it.
  begin_action(*impl_, Action::host_task, runtime::barrier_action, where).task_bytes = 0;
  impl_->run_task = [](void*, Command* command) { command->queue->wait_for_streams(); };
}

void handler::ext_oneapi_barrier(const std::vector<event>& events, location where) {
  begin_action(*impl_, Action::none, runtime::barrier_action, where);
  depends_on(events);
}

event queue::ext_oneapi_submit_barrier(source_location where) const {
  return submit([&](handler& group) { group.ext_oneapi_barrier(where); }, where);
}

event queue::ext_oneapi_submit_barrier(const std::vector<event>& events, source_location where) const {
  return submit([&](handler& group) { group.ext_oneapi_barrier(events, where); }, where);
}

void handler::memcpy(void* to, const void* from, size_t bytes, location where) try {
  copy_between_pointers(begin_action(*impl_, Action::copy, "memcpy", where), to, from, bytes, 1);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::copy_elements(void* to, const void* from, size_t count, size_t size, location where) try {
  copy_between_pointers(begin_action(*impl_, Action::copy, "copy", where), to, from, count, size);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::memset(void* to, int value, size_t bytes, location where) try {
  Command& command = begin_action(*impl_, Action::fill, "memset", where);
  const auto byte = static_cast<unsigned char>(value);
  set_fill(command, Box::of_pointer(command, to, bytes, 1, "destination"), &byte, 1);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::fill_elements(void* to, const void* pattern, size_t count, size_t size, location where) try {
  Command& command = begin_action(*impl_, Action::fill, "fill", where);
  set_fill(command, Box::of_pointer(command, to, count, size, "destination"), pattern, size);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::prefetch(const void* address, size_t bytes, location where) try {
  Command& command = begin_action(*impl_, Action::prefetch, "prefetch", where);
  const Box box = Box::of_pointer(command, address, bytes, 1, "memory");
  const std::optional<runtime::UsmAllocation> allocation = runtime::find_usm(address);
  if (bytes == 0 || !allocation || allocation->kind != usm::alloc::shared) return;
  command.regions.push_back({.to = box.start, .row_bytes = bytes});
  command.may_block = command.device->has(CANDOR_FEATURE_SHARED_USM_BLOCKS);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

/// The meaning of advice is the device's to define, and none defines any.
void handler::mem_advise(const void* address, size_t bytes, int, location where) try {
  Box::of_pointer(begin_action(*impl_, Action::none, "mem_advise", where), address, bytes, 1, "memory");
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::copy_box(const copy_end& to, const copy_end& from, std::shared_ptr<const void> keep_alive,
                       location where) try {
  Command& command = begin_action(*impl_, Action::copy, "copy", where);
  if (keep_alive) command.keep_alive = runtime::destroyed_on_worker(keep_alive, command.errors.get());
  const Box first = box_of(command, from.plain ? to : from);
  if (from.plain)
    return set_copy(command, first, Box::of_pointer(command, from.binding.data, first.bytes(), 1, "source"));
  set_copy(command,
           to.plain ? Box::of_pointer(command, to.binding.data, first.bytes(), 1, "destination") : box_of(command, to),
           first);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::fill_box(const copy_end& to, const void* pattern, location where) try {
  Command& command = begin_action(*impl_, Action::fill, "fill", where);
  set_fill(command, box_of(command, to), pattern, to.request.element_size);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void handler::update_host_end(const copy_end& accessor, location where) try {
  Command& command = begin_action(*impl_, Action::none, "update_host", where);
  runtime::Requirement& need = requirement_of(command, accessor, where);
  need.location = nullptr;
  need.needs_contents = true;
  need.writes = false;
  need.storage->prepare_for(nullptr);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

} // namespace sycl

void candor::bound_argument(sycl::handler& group, int index, size_t bytes) {
  if (const auto& checked = impl(group).checked) checked->argument_bounds.emplace_back(index, bytes);
}

namespace candor::detail {

[[gnu::hot]] void set_launch(sycl::handler& group, const launch_request& request, source_location where) try {
  capture_launch(begin_action(impl(group), Action::launch, "kernel", where), request);
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

tiling tile_range(sycl::handler& group, triple range) {
  return runtime::tile_for(*impl(group).device,
                           runtime::checked_product(range).value_or(0)); // the launch will refuse it
}

local_binding bind_local(sycl::handler& group, triple range, size_t element_size, size_t alignment) try {
  constexpr uint64_t far_too_much = uint64_t{1} << 60; // sums of these do not wrap around
  size_t& used = impl(group).launch.local_bytes;
  const size_t step = std::max<size_t>(alignment, 16);
  const size_t offset = runtime::divide_up(used, step) * step;
  used = std::min(offset + std::min(runtime::checked_product(range, element_size).value_or(far_too_much), far_too_much),
                  far_too_much);
  if (const auto& checked = impl(group).checked) checked->local_parts.push_back({offset, used - offset});
  return {offset, runtime::unique_id()};
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(impl(group).where);
}

stream_log* open_stream(sycl::handler& group, size_t characters, source_location where) try {
  runtime::Command& command = impl(group);
  const auto text = std::make_shared<runtime::TextStream>(*command.queue, characters, where);
  return command.text_streams.emplace_back(runtime::destroyed_on_worker(text, command.errors.get()))->log();
} catch (const std::bad_alloc&) {
  runtime::rethrow_at(where);
}

void throw_bad_reduction(const char* problem, source_location where) {
  raise(Report(Code::invalid_argument, "cannot make the reduction: {}", problem).at(where));
}

} // namespace candor::detail
