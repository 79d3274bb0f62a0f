// The public classes of sycl_ext_oneapi_graph, and the members that it adds to `sycl::queue` and `sycl::handler`.
#include "runtime/api/graph/executable_graph.hpp"
#include "runtime/api/graph/printing.hpp"
#include "runtime/api/handles.hpp"

#include <sycl/ext/oneapi/experimental/graph.hpp>

using namespace candor;
using detail::executable_graph;
using detail::modifiable_graph;
using detail::private_access;
using runtime::called_at;
using runtime::CommandChoices;
using runtime::CommandGraph;
using runtime::graph_edit_mutex;
using runtime::impl;
using runtime::refuse_graph_use;
using sycl::ext::oneapi::experimental::node;

namespace {

/// Returns some nodes of a node's graph. There are none once that graph is gone.
std::vector<node> neighbours(const runtime::GraphNode& own, std::vector<size_t> runtime::GraphNode::* indices) {
  std::vector<node> found;
  const std::shared_ptr<CommandGraph> graph = own.graph.lock();
  const std::lock_guard lock(graph_edit_mutex);
  if (graph)
    for (const size_t index : own.*indices) found.push_back(private_access::make<node>(graph->nodes[index]));
  return found;
}

std::shared_ptr<CommandGraph> recording_graph_of(const sycl::queue& queue) {
  return std::static_pointer_cast<CommandGraph>(impl(queue).recorder());
}

void check_new_space(const runtime::RecordedCommand& command, const detail::launch_request& space,
                     source_location where) {
  const auto refuse = [&](Report report) {
    refuse_graph_use(report.note("node", "added at {}", describe(command.where))
                         .fix("use a dynamic_command_group, or update the whole graph"),
                     where);
  };
  const detail::launch_request& old = command.launch.request;
  if (!command.launch.is_captured) refuse(Report(Code::bad_graph, "the node is no kernel, so it has no range"));
  if (old.scratch_bytes != 0 || old.user_range || runtime::has_offset(old) || runtime::has_offset(space))
    refuse(Report(Code::bad_graph, "the range of a kernel with reductions or an offset cannot be changed"));
  if (space.dimensions != old.dimensions)
    refuse(Report(Code::bad_graph, "the new range is {}-dimensional, and the node's is {}-dimensional",
                  space.dimensions, old.dimensions));
  if (!old.closure) return;
  const KernelKind kind = command.kernel->facts.kind;
  if (kind != (space.user_dimensions != 0 ? KernelKind::range : KernelKind::nd_range))
    refuse(Report(Code::bad_graph, "the kernel takes {}",
                  kind == KernelKind::single_task ? "no range"
                  : kind == KernelKind::range     ? "a range"
                                                  : "an nd_range"));
}

} // namespace

