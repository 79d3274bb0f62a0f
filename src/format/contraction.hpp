// How a function in a kernel image tells lowering where a product and a sum may be fused into one operation.
//
// Clang's code says what the host may fuse: by default, only the parts of one expression. A kernel also fuses across
// statements, as device compilers do, except in a function that has this LLVM attribute.
#pragma once

namespace candor::contraction {

inline constexpr char attribute[] = "candor-contract";

/// Nothing is fused, whatever Clang's code says.
inline constexpr char off[] = "off";

/// The file was compiled with an explicit mode, which Clang's code has.
inline constexpr char by_flag[] = "flag";

/// The function has a pragma, which Clang's code has. What it calls is not fused across statements either, since the
/// arithmetic of `vec`, `half` and `std::complex` is in functions that the pragma does not reach.
inline constexpr char by_pragma[] = "pragma";

} // namespace candor::contraction
