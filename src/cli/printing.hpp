// What `sycl-ls` and `candor doctor` print in the same way.
#pragma once

#include "doctor/examination.hpp"

#include <cstdio>

namespace candor::cli {

/// Writes to a stream, in colour if that is a terminal and NO_COLOR does not forbid it.
class Printer {
public:
  enum class Tone { plain, good = 32, bad = 31, notable = 33, quiet = 2, strong = 1 };

  explicit Printer(std::FILE* stream);

  /// Text from drivers and files may hold control characters, which are not passed on.
  Printer& put(std::string_view text, Tone tone = Tone::plain);

  void finding(const doctor::Finding& finding);

private:
  void row(std::string_view label, std::string_view text);

  std::FILE* stream_;
  bool coloured_;
};

/// The path of candor-probe in this installation.
std::string probe_path();

} // namespace candor::cli