namespace candor::detail {

dynamic_argument::dynamic_argument(setter initial) : impl_(std::make_shared<runtime::DynamicParameter>()) {
  set(std::move(initial));
}

void dynamic_argument::set(setter value) {
  auto replaced = std::make_shared<const setter>(std::move(value));
  const std::lock_guard lock(graph_edit_mutex);
  impl_->setter.swap(replaced);
}

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

node_type node::get_type() const {
  const std::lock_guard lock(graph_edit_mutex);
  return type_of(*impl_->choices->active());
}

std::vector<node> node::get_predecessors() const { return neighbours(*impl_, &runtime::GraphNode::predecessors); }
std::vector<node> node::get_successors() const { return neighbours(*impl_, &runtime::GraphNode::successors); }

node node::get_node_from_event(const event& recorded, source_location where) {
  const runtime::Node* stand_in = private_access::impl(recorded);
  const runtime::Recorded* origin = stand_in ? stand_in->operation().as<runtime::Recorded>() : nullptr;
  const auto graph = origin ? std::static_pointer_cast<CommandGraph>(origin->graph.lock()) : nullptr;
  if (!graph)
    refuse_graph_use(Report(Code::bad_graph, "the event belongs to no node of a live graph")
                         .fix("pass an event that a recording queue has returned"),
                     where);
  const std::lock_guard lock(graph_edit_mutex);
  return private_access::make<node>(graph->nodes[origin->node]);
}

void node::update_space(const candor::detail::launch_request& space, source_location where) {
  const std::lock_guard lock(graph_edit_mutex);
  runtime::Command& command = impl_->choices->drafts[impl_->choices->active_index].command;
  check_new_space(*command, space, where);
  runtime::RecordedCommand changed = *command;
  candor::detail::launch_request& request = changed.launch.request;
  request.global = space.global;
  request.local = space.local;
  if (!request.closure) request.user_dimensions = space.user_dimensions;
  command = std::make_shared<const runtime::RecordedCommand>(std::move(changed));
}

dynamic_command_group::dynamic_command_group(const modifiable_graph& graph,
                                             const std::vector<std::function<void(handler&)>>& choices,
                                             source_location where)
    : impl_(std::make_shared<CommandChoices>(CommandChoices{impl(graph).id, {}})) {
  for (const auto& function : choices) impl_->drafts.push_back(impl(graph).drafts.draft(function, where));
  const auto all_are = [&](node_type type) {
    return std::ranges::all_of(impl_->drafts,
                               [&](const runtime::Draft& each) { return type_of(*each.command) == type; });
  };
  if (choices.empty() || (!all_are(node_type::kernel) && !all_are(node_type::host_task)))
    refuse_graph_use(Report(Code::bad_graph, "a dynamic_command_group consists of kernels only, or of host tasks only")
                         .fix("give it at least one command group, and add other commands as nodes of their own"),
                     where);
  for (const runtime::Draft& draft : impl_->drafts) impl(graph).check_buffers(*draft.command, where);
}

size_t dynamic_command_group::get_active_index() const {
  const std::lock_guard lock(graph_edit_mutex);
  return impl_->active_index;
}

void dynamic_command_group::set_active_index(size_t index, source_location where) {
  const size_t count = impl_->drafts.size();
  if (index >= count)
    refuse_graph_use(Report(Code::bad_graph, "there is no command group {} among {}", index, count)
                         .limit(index, count - 1)
                         .fix("count the command groups from 0"),
                     where);
  const std::lock_guard lock(graph_edit_mutex);
  impl_->active_index = index;
}

void executable_graph::update(const node& changed, source_location where) {
  called_at(where, [&] { impl_->update({&changed, 1}, where); });
}

void executable_graph::update(const std::vector<node>& changed, source_location where) {
  called_at(where, [&] { impl_->update(changed, where); });
}

void executable_graph::update(const modifiable_graph& source, source_location where) {
  called_at(where, [&] { impl_->update(impl(source), where); });
}

command_graph<>::command_graph(const context& owner, const device& target, const property_list& properties,
                               source_location where)
    : impl_(called_at(where, [&] { return std::make_shared<CommandGraph>(owner, target, properties, where); })) {}

command_graph<>::command_graph(const device& target, const property_list& properties, source_location where)
    : command_graph(target.get_platform().khr_get_default_context(), target, properties, where) {}

command_graph<>::command_graph(const queue& model, const property_list& properties, source_location where)
    : command_graph(model.get_context(), model.get_device(), properties, where) {}

executable_graph modifiable_graph::finalize(const property_list& properties, source_location where) const {
  return called_at(where, [&] {
    return private_access::make<executable_graph>(
        std::make_shared<runtime::ExecutableGraph>(*impl_, properties, where));
  });
}

void modifiable_graph::begin_recording(const queue& source, const property_list&, source_location where) {
  called_at(where, [&] { impl_->begin_recording(impl(source), where); });
}

void modifiable_graph::begin_recording(const std::vector<queue>& sources, const property_list& properties,
                                       source_location where) {
  for (const queue& source : sources) begin_recording(source, properties, where);
}

void modifiable_graph::end_recording() { impl_->end_recording(); }

void modifiable_graph::end_recording(const queue& source, source_location where) {
  impl_->end_recording(impl(source), where);
}

void modifiable_graph::end_recording(const std::vector<queue>& sources, source_location where) {
  for (const queue& source : sources) end_recording(source, where);
}

node modifiable_graph::add(const property_list& properties, source_location where) {
  return add_function([](handler&) {}, properties, where);
}

node modifiable_graph::add(const dynamic_command_group& choices, const property_list& properties,
                           source_location where) {
  return called_at(
      where, [&] { return private_access::make<node>(impl_->add(private_access::impl(choices), properties, where)); });
}

node modifiable_graph::add_function(const std::function<void(handler&)>& command_group, const property_list& properties,
                                    source_location where) {
  runtime::Draft draft = impl_->drafts.draft(command_group, where);
  return called_at(where, [&] {
    auto choices = std::make_shared<CommandChoices>(CommandChoices{impl_->id, {std::move(draft)}});
    return private_access::make<node>(impl_->add(std::move(choices), properties, where));
  });
}

void modifiable_graph::make_edge(const node& earlier, const node& later, source_location where) {
  called_at(where, [&] { impl_->make_edge(impl(earlier), impl(later), where); });
}

void modifiable_graph::print_graph(const std::string& path, bool verbose, source_location where) const {
  called_at(where, [&] { runtime::write_dot_file(*impl_, path, verbose); });
}

std::vector<node> modifiable_graph::get_nodes() const {
  std::vector<node> all;
  const std::lock_guard lock(graph_edit_mutex);
  all.reserve(impl_->nodes.size());
  for (const auto& each : impl_->nodes) all.push_back(private_access::make<node>(each));
  return all;
}

std::vector<node> modifiable_graph::get_root_nodes() const {
  std::vector<node> roots = get_nodes();
  std::erase_if(roots, [](const node& each) { return !each.get_predecessors().empty(); });
  return roots;
}

bool modifiable_graph::empty() const {
  const std::lock_guard lock(graph_edit_mutex);
  return impl_->nodes.empty();
}

size_t modifiable_graph::get_id() const noexcept { return impl_->id; }

void execute_graph(candor::detail::command_target target, const executable_graph& graph) {
  target.add([&](handler& group) { group.ext_oneapi_graph(graph, target.where); });
}

} // namespace sycl::ext::oneapi::experimental

