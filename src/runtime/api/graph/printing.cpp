#include "runtime/api/graph/printing.hpp"

#include "diagnostic/json.hpp"

#include <fstream>

namespace candor::runtime {
namespace {

std::string label_of(const RecordedCommand& command, size_t index, bool verbose) {
  std::string label = format("node {}: {}", index, command.name ? command.name : "empty");
  if (command.kernel) label += " " + command.kernel->facts.name;
  label += "\n" + candor::describe(command.where);
  if (!verbose) return label;
  const detail::triple& range = command.launch.request.global;
  if (command.launch.is_captured) label += format("\n{} x {} x {} work-items", range[0], range[1], range[2]);
  for (const PointerUse& use : command.use.pointers)
    label += format("\n{}: {} bytes at {:#x}", name_of(use.role), use.bytes, use.address);
  return label;
}

} // namespace

void write_dot_file(const CommandGraph& graph, const std::string& path, bool verbose) {
  if (!lower_case(path).ends_with(".dot"))
    raise(Report(Code::bad_graph, "a graph can be written only in the format DOT, and not as {}", path)
              .fix("give the file the ending .dot"));
  std::string text = "digraph commands {\n";
  {
    const std::lock_guard lock(graph_edit_mutex);
    for (const std::shared_ptr<GraphNode>& node : graph.nodes) {
      // DOT's strings have JSON's escapes for quotes, backslashes and new lines.
      text += format("  {} [label={}];\n", node->index,
                     json_string(label_of(*node->choices->active(), node->index, verbose)));
      for (const size_t earlier : node->predecessors) text += format("  {} -> {};\n", earlier, node->index);
    }
  }
  if (!(std::ofstream(path) << text << "}\n" << std::flush))
    raise(Report(Code::bad_graph, "cannot write the graph to {}: {}", path, describe_errno(errno))
              .fix("name a file in a folder that you can write"));
}

} // namespace candor::runtime
