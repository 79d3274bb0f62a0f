#pragma once

#include <string>
#include <vector>

namespace candor::lower {

/// Links one relocatable object into a shared one, with LLD inside this process. Every symbol must be defined in
/// the object or in one of `libraries`, which are paths.
std::string link_shared_object(std::string_view object, const std::vector<std::string>& libraries);

} // namespace candor::lower
