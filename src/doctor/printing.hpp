// An examination as text.
#pragma once

#include "doctor/examination.hpp"

#include <cstdio>

namespace candor::doctor {

/// Whether it is a terminal, and NO_COLOR does not forbid colour.
bool takes_colour(std::FILE* stream);

class Printer {
public:
  enum class Tone { plain, good = 32, bad = 31, notable = 33, quiet = 2, strong = 1 };

  explicit Printer(bool coloured) : coloured_(coloured) {}

  const std::string& text() const { return text_; }

  /// Text from drivers and files may hold control characters, which are not passed on.
  Printer& put(std::string_view text, Tone tone = Tone::plain);

  void finding(const Finding& finding);

private:
  void row(std::string_view label, std::string_view text);

  std::string text_;
  bool coloured_;
};

/// `viewpoint` is the program as which the machine was seen, if any.
std::string report_text(const Examination& all, const std::string& viewpoint, bool coloured);

} // namespace candor::doctor
