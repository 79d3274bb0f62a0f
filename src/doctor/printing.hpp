// Prints an examination as text.
#pragma once

#include "doctor/examination.hpp"

#include <cstdio>

namespace candor::doctor {

/// Whether the stream is a terminal, and NO_COLOR is not set.
bool supports_colour(std::FILE* stream);

class Printer {
public:
  enum class Tone { plain, good = 32, bad = 31, notable = 33, quiet = 2, strong = 1 };

  explicit Printer(bool coloured) : coloured_(coloured) {}

  const std::string& text() const { return text_; }

  /// Appends text. It replaces control characters, which text from drivers and files may contain.
  Printer& put(std::string_view text, Tone tone = Tone::plain);

  void finding(const Finding& finding);

private:
  void row(std::string_view label, std::string_view text);

  std::string text_;
  bool coloured_;
};

/// Returns the whole report. `viewpoint` names the program whose view was examined, if there is one.
std::string report_text(const Examination& all, const std::string& viewpoint, bool coloured);

} // namespace candor::doctor
