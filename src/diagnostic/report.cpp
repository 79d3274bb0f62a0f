#include "diagnostic/report.hpp"

#include "diagnostic/rank.hpp"

namespace candor {

Report::Report(const CodeInfo& code, std::string message) {
  diagnostic_.code = code.name;
  diagnostic_.errc = code.errc;
  diagnostic_.message = std::move(message);
  if (const Rank* rank = Rank::of_this_process()) fact("host", rank->host).fact("rank", rank->global);
}

Report& Report::errc(sycl::errc errc) {
  diagnostic_.errc = errc;
  return *this;
}

Report& Report::backend(std::string_view name) {
  if (diagnostic_.backend.empty()) diagnostic_.backend = name;
  return *this;
}

Report& Report::device(std::string_view label) {
  if (diagnostic_.device.empty()) diagnostic_.device = label;
  return *this;
}

Report& Report::kernel(std::string_view name) {
  if (diagnostic_.kernel.empty()) diagnostic_.kernel = name;
  return *this;
}

Report& Report::at(source_location where) {
  if (diagnostic_.file.empty() && where.file) {
    diagnostic_.file = where.file;
    diagnostic_.line = where.line;
    if (where.graph_node != 0)
      fact("node", where.graph_node - 1).note("graph", "that line added node {} of a graph", where.graph_node - 1);
  }
  return *this;
}

Report& Report::native(Diagnostic::Native error) {
  diagnostic_.native = std::move(error);
  return *this;
}

Report& Report::cause(Diagnostic underlying) {
  diagnostic_.causes.push_back(std::move(underlying));
  return *this;
}

std::string describe(source_location where) {
  const std::string line = where.file ? format("{}:{}", where.file, where.line) : "an unknown line";
  return where.graph_node == 0 ? line : format("{} (node {} of a graph)", line, where.graph_node - 1);
}

} // namespace candor
