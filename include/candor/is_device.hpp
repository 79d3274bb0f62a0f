#pragma once

namespace candor {

/// Returns true in a kernel and false on the host. Unlike a test of a macro, it does not make the compiler parse the
/// file twice. Lowering drops the branch that a kernel cannot take, so that branch may call host functions.
bool is_device() noexcept __asm__("__candor_is_device");

} // namespace candor
