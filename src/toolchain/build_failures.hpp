// Explains a kernel on which LLVM or a driver's compiler has crashed, or that it has refused.
#pragma once

#include "diagnostic/report.hpp"

namespace candor {

/// Adds what candor-lower has printed to a report, without a stack dump, and names the construct if the log does.
void add_llvm_log(Report& report, std::string_view log);

/// Returns the first line of the user's own code that LLVM's log names, as "main.cpp:12", or an empty string.
std::string users_line_in(std::string_view log);

/// Writes `contents` to a file in the cache folder, and adds its path and the fixes to a report. `tool` takes the file.
void save_reproducer(Report& report, std::string_view contents, std::string_view extension, std::string_view tool);

} // namespace candor
