// sycl_ext_oneapi_clock: a kernel reads the cycle counter of its compute unit.
#pragma once

#include <cstdint>

namespace sycl::ext::oneapi::experimental {

enum class clock_scope { sub_group, work_group, device };

template <clock_scope Scope> std::uint64_t clock() {
  static_assert(Scope != clock_scope::device, "Candor does not implement clock_scope::device of sycl_ext_oneapi_clock");
#ifdef __clang__
  return __builtin_readcyclecounter();
#else
  __builtin_trap(); // Only a kernel may call this function, and only Clang compiles kernels.
#endif
}

} // namespace sycl::ext::oneapi::experimental
