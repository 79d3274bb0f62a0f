#pragma once

#include <string>

/// Ends the running test case and reports it as skipped, for `reason`. An assertion that has failed before still fails
/// the case. This throws, so call it on the case's own thread, and outside of a `SUBCASE`.
[[noreturn]] void skip(const std::string& reason);

/// Skips the running test case unless `can_run`.
inline void skip_unless(bool can_run, const std::string& reason) {
  if (!can_run) skip(reason);
}
