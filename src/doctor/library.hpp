// Inspects shared libraries in the calling process.
#pragma once

#include "doctor/reports.hpp"

namespace candor::doctor {

/// Loads a library, and never unloads it. With `as_icd`, it also counts the library's OpenCL platforms.
LibraryReport load_library(const std::string& name, bool as_icd);

/// Returns the resolved paths of all libraries in this process.
std::vector<std::string> loaded_libraries();

/// Whether AddressSanitizer is in this process.
bool has_address_sanitizer();

} // namespace candor::doctor
