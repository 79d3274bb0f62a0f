// Compiles SYCL source at run time, with candor++ and the cache.
#pragma once

#include "runtime/kernels/kernel.hpp"

#include <sycl/ext/oneapi/kernel_compiler.hpp>

namespace candor::runtime {

struct Source {
  detail::experimental::source_language language;
  std::string text;
  detail::experimental::include_files includes;
};

/// Returns the kernels of the images in `bytes`. A copy of the images lasts as long as the process, as kernels do.
std::vector<Kernel*> kernels_in(const std::string& bytes);

/// Returns the kernel images of the source. `log` gets Clang's output, even if this throws.
std::string compile_source(const Source& source, const std::vector<std::string>& options,
                           const std::vector<std::string>& registered_names, std::string& log);

} // namespace candor::runtime
