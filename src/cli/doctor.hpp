#pragma once

#include <string>

namespace candor::cli {

struct DoctorOptions {
  bool json = false;
  std::string program;
  std::string save;
  std::string load;
  std::string sysroot;
};

/// Prints the whole report. Returns 0 if all is well, and 1 if there is a problem. Throws if the examination fails.
int run_doctor(const DoctorOptions& options);

} // namespace candor::cli
