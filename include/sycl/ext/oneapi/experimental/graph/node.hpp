// The nodes of a command graph, and the properties of nodes and graphs.
#pragma once

#include <sycl/event.hpp>
#include <sycl/handler.hpp>
#include <sycl/property.hpp>

#include <vector>

namespace sycl::ext::oneapi::experimental {

enum class node_type {
  empty,
  subgraph,
  kernel,
  memcpy,
  memset,
  memfill,
  prefetch,
  memadvise,
  ext_oneapi_barrier,
  host_task,
  native_command,
  async_malloc,
  async_free
};

class node {
public:
  node() = delete;

  node_type get_type() const;
  std::vector<node> get_predecessors() const;
  std::vector<node> get_successors() const;

  /// Returns the node that a recording queue has made in place of the event's command.
  static node get_node_from_event(const event& recorded, CANDOR_CALLER);

  // An executable graph takes over these changes when it is updated with this node.
  template <int Dimensions> void update_nd_range(nd_range<Dimensions> space, CANDOR_CALLER) {
    update_space(candor::detail::request_for_object(space), where);
  }
  template <int Dimensions> void update_range(range<Dimensions> space, CANDOR_CALLER) {
    update_space(candor::detail::request_for_object(space), where);
  }

private:
  CANDOR_REFERENCE_SEMANTICS(node)
  node(candor::detail::internal, std::shared_ptr<candor::runtime::GraphNode> impl) noexcept : impl_(std::move(impl)) {}

  void update_space(const candor::detail::launch_request& space, candor::source_location where);

  std::shared_ptr<candor::runtime::GraphNode> impl_;
};

namespace property::graph {
struct no_cycle_check : candor::detail::flag_property<candor::detail::property_owner::graph, 40> {};
struct assume_buffer_outlives_graph : candor::detail::flag_property<candor::detail::property_owner::graph, 41> {};
struct updatable : candor::detail::flag_property<candor::detail::property_owner::graph, 42> {};
struct enable_profiling : candor::detail::flag_property<candor::detail::property_owner::graph, 43> {};
} // namespace property::graph

namespace property::node {

struct depends_on_all_leaves : candor::detail::flag_property<candor::detail::property_owner::graph_node, 44> {};

class depends_on : public candor::detail::flag_property<candor::detail::property_owner::graph_node, 45> {
  using nodes = std::vector<experimental::node>;

public:
  template <class... Nodes, candor::detail::when<(std::is_convertible_v<Nodes, experimental::node> && ...)> = 0>
  depends_on(const Nodes&... all) : nodes_(new std::vector<std::common_type_t<experimental::node, Nodes...>>{all...}) {}
  depends_on(candor::detail::internal, const candor::detail::property_values& values) : nodes_(values.object) {}

  const nodes& get_dependencies() const { return *static_cast<const nodes*>(nodes_.get()); }
  void put_into(candor::detail::property_values& values) const { values.object = nodes_; }

private:
  std::shared_ptr<void> nodes_;
};

} // namespace property::node
} // namespace sycl::ext::oneapi::experimental

template <>
inline constexpr bool
    candor::detail::owns_properties<candor::detail::property_owner::graph_node, sycl::ext::oneapi::experimental::node> =
        true;

template <>
struct std::hash<sycl::ext::oneapi::experimental::node>
    : candor::detail::hash_by_identity<sycl::ext::oneapi::experimental::node> {};
