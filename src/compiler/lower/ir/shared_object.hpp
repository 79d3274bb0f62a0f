#pragma once

#include <string>
#include <vector>

namespace candor::lower {

/// Links one relocatable object into a shared one, with LLD inside this process. Every symbol must be defined in
/// the object or in one of `libraries`, which are paths.
std::string link_shared_object(std::string_view object, const std::vector<std::string>& libraries);

/// Does what `ld.lld` does with these arguments, and returns its exit status.
int run_linker(ArrayRef<const char*> arguments);

} // namespace candor::lower
