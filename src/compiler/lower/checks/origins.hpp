// Where the pointer of an access comes from.
#pragma once

#include "compiler/lower/job.hpp"

namespace candor::lower {

inline constexpr StringLiteral subscript_name = "__candor_subscript";
inline constexpr StringLiteral local_part_name = "candor.local_part"; // ptr (i64 offset)
inline constexpr StringLiteral local_variable_name = "__candor_local_variable";
inline constexpr StringLiteral print_log_name = "__candor_print_log";

struct Origin {
  enum class Kind { pointer, accessor, local_accessor, local_memory, variable, trusted, unknown };

  Kind kind = Kind::unknown;
  uint32_t capture = 0;      ///< of the first three
  Value* variable = nullptr; ///< an alloca, a global, a variable in local memory or the arguments
  uint64_t bytes = 0;        ///< of that

  bool is_local() const {
    return kind == Kind::local_accessor || kind == Kind::local_memory || isa_and_present<CallInst>(variable);
  }

  bool operator==(const Origin&) const = default;
};

/// All that a pointer may be derived from, through offsets, phis and selects.
SmallVector<Origin, 2> origins_of(const Job& job, Value* pointer);

/// What a pointer of unknown origin may point to, besides the runtime's memory.
SmallVector<Origin> own_memory(const Job& job);

/// The subscripts, the first dimension's first, of the element in which an access lies. Empty if it is not known to lie
/// in one: `&a[n]` is a valid end.
SmallVector<CallInst*, 3> subscripts_of(Value* pointer, uint64_t bytes, const DataLayout& layout);

/// The size of what the source indexes to get this pointer, or else `otherwise`.
uint64_t element_bytes(Value* pointer, uint64_t otherwise, const DataLayout& layout);

} // namespace candor::lower
