// The host parse builds a kernel's closure, and the code of the device parse reads its bytes.
#pragma once

namespace clang {
class FunctionDecl;
} // namespace clang

namespace candor {

/// Reports an error in the host parse if the device's kernel would not find a capture where the host has put it.
void compare_closures(const clang::FunctionDecl& host_entry, const clang::FunctionDecl& device_entry);

} // namespace candor
