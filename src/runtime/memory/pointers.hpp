// Classifies a pointer that a command has been given, and explains what is wrong with it.
#pragma once

#include "format/facts.hpp"
#include "runtime/memory/usm.hpp"

namespace candor::runtime {

struct PointerInfo {
  enum class Kind { usable, null, freed, not_usm, of_other_context, of_other_device };

  /// The end of an allocation counts as a part of it. `context` is only compared, and null matches any context.
  static PointerInfo of(uintptr_t pointer, const Device& device, const Context* context);

  /// Returns the rest of a sentence about the pointer, such as "is null".
  std::string problem(const Device& device) const;

  /// Adds the history of the allocation, and the fix. `name` is how the fix refers to the pointer.
  void explain(Report& report, std::string_view name) const;

  Kind kind = Kind::null;
  uintptr_t pointer = 0;
  UsmAllocation allocation{}; ///< This is empty if the pointer is null or not USM.
  source_location freed_at{};
};

/// Adds a note for each captured pointer that the device probably cannot access, and returns whether there is one.
/// `closure` may be only the start of the closure.
bool note_bad_captures(Report& report, const KernelFacts& kernel, std::span<const std::byte> closure,
                       const Device& device, bool has_atomics);

} // namespace candor::runtime
