#pragma once

#include <cstdint>
#include <string_view>

namespace candor::adapter {

/// Returns the wavefront size that candor-lower compiles for. RDNA GPUs (gfx1030 and later) have four digits in their
/// names, and run 32 lanes.
inline uint32_t amd_wavefront(std::string_view processor) {
  return processor.size() > std::size("gfx90a") - 1 ? 32 : 64;
}

/// Returns the reason for `no_kernels` if Candor's LLVM does not know the processor, and else null.
const char* why_no_amd_kernels(std::string_view processor);

} // namespace candor::adapter
