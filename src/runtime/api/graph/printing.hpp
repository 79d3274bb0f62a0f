#pragma once

#include "runtime/api/graph/command_graph.hpp"

namespace candor::runtime {

/// Writes a graph in Graphviz's language. With `verbose`, each node also has its sizes.
void write_dot_file(const CommandGraph& graph, const std::string& path, bool verbose);

} // namespace candor::runtime
