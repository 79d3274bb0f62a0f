// What the runtime can tell of a pointer that a command has been given.
#pragma once

#include "runtime/usm.hpp"

namespace candor::runtime {

struct PointerFacts {
  enum class Kind { usable, null, freed, not_usm, of_other_context, of_other_device };

  /// The end of an allocation counts as a part of it. `context` is only compared with, and null suits any.
  static PointerFacts of(uintptr_t pointer, const Device& device, const Context* context);

  /// "is null"
  std::string problem(const Device& device) const;

  /// Adds the allocation's story, and the fix. `name` is "`p`", or the like.
  void explain(Report& report, std::string_view name) const;

  Kind kind = Kind::null;
  uintptr_t pointer = 0;
  UsmAllocation allocation{}; ///< unless it is null or not USM
  source_location freed_at{};
};

/// Names each capture in `closure`, which may be cut short, that a device cannot be expected to reach. Returns whether
/// there is one.
bool name_suspects(Report& report, const Kernel& kernel, std::span<const std::byte> closure, const Device& device,
                   bool has_atomics);

} // namespace candor::runtime
