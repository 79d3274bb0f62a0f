// The device parse. Code that was written for two compiler passes chooses its device side by `__SYCL_DEVICE_ONLY__`.
// A file that tests the macro is parsed a second time with it defined, in a compiler instance inside the host's one.
// Both parses use the host's target. The images come from the device parse, and the closures from the host parse.
#pragma once

#include "compiler/plugin/device_code.hpp"
#include "compiler/plugin/device_parse/instance.hpp"
#include "compiler/plugin/kernels.hpp"

namespace candor {

/// Returns whether the file has device code, and the two parses could differ in it. `entries` are those of the host
/// parse.
bool needs_device_parse(clang::CompilerInstance& host, const Options& options, const Entries& entries);

struct DeviceParse {
  DeviceCode code;

  /// The host parse's entry for each kernel of the images. It is null for a free function that only the device has.
  Entries host_entries;
};

/// Returns no value after an error, which it has reported, or if the compiler generates no code.
std::optional<DeviceParse> parse_for_device(clang::CompilerInstance& host, const Options& options,
                                            const Entries& entries, const PrintedWarnings& printed);

} // namespace candor
