#include "cli/printing.hpp"

#include "diagnostic/settings.hpp"
#include "doctor/machine.hpp"

#include <algorithm>
#include <filesystem>
#include <unistd.h>

namespace candor::cli {

Printer::Printer(std::FILE* stream)
    : stream_(stream),
      coloured_(isatty(fileno(stream)) && Setting{"NO_COLOR"}.value().empty() && Setting{"TERM"}.value() != "dumb") {}

Printer& Printer::put(std::string_view text, Tone tone) {
  std::string safe = doctor::as_utf8(std::string(text));
  std::ranges::replace_if(
      safe, [](unsigned char letter) { return std::iscntrl(letter) && letter != '\n' && letter != '\t'; }, '?');
  if (coloured_ && tone != Tone::plain) safe = format("\033[{}m{}\033[0m", static_cast<int>(tone), safe);
  std::fputs(safe.c_str(), stream_);
  return *this;
}

void Printer::row(std::string_view label, std::string_view text) {
  for (const std::string_view line : split(text, '\n'))
    put(format("  {:<7}", std::exchange(label, "")), Tone::quiet).put(line).put("\n");
}

void Printer::finding(const doctor::Finding& finding) {
  const std::string subject = finding.subjects.empty() ? finding.backend : join(finding.subjects);
  put(finding.is_problem ? "problem: " : "note: ", finding.is_problem ? Tone::bad : Tone::notable);
  put(format("{}{}{}{}", subject, subject.empty() ? "" : ": ", finding.certainty == "likely" ? "likely " : "",
             finding.summary),
      Tone::strong);
  put(format(" [{}]\n", finding.cause), Tone::quiet);
  if (finding.is_problem) row("link", format("{} (cause {})", finding.link, finding.certainty));
  for (const std::string& line : finding.evidence) row("seen", line);
  if (!finding.settle.empty()) row("check", finding.settle);
  for (const std::string& fix : finding.fixes) row("fix", fix);
}

std::string probe_path() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "lib/candor/candor-probe";
}

} // namespace candor::cli
