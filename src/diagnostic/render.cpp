// Renders a Diagnostic as text: a headline, followed by labelled rows.
#include "diagnostic/text.hpp"

#include <candor/diagnostic.hpp>

#include <algorithm>

namespace candor {
namespace {

std::string headline(const Diagnostic& d) {
  const std::string code = d.code.empty() ? "" : format(" [{}]", d.code);
  if (!d.native.name.empty())
    return format("{} backend failed with error: {} ({}){}", d.backend, d.native.number, d.native.name, code);
  return d.backend.empty() ? d.message + code : format("{} backend: {}{}", d.backend, d.message, code);
}

std::string text_of(const Diagnostic& d, bool is_cause);

std::vector<Diagnostic::Entry> rows_of(const Diagnostic& d, bool is_cause) {
  std::vector<Diagnostic::Entry> rows;
  if (!d.native.name.empty() && !d.message.empty()) rows.push_back({"what", d.message});
  const std::string place = d.file.empty() ? "" : format("{}:{}", d.file, d.line);
  if (!d.kernel.empty())
    rows.push_back({"kernel", place.empty() ? d.kernel : format("{}, submitted at {}", d.kernel, place)});
  else if (!place.empty())
    rows.push_back({"at", place});
  if (!d.device.empty()) rows.push_back({"device", d.device});
  if (const std::string rank = d.fact("rank"); !rank.empty() && !is_cause)
    rows.push_back({"rank", format("{} on {}", rank, d.fact("host"))});
  if (!d.native.call.empty()) rows.push_back({"call", d.native.call});
  rows.insert(rows.end(), d.notes.begin(), d.notes.end());
  for (const Diagnostic& cause : d.causes) rows.push_back({"cause", text_of(cause, true)});
  for (const std::string& fix : d.fixes) rows.push_back({"fix", fix});
  return rows;
}

std::string text_of(const Diagnostic& d, bool is_cause) {
  const std::vector<Diagnostic::Entry> rows = rows_of(d, is_cause);
  size_t width = 6;
  for (const Diagnostic::Entry& row : rows) width = std::max(width, row.name.size());

  std::string text = headline(d);
  for (const Diagnostic::Entry& row : rows) {
    std::string_view label = row.name;
    for (const std::string_view line : split(row.value, '\n')) {
      text += format("\n  {:{}}  {}", label, width, line);
      label = ""; // Only the first line of a row is labelled.
    }
  }
  return text;
}

} // namespace

std::string Diagnostic::fact(const std::string& name) const {
  const auto found = std::ranges::find(facts, name, &Entry::name);
  return found == facts.end() ? "" : found->value;
}

std::string Diagnostic::text() const { return text_of(*this, false); }

} // namespace candor
