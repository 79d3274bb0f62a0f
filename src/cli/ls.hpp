#pragma once

#include <string>

namespace candor::cli {

struct ListOptions {
  bool verbose = false;
  bool ignore_selector = false;
  bool json = false;
  std::string sysroot;
};

/// Prints a line for each device in the format of DPC++'s sycl-ls, and on stderr why others are missing.
/// Returns the exit status.
int list_devices(const ListOptions& options);

} // namespace candor::cli
