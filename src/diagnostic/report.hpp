#pragma once

#include "diagnostic/code.hpp"
#include "diagnostic/text.hpp"

#include <candor/diagnostic.hpp>
#include <candor/source_location.hpp>

namespace candor {

/// Builds a Diagnostic. `backend`, `device`, `kernel` and `at` keep a value that is already set, so each layer can add
/// what it knows to a failure from a lower layer without overwriting anything.
class Report {
public:
  template <class... Args>
  Report(Code code, fmt::format_string<Args...> message, Args&&... arguments)
      : Report(info_of(code), format(message, std::forward<Args>(arguments)...)) {}
  explicit Report(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}

  Report& errc(sycl::errc errc);
  Report& backend(std::string_view name);
  Report& device(std::string_view label);
  Report& kernel(std::string_view name);
  Report& at(source_location where);
  Report& native(Diagnostic::Native error);
  Report& cause(Diagnostic underlying);

  template <class T> Report& fact(std::string name, const T& value) {
    diagnostic_.facts.push_back({std::move(name), format("{}", value)});
    return *this;
  }

  /// Adds the facts `given` and `allowed`, which every report of an exceeded limit has.
  template <class T, class U> Report& limit(const T& given, const U& allowed) {
    return fact("given", given).fact("allowed", allowed);
  }

  template <class... Args> Report& note(std::string label, fmt::format_string<Args...> text, Args&&... arguments) {
    diagnostic_.notes.push_back({std::move(label), format(text, std::forward<Args>(arguments)...)});
    return *this;
  }

  template <class... Args> Report& fix(fmt::format_string<Args...> text, Args&&... arguments) {
    diagnostic_.fixes.push_back(format(text, std::forward<Args>(arguments)...));
    return *this;
  }

  const Diagnostic& diagnostic() const { return diagnostic_; }

private:
  Report(const CodeInfo& code, std::string message);

  Diagnostic diagnostic_;
};

/// Returns a location as text, such as "main.cpp:12", or "an unknown line".
std::string describe(source_location where);

} // namespace candor
