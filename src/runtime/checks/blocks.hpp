// Memory that checked kernels write to. It is recycled, since a driver may wait for the device to free it.
#pragma once

#include "runtime/device.hpp"

namespace candor::runtime {

struct BlockReturner {
  Device* device;
  candor_usm_kind kind;
  size_t bytes;

  void operator()(std::byte* block) const noexcept;
};

using Block = std::unique_ptr<std::byte, BlockReturner>;

/// Shared memory is zero, and must be so again when it goes back. There is a limit to that kind, past which the result
/// is null; the others throw.
Block take_block(Device& device, candor_usm_kind kind, size_t bytes);

} // namespace candor::runtime
