// The device memory that the checked kernels of one stream pass on to each other, so that a launch need not set it up.
#pragma once

#include "format/check_abi.hpp"
#include "runtime/tools/checks/blocks.hpp"

namespace candor::runtime {

/// Enqueues a copy between two blocks.
void copy_block(Device& device, candor_stream stream, const Block& to, const Block& from, uint64_t bytes);

/// The spans of a context's USM, sorted by address.
struct AllocationTable {
  Block on_host;
  Block on_device;
  uint64_t count;
  uint64_t version;
  const Context* context;
};

/// Memory for shadow cells. Those of earlier launches have lower groups than `first_group`.
struct Shadow {
  std::shared_ptr<const Block> block;
  uint64_t first_group = 0;

  abi::RaceCell* cells() const { return reinterpret_cast<abi::RaceCell*>(block->get()); }
};

// The caller of these two holds the stream's lock, and keeps the result until its kernel has finished.

/// Returns the table for the stream's next kernel. It is made anew only if the allocations have changed.
std::shared_ptr<const AllocationTable> allocation_table_for(Device& device, candor_stream stream,
                                                            const Context* context);

/// Returns at least `cells` cells for the stream's next kernel, which has this many groups.
Shadow shadow_for(Device& device, candor_stream stream, uint64_t cells, uint64_t groups);

} // namespace candor::runtime
