// Finds the code that `candor precompile` has added to the program or to one of its libraries.
#pragma once

#include "diagnostic/report.hpp"
#include "format/precompiled.hpp"

namespace candor::runtime {

struct Precompiled {
  std::optional<precompiled::Entry> entry;
  std::string why_not; ///< This says why there is no entry. It is empty if the file was never precompiled.
};

/// Returns the best code for a request, from the file that holds the first image.
Precompiled find_precompiled(const LowerRequest& request, std::span<const image::View> images);

} // namespace candor::runtime
