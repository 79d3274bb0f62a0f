#include "adapter/amd.hpp"

#include "adapter/support.hpp"

namespace candor::adapter {

const char* why_no_amd_kernels(std::string_view processor) {
  const std::string name(processor);
  const bool is_known = std::string_view(" " CANDOR_AMD_PROCESSORS " ").find(" " + name + " ") != std::string::npos;
  return is_known ? nullptr : intern("LLVM 22 does not know the AMD GPU `" + name + "`");
}

} // namespace candor::adapter
