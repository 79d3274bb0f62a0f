// Watches the integer arguments of one binary, and holds the binaries that have some of their values built in.
#pragma once

#include "format/protocol.hpp"

#include <array>
#include <atomic>
#include <mutex>

namespace candor::runtime {

class Binary;

class ScalarProfile {
public:
  /// `variant` is what the watched binary was lowered for.
  ScalarProfile(Variant variant, const Lowered& lowered);

  /// Returns a binary whose scalars have the closure's values, or null. It takes no lock.
  const Binary* find(const std::byte* closure) const;

  /// Counts a launch for which `find` had nothing. Returns a variant when it has become worth lowering.
  std::optional<Variant> observe(const std::byte* closure);

  /// `scalars` are those of the binary's variant, and both must last as long as the process.
  void add(const Binary& binary, const std::vector<Scalar>& scalars);

private:
  struct Specialized {
    const Binary* binary;
    const std::vector<Scalar>* scalars;
  };

  std::array<Specialized, 16> specialized_{};
  std::atomic<size_t> specialized_count_ = 0;
  std::atomic<uint32_t> requests_ = 0;

  std::mutex mutex_; ///< This guards the rest, and additions to `specialized_`.
  Variant last_request_;
  const std::vector<Scalar> candidates_;
  std::vector<Scalar> latest_;
  std::vector<uint64_t> streaks_; ///< Each scalar has had its latest value in this many launches in a row.
};

} // namespace candor::runtime
