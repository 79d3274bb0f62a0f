// The doctor's whole work: every GPU accounted for, and every backend.
#pragma once

#include "doctor/finding.hpp"
#include "doctor/hardware.hpp"

namespace candor::doctor {

struct Examination {
  bool is_healthy() const;

  /// One calm line.
  std::string state_of(const BackendReport& backend) const;

  std::string system;
  std::vector<Gpu> hardware;
  std::vector<BackendReport> backends;
  std::map<std::string, bool> kernel_runs; ///< by device: whether it gave the right result
  std::vector<Finding> findings;
};

enum class Depth {
  glance,  ///< as `listing`, but without a GPU it leaves out the slow libraries that need one
  listing, ///< why devices are missing
  full     ///< also runs a kernel on each device, and looks at other drivers and at DPC++
};

/// `changes` apply to every probe of a backend.
Examination examine(Machine& machine, Depth depth, const Changes& changes = {});

/// The tools that show more of a backend.
std::string tools_for(std::string_view backend);

/// As the cause of a failed selection.
Diagnostic as_diagnostic(const Finding& finding);

std::string encode(const Examination& all);

} // namespace candor::doctor
