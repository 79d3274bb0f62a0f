#pragma once

#include "compiler/lower/ir/helpers.hpp"

namespace candor::lower {

/// Uses `dp4a` for each sum of four products of bytes that come from a few words. That is `dot_acc`, and what code that
/// was translated from CUDA has in place of `__dp4a`.
void use_byte_dot_products(Function& kernel);

} // namespace candor::lower
