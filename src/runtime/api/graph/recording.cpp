// The members of `CommandGroup` that save it for a command graph, and restore it from there.
#include "runtime/api/command_group.hpp"
#include "runtime/api/graph/drafts.hpp"
#include "runtime/streams/text_log.hpp"

namespace candor::runtime {
namespace {

[[noreturn]] void refuse_destroyed_buffer(const RecordedCommand& command) {
  refuse_graph_use(Report(Code::bad_graph, "a graph uses a buffer that has been destroyed")
                       .fix("keep the buffer alive for as long as the graph is submitted"),
                   command.where);
}

} // namespace

void refuse_recorded_event(const char* action, source_location where) {
  refuse_graph_use(
      Report(Code::bad_graph, "cannot {} the event of a command that was only recorded into a graph", action)
          .fix("use the event that ext_oneapi_graph returns for the finalized graph"),
      where);
}

CommandGroup::Diversion& CommandGroup::diversion() {
  if (!diversion_) diversion_ = std::make_unique<Diversion>();
  return *diversion_;
}

void CommandGroup::join_recording(const Recorded& dependency) {
  if (!recorder()) record_with(dependency.graph.lock());
  if (!recorder()) refuse_recorded_event("depend on", operation().where);
}

RecordedCommand CommandGroup::save() {
  Operation& own = operation();
  if (launch.request.kernel) Library(launch.request.kernel).keep_loaded();
  // All replays share the closure of a host task, so it is written to only here.
  if (const HostTask* task = own.as<HostTask>(); task && !task->interoperates) bring_accessors_to_host(*node_);
  return {.kind = own.kind,
          .name = own.name,
          .where = intern(own.where),
          .kernel = own.kernel,
          .may_block = own.may_block,
          .requirements = own.requirements,
          .arguments = own.arguments,
          .regions = own.regions,
          .launch = launch,
          .resources = node_->resources,
          .buffers = {buffers_.begin(), buffers_.end()},
          .use = graph_use()};
}

void CommandGroup::check_buffers_live(const RecordedCommand& command) {
  for (const std::weak_ptr<Buffer>& buffer : command.buffers)
    if (buffer.expired()) refuse_destroyed_buffer(command);
}

void CommandGroup::restore(const RecordedCommand& command) {
  for (const std::weak_ptr<Buffer>& buffer : command.buffers)
    if (!buffers_.emplace_back(buffer.lock())) refuse_destroyed_buffer(command);
  Operation& own = operation();
  own.kind = command.kind;
  own.name = command.name;
  own.where = command.where;
  own.kernel = command.kernel;
  own.may_block = command.may_block;
  own.requirements = command.requirements;
  own.arguments.assign(command.arguments);
  own.regions = command.regions;
  launch = command.launch;
  node_->resources.keep_alive = command.resources.keep_alive;
  node_->resources.closure = command.resources.closure;
  renew_text_logs(command);
  if (node_->observer)
    for (const PointerUse& use : command.use.pointers)
      node_->observer->uses_pointer(own, use.address, use.bytes, use.role);
}

/// Gives the kernel's `sycl::stream` objects empty logs, since an earlier replay may not have printed its text yet.
void CommandGroup::renew_text_logs(const RecordedCommand& command) {
  if (!command.kernel) return;
  ArgumentBlock& arguments = operation().arguments;
  for (const std::shared_ptr<TextLog>& old : command.resources.text_logs) {
    const auto fresh = reinterpret_cast<uintptr_t>(open_text_log(old->characters(), old->where()));
    for (const Capture& capture : command.kernel->facts.captures)
      if (capture.kind == Capture::Kind::pointer && arguments.captured<void*>(capture.offset) == old->log())
        arguments.set_capture(capture.offset, fresh);
  }
}

} // namespace candor::runtime
