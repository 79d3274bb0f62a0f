// Explicit copies and fills: their checks, and their regions.
#pragma once

#include "runtime/command.hpp"

#include <sycl/detail/binding.hpp>

namespace candor::runtime {

/// The bytes of one end of a copy or fill, in the order of its elements: rows of equal length in a buffer, or one
/// row of plain memory.
struct Box {
  candor_place start{};
  uint64_t row_bytes = 0;
  uint64_t rows = 1;
  uint64_t row_pitch = 0;
  uint64_t planes = 1;
  uint64_t plane_pitch = 0;
  bool pageable = false; ///< in host memory that no driver knows
  bool on_host = false;
  bool shared = false; ///< in shared USM

  uint64_t bytes() const { return row_bytes * rows * planes; }

  /// Throws if the pointer is null, or if the bytes leave the USM allocation that they start in.
  static Box of_pointer(const Command& command, const void* address, uint64_t count, uint64_t element_size,
                        std::string_view role);

  static Box of_accessor(const Requirement& need, const detail::access_request& request);
};

void set_copy(Command& command, const Box& to, const Box& from);
void set_fill(Command& command, Box to, const void* pattern, size_t pattern_bytes);

} // namespace candor::runtime
