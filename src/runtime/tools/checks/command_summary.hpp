#pragma once

#include "runtime/kernels/kernel.hpp"

#include <mutex>

namespace candor::runtime {

/// Guards what checked mode knows of the commands in flight and of the allocations.
inline std::mutex checks_mutex;

/// What an allocation remembers of a command that uses it.
struct CommandSummary {
  /// Returns a phrase such as "the kernel fill" or "a memcpy".
  std::string title() const { return kernel ? "the kernel " + kernel->facts.name : format("a {}", name); }

  const Kernel* kernel = nullptr;
  const char* name = "command";
  source_location where;

  /// The program knows that this command, or one after it, has finished. `checks_mutex` guards this.
  bool is_known_finished = false;
};

} // namespace candor::runtime
