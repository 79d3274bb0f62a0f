// The members of `sycl::handler`. Each runs inside `called_at`, so that any failure has the user's line.
#include "runtime/api/command_group.hpp"
#include "runtime/api/ext/device_globals.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/base/extents.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/operations/foreign_launch.hpp"
#include "runtime/operations/function_launch.hpp"
#include "runtime/operations/launch.hpp"

#include <candor/checks.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/queue.hpp>

#include <algorithm>

using namespace candor;
using detail::private_access;
using runtime::Box;
using runtime::called_at;
using runtime::CommandGroup;
using runtime::impl;
using runtime::Operation;
using runtime::PointerRole;

namespace {

[[noreturn]] void refuse_constants_with_bundle(source_location where) {
  runtime::raise(
      Report(Code::bad_bundle, "a command group that uses a kernel bundle has no specialization constants of its own")
          .at(where)
          .fix("set them on the bundle in its input state, or drop use_kernel_bundle"));
}

/// Begins the command group's action, and lets `describe` fill in its operation.
template <class Describe>
void set_action(CommandGroup& group, const char* name, source_location where, const Describe& describe) {
  called_at(where, [&] { describe(group.begin_action(name, where)); });
}

void copy_between_pointers(CommandGroup& group, const char* name, void* to, const void* from, size_t count, size_t size,
                           source_location where) {
  set_action(group, name, where, [&](Operation& operation) {
    const Box destination = group.box_of(to, count, size, PointerRole::destination);
    build_copy(operation, destination, group.box_of(from, count, size, PointerRole::source));
  });
}

void fill_pointer(CommandGroup& group, const char* name, void* to, const void* pattern, size_t count, size_t size,
                  source_location where) {
  set_action(group, name, where, [&](Operation& operation) {
    build_fill(operation, group.box_of(to, count, size, PointerRole::destination), pattern, size);
  });
}

} // namespace

namespace sycl {

[[gnu::hot]] handler::handler(const queue& target, detail::event_list dependencies, location where) {
  runtime::check_not_forked(impl(target).device, where);
  impl_ = called_at(where, [&] { return CommandGroup::open(impl(target), dependencies, where); });
}

[[gnu::hot]] handler::~handler() { CommandGroup::close(impl_); }

[[gnu::hot]] event handler::finish() { return impl_->submit(); }

void handler::depends_on(detail::event_list dependencies) {
  called_at(impl_->operation().where, [&] { impl_->depend_on(dependencies); });
}

void handler::require_end(const copy_end& accessor, location where) {
  called_at(where, [&] { impl_->requirement_of(accessor, where); });
}

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle, location where) {
  if (!impl_->launch.constants.empty()) refuse_constants_with_bundle(where);
  impl_->launch.bundle = private_access::impl<const detail::any_bundle>(bundle);
}

void handler::set_constant(const void* id, const void* value, size_t bytes, location where) {
  if (impl_->launch.bundle) refuse_constants_with_bundle(where);
  called_at(where, [&] { impl_->launch.constants.set(id, value, bytes); });
}

const void* handler::find_constant(const void* id, location where) const {
  if (impl_->launch.bundle) refuse_constants_with_bundle(where);
  return impl_->launch.constants.find(id);
}

void handler::set_value(int index, detail::argument given, location where) {
  called_at(where, [&] { impl_->store_argument(index, given, where) = {CANDOR_PARAMETER_VALUE, given.bytes}; });
}

void handler::set_pointer(int index, const void* address, location where) {
  const detail::argument given{kind::pointer, static_cast<const void*>(&address), sizeof address};
  called_at(where, [&] {
    impl_->store_argument(index, given, where) = {.kind = CANDOR_PARAMETER_MEMORY,
                                                  .memory = {nullptr, reinterpret_cast<uintptr_t>(address)}};
  });
}

void handler::set_local(int index, detail::argument given, size_t bytes, location where) {
  called_at(where,
            [&] { impl_->store_argument(index, given, where) = {CANDOR_PARAMETER_LOCAL, std::max<size_t>(bytes, 1)}; });
}

void handler::set_accessor(int index, detail::argument given, const copy_end& accessor, location where) {
  called_at(where, [&] {
    candor_parameter& parameter = impl_->store_argument(index, given, where);
    parameter = {CANDOR_PARAMETER_MEMORY};
    if (accessor.binding.accessor == 0) return;
    const runtime::Requirement& need = impl_->requirement_of(accessor, where);
    parameter = {CANDOR_PARAMETER_MEMORY, need.bytes(), nullptr, need.place};
  });
}

void handler::launch_object(const kernel& object, const detail::launch_request& request, location where) {
  set_action(*impl_, "kernel", where, [&](Operation& operation) {
    if (!impl(object).kernel->facts.function.empty())
      return capture_function_launch(operation, impl_->launch, impl(object), request);
    capture_foreign_launch(operation, impl_->launch, impl(object), request);
    impl_->node().resources.keep_alive = private_access::impl(object);
  });
}

void handler::run_on_host(std::unique_ptr<void, void (*)(void*)> task, void (*call)(void*, runtime::RunningTask*),
                          size_t size, bool interoperates, location where) {
  set_action(*impl_, "host_task", where, [&](Operation& operation) {
    if (!task) throw std::bad_alloc();
    runtime::Library(reinterpret_cast<const void*>(call)).keep_loaded();
    impl_->node().resources.closure = std::move(task);
    impl_->closure_bytes = size;
    operation.kind = runtime::HostTask{call, interoperates};
  });
}

