#pragma once

namespace candor {

/// True in a kernel, false on the host. Candor compiles a file once, so `__SYCL_DEVICE_ONLY__` is never defined:
/// use this instead. Lowering drops the branch that a kernel cannot take, so that branch may call host functions.
bool is_device() noexcept __asm__("__candor_is_device");

} // namespace candor
