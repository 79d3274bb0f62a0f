#include "runtime/api/command_group.hpp"

#include "runtime/api/ext/device_globals.hpp"
#include "runtime/base/extents.hpp"
#include "runtime/operations/foreign_launch.hpp"
#include "runtime/operations/function_launch.hpp"
#include "runtime/operations/launch.hpp"
#include "runtime/scheduling/usm_lifetime.hpp"
#include "runtime/streams/text_log.hpp"
#include "support/free_list.hpp"

#include <algorithm>
#include <cstring>

namespace candor::runtime {
namespace {

[[noreturn]] void refuse_second_action(const Operation& first, const char* name, source_location where) {
  raise(first.device
            ->about(Report(Code::two_actions, "the command group already has a {}, and cannot take a {} too",
                           first.name, name))
            .at(where)
            .note("first", "{} at {}", first.name, describe(first.where))
            .fix("submit each in a command group of its own"));
}

/// Tells a node's observer when the submission begins and ends, also if it fails.
class ObservedSubmission {
public:
  explicit ObservedSubmission(const Node& node) : node_(node) {
    if (node.observer) [[unlikely]]
      node.observer->submitting();
  }
  ObservedSubmission(const ObservedSubmission&) = delete;
  ObservedSubmission& operator=(const ObservedSubmission&) = delete;
  ~ObservedSubmission() {
    if (node_.observer) [[unlikely]]
      node_.observer->submitted(node_);
  }

private:
  const Node& node_;
};

/// Allocates USM for the runtime's own use. The result keeps the context alive, and frees the memory in the end.
std::shared_ptr<void> allocate_owned(const Queue& queue, sycl::usm::alloc kind, size_t bytes, source_location where) {
  const UsmAllocation wanted{.kind = kind, .device = &queue.device, .context = queue.context.get(), .where = where};
  OwnUsm memory = allocate_own_usm(wanted, alignof(std::max_align_t), bytes);
  return {memory.release(), [context = queue.context, free = memory.get_deleter()](void* address) { free(address); }};
}

} // namespace

[[gnu::hot]] CommandGroup* CommandGroup::open(Queue& queue, detail::event_list dependencies, source_location where) {
  OpenCommandGroup group(FreeList<CommandGroup>::take());
  group->queue_ = &queue;
  group->node_ = queue.make_node(where);
  group->node_->make_private();
  if (commands_are_followed.load(std::memory_order_relaxed)) [[unlikely]]
    group->node_->observer = observer().observe(&queue);
  if (queue.is_recording()) [[unlikely]]
    group->record_with(queue.recorder());
  group->depend_on(dependencies);
  return group.release();
}

[[gnu::hot]] void CommandGroup::close(CommandGroup* group) noexcept { FreeList<CommandGroup>::give(group); }

CommandGroup::Vectors CommandGroup::take_vectors() {
  buffers_.clear();
  return std::move(buffers_);
}

Operation& CommandGroup::begin_action(const char* name, source_location where) {
  Operation& action = operation();
  if (action.name) refuse_second_action(action, name, where);
  action.name = name;
  action.where = where;
  return action;
}

void CommandGroup::depend_on(detail::event_list events) {
  for (const sycl::event& event : events) {
    Node* const dependency = detail::private_access::impl(event);
    if (!dependency) continue;
    if (const Recorded* recorded = dependency->operation().as<Recorded>()) [[unlikely]]
      join_recording(*recorded);
    node_->edges.dependencies.emplace_back(dependency);
  }
}

Requirement& CommandGroup::require(std::shared_ptr<Buffer> buffer, const detail::access_request& request,
                                   uint64_t accessor, source_location where) {
  const Requirement need = buffer->requirement(request, accessor, &queue_->device, where);
  buffers_.push_back(std::move(buffer));
  return operation().requirements.emplace_back(need);
}

Requirement& CommandGroup::requirement_of(const detail::copy_end& accessor, source_location where) {
  const detail::buffer_binding& binding = accessor.binding;
  std::vector<Requirement>& all = operation().requirements;
  if (const auto known = std::ranges::find(all, binding.accessor, &Requirement::accessor); known != all.end())
    return *known;
  std::shared_ptr<Buffer> buffer = Buffer::find(binding.buffer);
  if (!buffer)
    raise(Report(Code::invalid_argument, "{}",
                 binding.accessor == 0 ? "the accessor is empty"
                                       : "the accessor's buffer is gone, or it was made for another command group")
              .at(where)
              .fix("make the accessor from a buffer that lives until the command is submitted"));
  return require(std::move(buffer), accessor.request, binding.accessor, where);
}

Box CommandGroup::box_of(const detail::copy_end& accessor) {
  return Box::of_accessor(requirement_of(accessor, operation().where), accessor.request);
}

Box CommandGroup::box_of(const void* address, uint64_t count, uint64_t element_size, PointerRole role) const {
  const Box box = Box::of_pointer(operation(), address, count, element_size, role);
  if (box.bytes() == 0) return box;
  if (node_->observer) node_->observer->uses_pointer(operation(), box.start.offset, box.bytes(), role);
  if (diversion_) diversion_->use.pointers.push_back({box.start.offset, box.bytes(), role});
  return box;
}

candor_parameter& CommandGroup::store_argument(int index, detail::argument given, source_location where) {
  Argument& argument = argument_at(launch, index, where);
  if (!given.object || given.bytes == 0)
    raise(Report(Code::bad_argument, "the raw_kernel_arg for argument {} has no bytes", index)
              .fix("pass the address and the size of the value")
              .at(where));
  argument.value.assign(static_cast<const char*>(given.object), given.bytes);
  argument.kind = static_cast<Parameter::Kind>(given.kind);
  return argument.parameter;
}

size_t CommandGroup::reserve_local(detail::triple range, size_t element_size, size_t alignment) {
  // Sizes are cut off here, so that their sums cannot wrap around. The launch will refuse them.
  constexpr uint64_t far_too_much = uint64_t{1} << 60;
  const size_t step = std::max<size_t>(alignment, 16);
  const size_t offset = divide_up(launch.local_bytes, step) * step;
  const uint64_t bytes = std::min(checked_product(range, element_size).value_or(far_too_much), far_too_much);
  launch.local_bytes = std::min(offset + bytes, far_too_much);
  if (node_->observer) launch.local_accessors.push_back({offset, launch.local_bytes - offset});
  return offset;
}

detail::stream_log* CommandGroup::open_text_log(size_t characters, source_location where) {
  const auto text =
      std::make_shared<TextLog>(queue_->device, characters, where, [&](sycl::usm::alloc kind, size_t bytes) {
        return allocate_owned(*queue_, kind, bytes, where);
      });
  node_->resources.text_logs.push_back(destroyed_on_worker(text, node_->errors.get()));
  return text->log();
}

/// The standard wants `target::host_task` for accessors in a host task. But many programs use device accessors there,
/// and other implementations let them. Nothing describes a task's closure, so its accessors are found by their ids.
void CommandGroup::bring_accessors_to_host(Node& node) const {
  auto* const closure = static_cast<std::byte*>(node.resources.closure.get());
  for (Requirement& need : node.draft().requirements) {
    if (need.location) {
      need.location = nullptr;
      need.storage->locate(need);
    }
    for (size_t at = 0; at + sizeof(detail::buffer_binding) <= closure_bytes; at += alignof(detail::buffer_binding)) {
      detail::buffer_binding binding;
      std::memcpy(&binding, closure + at, sizeof binding);
      if (binding.accessor != need.accessor || binding.buffer != need.buffer) continue;
      binding.data = need.address;
      std::memcpy(closure + at, &binding, sizeof binding);
    }
  }
}

/// Does what has to wait for the end of the command group, since its calls may come in any order.
void CommandGroup::build(Node& node) {
  Operation& action = node.draft();
  if (launch.is_captured) [[likely]] {
    if (action.kernel->origin != Kernel::Origin::single_source) [[unlikely]]
      return build_foreign_launch(action, launch);
    if (!action.kernel->facts.function.empty()) [[unlikely]]
      bind_function_arguments(action, launch);
    build_launch(action, launch, node.observer.get());
    if (launch.implicit_arguments_position != 0) [[unlikely]]
      bind_device_globals(*queue_, action, launch);
    return;
  }
  if (const HostTask* task = action.as<HostTask>(); task && !task->interoperates) bring_accessors_to_host(node);
}

NodeRef CommandGroup::build_only() {
  build(*node_);
  node_->publish();
  return node_;
}

[[gnu::hot]] sycl::event CommandGroup::submit() {
  if (!diversion_) [[likely]]
    return submit_to_queue();
  Recorder* const taker = (diversion_->recorder ? diversion_->recorder : diversion_->graph).get();
  return taker ? called_at(operation().where, [&] { return taker->record(*this); }) : submit_to_queue();
}

[[gnu::hot]] sycl::event CommandGroup::submit_to_queue() {
  Node& node = *node_;
  sycl::event done = detail::private_access::make<sycl::event>(&node);
  node_ = {}; // The event keeps the node alive. Dropping this reference is cheaper while the node is private.
  try {
    const ObservedSubmission observed(node);
    build(node);
    queue_->submit(node);
  } catch (const std::exception&) {
    rethrow_at(node.operation().where);
  }
  return done;
}

} // namespace candor::runtime
