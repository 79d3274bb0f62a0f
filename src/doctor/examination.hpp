// Examines a machine, and accounts for every GPU and every backend.
#pragma once

#include "doctor/finding.hpp"
#include "doctor/hardware.hpp"

namespace candor::doctor {

struct Examination {
  bool is_healthy() const;

  /// Summarises a backend in a few words, such as "2 devices" or "no AMD GPU".
  std::string state_of(const BackendReport& backend) const;

  std::string system;
  std::vector<Gpu> hardware;
  std::vector<BackendReport> backends;
  std::map<std::string, bool> kernel_runs; ///< for each device, whether the test kernel gave the right result
  std::vector<Finding> findings;
};

enum class Depth {
  quick,   ///< Like `listing`, but it does not load the slow GPU libraries if there is no GPU.
  listing, ///< Lists the devices, and finds out why others are missing.
  full     ///< Also runs a kernel on each device, and checks other drivers and DPC++.
};

/// Runs all checks of that depth. `changes` apply to the environment of every probe of a backend.
Examination examine(Machine& machine, Depth depth, const EnvironmentChanges& changes = {});

/// Returns a command that shows more about a backend.
std::string tools_for(std::string_view backend);

/// Converts a finding to a Diagnostic, which serves as the cause of a failed device selection.
Diagnostic as_diagnostic(const Finding& finding);

std::string encode(const Examination& all);

} // namespace candor::doctor
