// What `candor precompile` has added to the program or to one of its libraries.
#pragma once

#include "diagnostic/report.hpp"
#include "format/precompiled.hpp"

namespace candor::runtime {

struct Precompiled {
  std::optional<precompiled::Entry> entry;
  std::string why_not; ///< without an entry; empty if the file was never precompiled
};

/// The best code for a request in the file of the first image.
Precompiled find_precompiled(const LowerRequest& request, std::span<const image::View> images);

} // namespace candor::runtime
