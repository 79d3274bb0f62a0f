// The names of sycl_ext_oneapi_graph that `sycl::queue` and `sycl::handler` mention.
#pragma once

#include <sycl/detail/runtime.hpp>

namespace sycl::ext::oneapi::experimental {

enum class graph_state { modifiable, executable };
enum class queue_state { executing, recording };

template <graph_state State = graph_state::modifiable> class command_graph;
template <class T> class dynamic_parameter;

} // namespace sycl::ext::oneapi::experimental

namespace candor::detail {

using modifiable_graph = sycl::ext::oneapi::experimental::command_graph<>;
using executable_graph =
    sycl::ext::oneapi::experimental::command_graph<sycl::ext::oneapi::experimental::graph_state::executable>;

class dynamic_argument;

} // namespace candor::detail
