// What the arguments of a kernel on the built-in CPU end with, so that a thread that runs it can name the launch.
#pragma once

#include "runtime/kernels/kernel.hpp"

#include <cstring>

namespace candor::runtime {

struct LaunchTrailer {
  static LaunchTrailer of(const candor_host_run& run) {
    LaunchTrailer trailer{};
    std::memcpy(&trailer, static_cast<const std::byte*>(run.arguments) + run.bytes - sizeof trailer, sizeof trailer);
    return trailer;
  }

  const Kernel* kernel;
  const Device* device;
  source_location where;
  bool has_scratch; ///< See `detail::launch_request`.
};

} // namespace candor::runtime
