// The parts of a report that are the same, whether a kernel's mistake is found before, during or after its launch.
#pragma once

#include "format/facts.hpp"
#include "runtime/memory/usm.hpp"

namespace candor::runtime {

/// Returns a phrase such as "`p`" or "accessor `a`". A binding that holds a USM address `is_pointer` too.
std::string name_of(const Capture& capture, bool is_pointer);

/// Returns the index of the element that holds a byte. It is negative for a negative offset.
int64_t element_at(int64_t offset, uint64_t element_bytes);

struct Overrun {
  std::string name;
  bool writes;
  int64_t index;
  uint64_t size;
  bool is_own_id;     ///< The index is the id of the work-item.
  int dimension = -1; ///< This is the dimension of a subscript, if the accessor has several.
};

Report out_of_bounds(const Overrun& overrun);

/// Notes the allocation that a pointer points `offset` bytes into.
void note_allocation(Report& report, const UsmAllocation& allocation, uint64_t offset);

/// Adds to a report the line and the work-item at which something has happened. In the arrays, index 0 is the dimension
/// that varies fastest.
void add_work_item(Report& report, const std::string& place, const KernelFacts& facts, std::span<const uint64_t, 3> id,
                   std::span<const uint64_t, 3> global, uint32_t count);

} // namespace candor::runtime
