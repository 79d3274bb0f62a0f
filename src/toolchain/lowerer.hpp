// The way to candor-lower.
#pragma once

#include "format/image.hpp"
#include "format/protocol.hpp"

#include <memory>

namespace candor {

/// Starts the program at the first need, and keeps it where the user's program cannot see it. For one thread at a time.
class Lowerer {
public:
  struct Answer {
    LowerReply reply; ///< if candor-lower is missing, dies or hangs, that is its failure, with the log
    std::string binary;
    bool is_verdict = true; ///< false in those cases
  };

  /// `folder` holds candor-lower.
  explicit Lowerer(const std::string& folder);
  ~Lowerer();

  /// `kernel` is its name.
  Answer lower(const LowerRequest& request, std::span<const image::View> images, std::string_view kernel);

private:
  class Child;

  std::string folder_;
  std::unique_ptr<Child> child_;
};

/// Changes whenever candor-lower or its LLVM does. Finding it out starts nothing.
std::string lowering_identity(const std::string& folder);

} // namespace candor
