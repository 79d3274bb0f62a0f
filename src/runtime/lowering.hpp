// The way to candor-lower, which is started at the first need and kept for the life of the process.
#pragma once

#include "compiler/format/image.hpp"
#include "compiler/format/protocol.hpp"

namespace candor::runtime {

struct LoweredCode {
  Lowered lowered;
  std::string binary;
  std::string path; ///< of a file that starts with `binary`, if there is one
};

/// Throws what candor-lower reports, or `errc::build` with its log if it dies.
LoweredCode lower(const LowerRequest& request, std::span<const image::View> images);

/// Changes whenever candor-lower or its LLVM does. Finding it out starts nothing.
const std::string& lowering_identity();

} // namespace candor::runtime
