#pragma once

#include <cstdint>
#include <string_view>

namespace candor::adapter {

/// The wavefront size that candor-lower compiles for: RDNA (gfx1030 and up) has four digits, and runs 32 lanes.
inline uint32_t amd_wavefront(std::string_view processor) {
  return processor.size() > std::size("gfx90a") - 1 ? 32 : 64;
}

/// Null if the LLVM that Candor was built for has that processor, and otherwise the `no_kernels` of such a device.
const char* why_no_amd_kernels(std::string_view processor);

} // namespace candor::adapter
