// Code from SYCLomatic calls these SPIR-V built-ins for its masked shuffles when DPC++'s target macro is defined.
// Unlike SYCL's own shuffles, they need not be called by all work-items of a sub-group.
#pragma once

#include <sycl/detail/collective.hpp>

namespace __spv {

struct Scope {
  enum Flag : std::uint32_t { CrossDevice, Device, Workgroup, Subgroup, Invocation };
};

} // namespace __spv

/// Returns the `value` of the work-item in `lane`, which must make this call too.
template <class T> T __spirv_GroupNonUniformShuffle(__spv::Scope::Flag, T value, unsigned lane) noexcept {
  return candor::detail::shuffle</*Divergent=*/true>(value, lane);
}

template <class T> T __spirv_GroupNonUniformShuffleDown(__spv::Scope::Flag scope, T value, unsigned delta) noexcept {
  return __spirv_GroupNonUniformShuffle(scope, value, __candor_sub_group_lane() + delta);
}

template <class T> T __spirv_GroupNonUniformShuffleUp(__spv::Scope::Flag scope, T value, unsigned delta) noexcept {
  return __spirv_GroupNonUniformShuffle(scope, value, __candor_sub_group_lane() - delta);
}

template <class T> T __spirv_GroupNonUniformShuffleXor(__spv::Scope::Flag scope, T value, unsigned mask) noexcept {
  return __spirv_GroupNonUniformShuffle(scope, value, __candor_sub_group_lane() ^ mask);
}