namespace sycl {

void handler::ext_oneapi_graph(const executable_graph& graph, location where) {
  called_at(where, [&] {
    impl(graph).drafts.check_queue(impl_->queue(), where);
    impl_->begin_action("graph", where);
    impl_->graph_use().subgraph = private_access::impl(graph);
    impl_->submit_with(private_access::impl(graph));
  });
}

void handler::set_dynamic(int index, const candor::detail::dynamic_argument& parameter, location where) {
  called_at(where, [&] { runtime::DynamicParameter::set_in(*this, index, private_access::impl(parameter), where); });
}

event queue::ext_oneapi_graph(const executable_graph& graph, after dependencies, source_location where) const {
  handler group(*this, dependencies, where);
  group.ext_oneapi_graph(graph, where);
  return group.finish();
}

ext::oneapi::experimental::queue_state queue::ext_oneapi_get_state() const {
  using ext::oneapi::experimental::queue_state;
  return impl_->is_recording() ? queue_state::recording : queue_state::executing;
}

modifiable_graph queue::ext_oneapi_get_graph(source_location where) const {
  if (const std::shared_ptr<CommandGraph> graph = recording_graph_of(*this))
    return private_access::make<modifiable_graph>(graph);
  refuse_graph_use(
      impl_->device.about(
          Report(Code::bad_graph, "the queue is not recording into a graph").fix("ask ext_oneapi_get_state first")),
      where);
}

std::optional<event> queue::ext_oneapi_get_last_event(source_location where) const {
  impl_->check_in_order("ext_oneapi_get_last_event", where);
  if (const std::shared_ptr<CommandGraph> graph = recording_graph_of(*this)) return graph->last_event_of(*impl_);
  const runtime::NodeRef last = impl_->last_command();
  return last ? std::optional(private_access::make<event>(last.get())) : std::nullopt;
}

} // namespace sycl
