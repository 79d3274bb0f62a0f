// Memory that checked kernels write to. It is recycled, since a driver may wait for the device to free it.
#pragma once

#include "runtime/devices/device.hpp"

namespace candor::runtime {

enum class BlockUse {
  host_record,
  device_record,
  marks ///< A kernel marks the bytes that it touches. The host reads and clears the marks while other kernels run.
};

struct BlockReturner {
  Device* device;
  BlockUse use;
  size_t bytes;

  void operator()(std::byte* block) const noexcept;
};

using Block = std::unique_ptr<std::byte, BlockReturner>;

/// Returns a block of at least `bytes`. A block for marks is zero, and must be so again when it goes back. If there is
/// no memory, the result is null for marks, which also have a limit, and otherwise this throws.
Block take_block(Device& device, BlockUse use, size_t bytes);

} // namespace candor::runtime
