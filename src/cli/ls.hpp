#pragma once

namespace candor::cli {

struct ListOptions {
  bool verbose = false;
  bool ignore_selector = false;
};

/// Prints a line for each device in the format of DPC++'s sycl-ls, and on stderr why others are missing.
void list_devices(const ListOptions& options);

} // namespace candor::cli
