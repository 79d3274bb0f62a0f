// Memory that checked kernels write to. It is recycled, since a driver may wait for the device to free it.
#pragma once

#include "runtime/device.hpp"

namespace candor::runtime {

enum class BlockUse {
  host_record,
  device_record,
  marks ///< of the bytes that a kernel touches; the host reads and clears them while other kernels run
};

struct BlockReturner {
  Device* device;
  BlockUse use;
  size_t bytes;

  void operator()(std::byte* block) const noexcept;
};

using Block = std::unique_ptr<std::byte, BlockReturner>;

/// A block for marks is zero, and must be so again when it goes back. There is a limit to those, past which the result
/// is null; the others throw.
Block take_block(Device& device, BlockUse use, size_t bytes);

} // namespace candor::runtime
