#pragma once

#include "format/check_abi.hpp"
#include "runtime/kernels/bundle.hpp"
#include "runtime/operations/operation.hpp"

#include <sycl/detail/launch.hpp>

namespace candor::runtime {

/// A value that `set_arg` was given.
struct Argument {
  candor_parameter parameter{}; ///< A native kernel gets this.
  std::string value;            ///< These are the object's bytes. A number or a pointer needs no allocation.
  Parameter::Kind kind = Parameter::Kind::raw;
};

/// Collects what a command group says about its launch, in any order. At the end of the command group, launch.hpp or
/// foreign_launch.hpp turns it into a `Launch`, and nothing of it is needed after that.
struct LaunchBuilder {
  bool is_captured = false;         ///< The command group has given its kernel and its index space.
  detail::launch_request request{}; ///< Its pointers to the closure and to the user's range are no longer valid.
  detail::triple user_range{};
  Kernel* kernel = nullptr;
  const Binary* binary = nullptr;
  std::shared_ptr<const Bundle> bundle; ///< This comes from `use_kernel_bundle`.
  SpecializationConstants constants;
  size_t local_bytes = 0;
  std::optional<size_t> local_scratch_offset; ///< The memory of `work_group_scratch_size` starts here.
  size_t implicit_arguments_position = 0;     ///< This is their place in the argument block, or 0 if there are none.
  std::vector<Argument> arguments;

  std::vector<std::pair<int, uint64_t>> argument_bounds; ///< These come from `candor::bound_argument`.
  std::vector<abi::Span> local_accessors;                ///< These are listed only for a command that has an observer.

  /// Returns the bytes that `candor::bound_argument` has given for a capture, if any.
  std::optional<uint64_t> bound_of(const Capture& capture) const {
    const std::vector<Parameter>& parameters = kernel->facts.parameters;
    for (const auto& [index, bytes] : argument_bounds)
      if (index >= 0 && index < std::ssize(parameters) && parameters[index].offset == capture.offset) return bytes;
    return std::nullopt;
  }
};

inline bool has_offset(const detail::launch_request& request) {
  return (request.offset[0] | request.offset[1] | request.offset[2]) != 0;
}

} // namespace candor::runtime
