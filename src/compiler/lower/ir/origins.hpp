// Traces the pointer of an access back to the capture or the variable that it comes from.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// In checked mode, the placeholder `ptr candor.local_part(i64 offset)` stands for the start of a local accessor.
inline constexpr StringLiteral local_part_name = "candor.local_part";

struct Origin {
  /// A `trusted` origin is memory that only Candor's headers use: the group scratch and the print log.
  enum class Kind { pointer, accessor, local_accessor, local_memory, variable, trusted, unknown };

  Kind kind = Kind::unknown;
  uint32_t capture = 0; ///< This is the capture's index, for a pointer, an accessor or a local accessor.
  /// This is an alloca, a global, a variable in local memory, or the kernel's arguments.
  Value* variable = nullptr;
  uint64_t bytes = 0; ///< This is the size of `variable`.

  bool is_local() const {
    return kind == Kind::local_accessor || kind == Kind::local_memory || isa_and_present<CallInst>(variable);
  }

  bool operator==(const Origin&) const = default;
};

/// Returns all that a pointer may be derived from, through offsets, phis and selects.
SmallVector<Origin, 2> origins_of(const Job& job, Value* pointer);

/// Returns what a pointer of unknown origin may point to, besides the runtime's memory.
SmallVector<Origin> own_memory(const Job& job);

/// Returns the subscripts of the accessor element in which an access lies, starting with the first dimension. The list
/// is empty unless the access is known to lie in one element, since `&a[n]` is a valid end pointer.
SmallVector<CallInst*, 3> subscripts_of(Value* pointer, uint64_t bytes, const DataLayout& layout);

/// Returns the size of the elements that the source indexes to get this pointer, or `otherwise` if it is unknown.
uint64_t element_bytes(Value* pointer, uint64_t otherwise, const DataLayout& layout);

} // namespace candor::lower
