#pragma once

#include "diagnostic/text.hpp"

#include <optional>

namespace candor::doctor {

/// These are the links of the chain from a GPU on the bus to a running kernel, in order. A finding names the broken
/// one.
namespace link {
inline constexpr const char* hardware = "hardware";
inline constexpr const char* kernel_driver = "kernel driver";
inline constexpr const char* device_node = "device node";
inline constexpr const char* permission = "permission";
inline constexpr const char* library = "vendor library";
inline constexpr const char* dependency = "dependency";
inline constexpr const char* driver_start = "driver start";
inline constexpr const char* mask = "mask or selector";
inline constexpr const char* adapter = "adapter";
inline constexpr const char* compiler = "compiler";
inline constexpr const char* kernel = "running a kernel";
} // namespace link

/// A cause and its evidence. By default the cause is established, and is a problem.
struct Finding {
  template <class... Args>
  Finding(const char* cause, const char* link, fmt::format_string<Args...> summary, Args&&... arguments)
      : cause(cause), link(link), summary(candor::format(summary, std::forward<Args>(arguments)...)) {}

  template <class... Args> Finding& seen(fmt::format_string<Args...> text, Args&&... arguments) {
    evidence.push_back(candor::format(text, std::forward<Args>(arguments)...));
    return *this;
  }

  template <class... Args> Finding& fix(fmt::format_string<Args...> text, Args&&... arguments) {
    fixes.push_back(candor::format(text, std::forward<Args>(arguments)...));
    return *this;
  }

  /// Marks the cause as likely. `command` would confirm it.
  Finding& likely(std::string command) { return doubt("likely", std::move(command)); }
  Finding& likely_unless(bool proven, std::string command) { return proven ? *this : likely(std::move(command)); }

  /// Marks the cause as unknown. `command` may show more.
  Finding& unknown(std::string command) { return doubt("unknown", std::move(command)); }

  /// Turns the problem into a note if it is intended, or costs the user no device.
  Finding& harmless_if(bool harmless) {
    is_problem &= !harmless;
    return *this;
  }

  std::string cause; ///< a name that stays the same between releases
  std::string link;
  std::string summary;
  std::string certainty = "established";
  bool is_problem = true;
  std::string backend;
  std::vector<std::string> subjects;
  std::vector<std::string> evidence;
  std::string settle;
  std::vector<std::string> fixes;

private:
  Finding& doubt(const char* level, std::string command) {
    certainty = level;
    settle = std::move(command);
    return *this;
  }
};

using Verdict = std::optional<Finding>;

} // namespace candor::doctor
