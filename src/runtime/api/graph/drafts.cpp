#include "runtime/api/graph/drafts.hpp"

#include "runtime/api/handles.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

/// Takes the one command group of `command_graph::add`.
struct DraftTaker final : Recorder {
  explicit DraftTaker(const Drafts& drafts) : drafts(drafts) {}

  sycl::event record(CommandGroup& group) override {
    taken = drafts.draft(group);
    return {};
  }

  const Drafts& drafts;
  Draft taken;
};

/// A lambda's arguments are its captures, counted in their order.
void overwrite_captures(RecordedCommand& command) {
  const std::vector<uint32_t>& fields = command.kernel->facts.fields;
  std::vector<Argument>& arguments = command.launch.arguments;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string& value = arguments[index].value;
    if (value.empty()) continue;
    Report report(Code::bad_argument, "argument {} has {} bytes, and the kernel has no capture of that size there",
                  index, value.size());
    if (2 * index >= fields.size() || fields[2 * index + 1] != value.size())
      raise(report.kernel(command.kernel->facts.name)
                .at(command.where)
                .fix("count the captures from 0; those of `[=]` are in the order of their first use"));
    command.arguments.set_capture(fields[2 * index], value.data(), value.size());
  }
  arguments.clear();
}

} // namespace

void refuse_graph_use(Report report, source_location where) { raise(report.at(where)); }

void DynamicParameter::set_in(sycl::handler& group, int index, const std::shared_ptr<const DynamicParameter>& parameter,
                              source_location where) {
  CommandGroup& own = impl(group);
  if (!dynamic_cast<const DraftTaker*>(own.recorder()))
    refuse_graph_use(Report(Code::bad_graph, "a dynamic_parameter is used outside command_graph::add")
                         .fix("add the node with graph.add, or record the queue again and update the whole graph"),
                     where);
  const std::shared_ptr<const Setter> setter = [&] {
    const std::lock_guard lock(graph_edit_mutex);
    return parameter->setter;
  }();
  const std::vector<Requirement>& requirements = own.operation().requirements;
  const size_t earlier = requirements.size();
  (*setter)(group, index, where);
  own.graph_use().dynamic_arguments.push_back(
      {index, parameter, requirements.size() > earlier ? requirements.back().accessor : 0});
}

bool Drafts::has_device_of(const Drafts& other) const {
  return queue_.get_context() == other.queue_.get_context() && queue_.get_device() == other.queue_.get_device();
}

void Drafts::check_queue(const Queue& other, source_location where) const {
  const Queue& own = impl(queue_);
  if (&other.device == &own.device && other.context == own.context) return;
  Report report(Code::bad_graph, "the queue has another {} than the graph",
                &other.device.primary == &own.device.primary ? "context" : "device");
  refuse_graph_use(other.device.about(report)
                       .note("graph", "made for {}", own.device.id)
                       .fix("make the graph from this queue, or from its context and its device"),
                   where);
}

Draft Drafts::draft(const std::function<void(sycl::handler&)>& function, source_location where) const {
  const auto taker = std::make_shared<DraftTaker>(*this);
  queue_.submit(
      [&](sycl::handler& group) {
        impl(group).record_with(taker);
        function(group);
      },
      where);
  return std::move(taker->taken);
}

Draft Drafts::draft(CommandGroup& group) const {
  RecordedCommand command = group.save();
  const bool is_lambda = command.launch.request.closure && command.kernel->facts.function.empty();
  if (is_lambda && !command.use.dynamic_arguments.empty()) overwrite_captures(command);
  build(command);
  return {std::make_shared<const RecordedCommand>(std::move(command)), std::move(group.node().edges.dependencies)};
}

Command Drafts::snapshot(const RecordedCommand& command, size_t index) const {
  RecordedCommand copy = command;
  copy.where.graph_node = index + 1;
  const std::vector<DynamicArgument> arguments = std::exchange(copy.use.dynamic_arguments, {});
  if (arguments.empty()) return std::make_shared<const RecordedCommand>(std::move(copy));

  for (const DynamicArgument& argument : arguments) {
    const auto old = std::ranges::find(copy.requirements, argument.accessor, &Requirement::accessor);
    if (old == copy.requirements.end()) continue;
    copy.buffers.erase(copy.buffers.begin() + (old - copy.requirements.begin()));
    copy.requirements.erase(old);
  }
  const auto with_present_values = [&](sycl::handler& group) {
    impl(group).restore(copy);
    for (const DynamicArgument& argument : arguments)
      DynamicParameter::set_in(group, argument.index, argument.parameter, copy.where);
  };
  return draft(with_present_values, copy.where).command;
}

NodeRef Drafts::build(const RecordedCommand& command) const {
  const OpenCommandGroup group(CommandGroup::open(impl(queue_), {}, command.where));
  group->node().observer.reset();
  return called_at(command.where, [&] {
    group->restore(command);
    return group->build_only();
  });
}

} // namespace candor::runtime
