// Looks at shared libraries, in the calling process.
#pragma once

#include "doctor/reports.hpp"

namespace candor::doctor {

/// Loads a library for good. With `as_icd`, it also asks it for its OpenCL platforms.
LibraryReport load_library(const std::string& name, bool as_icd);

/// For `BackendReport::libraries`.
std::vector<std::string> loaded_libraries();

/// Whether AddressSanitizer is in this process.
bool has_address_sanitizer();

} // namespace candor::doctor
