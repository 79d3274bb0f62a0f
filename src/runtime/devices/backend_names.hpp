#pragma once

#include <sycl/backend.hpp>

#include <string_view>

namespace candor::runtime {

/// The names of the backends, in the order of `sycl::backend`.
inline constexpr std::string_view backend_names[] = {"cpu", "cuda", "opencl", "level_zero", "hip", "offload"};

constexpr std::string_view name_of(sycl::backend backend) { return backend_names[static_cast<size_t>(backend)]; }

} // namespace candor::runtime