void handler::mark_native_command() {
  impl_->operation().name = "native command";
  std::get<runtime::HostTask>(impl_->operation().kind).is_native_command = true;
}

void handler::ext_oneapi_barrier(location where) {
  impl_->begin_action("barrier", where).kind = runtime::Barrier{.waits_for_queue = !impl_->queue().streams.in_order};
}

void handler::ext_oneapi_barrier(const std::vector<event>& events, location where) {
  impl_->begin_action("barrier", where).kind = runtime::Barrier{.waits_for_queue = false};
  depends_on(events);
}

void handler::memcpy(void* to, const void* from, size_t bytes, location where) {
  copy_between_pointers(*impl_, "memcpy", to, from, bytes, 1, where);
}

void handler::copy_elements(void* to, const void* from, size_t count, size_t size, location where) {
  copy_between_pointers(*impl_, "copy", to, from, count, size, where);
}

void handler::memset(void* to, int value, size_t bytes, location where) {
  const auto byte = static_cast<unsigned char>(value);
  fill_pointer(*impl_, "memset", to, &byte, bytes, 1, where);
}

void handler::fill_elements(void* to, const void* pattern, size_t count, size_t size, location where) {
  fill_pointer(*impl_, "fill", to, pattern, count, size, where);
}

void handler::prefetch(const void* address, size_t bytes, location where) {
  set_action(*impl_, "prefetch", where, [&](Operation& operation) {
    build_prefetch(operation, impl_->box_of(address, bytes, 1, PointerRole::hint));
  });
}

/// Each device defines what advice means, and none defines any. So this only checks the pointer.
void handler::mem_advise(const void* address, size_t bytes, int /*advice*/, location where) {
  set_action(*impl_, "mem_advise", where, [&](Operation&) { impl_->box_of(address, bytes, 1, PointerRole::hint); });
}

void handler::copy_box(const copy_end& to, const copy_end& from, std::shared_ptr<const void> keep_alive,
                       location where) {
  set_action(*impl_, "copy", where, [&](Operation& operation) {
    runtime::Node& node = impl_->node();
    if (keep_alive) node.resources.keep_alive = runtime::destroyed_on_worker(keep_alive, node.errors.get());
    // An end that is a plain pointer has as many bytes as the accessor at the other end.
    if (from.plain) {
      const Box destination = impl_->box_of(to);
      const Box source = impl_->box_of(from.binding.data, destination.bytes(), 1, PointerRole::source);
      return build_copy(operation, destination, source);
    }
    const Box source = impl_->box_of(from);
    const Box destination =
        to.plain ? impl_->box_of(to.binding.data, source.bytes(), 1, PointerRole::destination) : impl_->box_of(to);
    build_copy(operation, destination, source);
  });
}

void handler::fill_box(const copy_end& to, const void* pattern, location where) {
  set_action(*impl_, "fill", where,
             [&](Operation& operation) { build_fill(operation, impl_->box_of(to), pattern, to.request.element_size); });
}

void handler::update_host_end(const copy_end& accessor, location where) {
  set_action(*impl_, "update_host", where, [&](Operation&) {
    runtime::Requirement& need = impl_->requirement_of(accessor, where);
    need.location = nullptr;
    need.needs_contents = true;
    need.writes = false;
    need.storage->prepare_for(nullptr);
  });
}

} // namespace sycl

void candor::bound_argument(sycl::handler& group, int index, size_t bytes) {
  impl(group).launch.argument_bounds.emplace_back(index, bytes);
}

namespace candor::detail {

[[gnu::hot]] void set_launch(sycl::handler& group, const launch_request& request, source_location where) {
  set_action(impl(group), "kernel", where,
             [&](Operation& operation) { capture_launch(operation, impl(group).launch, request); });
}

tiling tile_range(sycl::handler& group, triple range) {
  // The launch will refuse a range whose size overflows.
  return runtime::tile_for(impl(group).queue().device, runtime::checked_product(range).value_or(0));
}

local_binding bind_local(sycl::handler& group, triple range, size_t element_size, size_t alignment) {
  return called_at(impl(group).operation().where, [&] {
    return local_binding{impl(group).reserve_local(range, element_size, alignment), runtime::unique_id()};
  });
}

void set_scratch_size(sycl::handler& group, size_t bytes, source_location where) {
  called_at(where, [&] {
    impl(group).launch.local_scratch_offset = impl(group).reserve_local({{1, 1, bytes}}, 1, abi::local_alignment);
  });
}

void* locate(sycl::handler& group, const device_global_part& part, source_location where) {
  return called_at(where, [&] { return runtime::address_of(part, impl(group).queue(), where); });
}

stream_log* open_stream(sycl::handler& group, size_t characters, source_location where) {
  return called_at(where, [&] { return impl(group).open_text_log(characters, where); });
}

void throw_bad_reduction(const char* problem, source_location where) {
  runtime::raise(Report(Code::invalid_argument, "cannot make the reduction: {}", problem)
                     .fix("reduce into one variable, a buffer of one element, or a span of fixed length")
                     .at(where));
}

} // namespace candor::detail
