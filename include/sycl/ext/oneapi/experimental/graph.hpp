// sycl_ext_oneapi_graph: commands that are described once, and then submitted together any number of times.
#pragma once

#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>
#include <sycl/ext/oneapi/experimental/graph/dynamic.hpp>
#include <sycl/ext/oneapi/experimental/graph/node.hpp>

namespace sycl::ext::oneapi::experimental {

template <> class command_graph<graph_state::executable> {
public:
  command_graph() = delete;

  // These need `property::graph::updatable`. They do not change what has already been submitted.
  void update(const node& changed, CANDOR_CALLER);
  void update(const std::vector<node>& changed, CANDOR_CALLER);
  void update(const command_graph<graph_state::modifiable>& source, CANDOR_CALLER);

  /// Returns 0, since no node allocates memory.
  std::size_t get_required_mem_size() const noexcept { return 0; }

private:
  CANDOR_REFERENCE_SEMANTICS(command_graph)
  command_graph(candor::detail::internal, std::shared_ptr<candor::runtime::ExecutableGraph> impl) noexcept
      : impl_(std::move(impl)) {}

  std::shared_ptr<candor::runtime::ExecutableGraph> impl_;
};

template <> class command_graph<graph_state::modifiable> {
public:
  command_graph(const context& owner, const device& target, const property_list& properties = {}, CANDOR_CALLER);
  explicit command_graph(const device& target, const property_list& properties = {}, CANDOR_CALLER);
  command_graph(const queue& model, const property_list& properties = {}, CANDOR_CALLER);

  command_graph<graph_state::executable> finalize(const property_list& properties = {}, CANDOR_CALLER) const;

  /// Until the recording ends, the queues add their commands to this graph and do not run them.
  void begin_recording(const queue& source, const property_list& properties = {}, CANDOR_CALLER);
  void begin_recording(const std::vector<queue>& sources, const property_list& properties = {}, CANDOR_CALLER);
  void end_recording();
  void end_recording(const queue& source, CANDOR_CALLER);
  void end_recording(const std::vector<queue>& sources, CANDOR_CALLER);

  node add(const property_list& properties = {}, CANDOR_CALLER);
  node add(const dynamic_command_group& choices, const property_list& properties = {}, CANDOR_CALLER);
  template <class CommandGroup, candor::detail::when<std::is_invocable_v<CommandGroup&, handler&>> = 0>
  node add(CommandGroup command_group, const property_list& properties = {}, CANDOR_CALLER) {
    return add_function(std::ref(command_group), properties, where);
  }

  /// Makes `later` wait for `earlier`.
  void make_edge(const node& earlier, const node& later, CANDOR_CALLER);

  /// Writes the graph in Graphviz's language. `path` must end with `.dot`.
  void print_graph(const std::string& path, bool verbose = false, CANDOR_CALLER) const;

  /// Returns the nodes in the order in which they were added. A failure names a node by its position here.
  std::vector<node> get_nodes() const;
  std::vector<node> get_root_nodes() const;
  bool empty() const;
  std::size_t get_id() const noexcept;

private:
  CANDOR_REFERENCE_SEMANTICS(command_graph)
  command_graph(candor::detail::internal, std::shared_ptr<candor::runtime::CommandGraph> impl) noexcept
      : impl_(std::move(impl)) {}

  node add_function(const std::function<void(handler&)>& command_group, const property_list& properties,
                    candor::source_location where);

  std::shared_ptr<candor::runtime::CommandGraph> impl_;
};

command_graph(const context&, const device&, const property_list& = {}) -> command_graph<graph_state::modifiable>;
command_graph(const device&, const property_list& = {}) -> command_graph<graph_state::modifiable>;
command_graph(const queue&, const property_list& = {}) -> command_graph<graph_state::modifiable>;

void execute_graph(candor::detail::command_target target, const command_graph<graph_state::executable>& graph);

} // namespace sycl::ext::oneapi::experimental

template <sycl::ext::oneapi::experimental::graph_state State>
inline constexpr bool candor::detail::owns_properties<candor::detail::property_owner::graph,
                                                      sycl::ext::oneapi::experimental::command_graph<State>> = true;

template <sycl::ext::oneapi::experimental::graph_state State>
struct std::hash<sycl::ext::oneapi::experimental::command_graph<State>>
    : candor::detail::hash_by_identity<sycl::ext::oneapi::experimental::command_graph<State>> {};
