#pragma once

#include "compiler/format/facts.hpp"

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace candor {

/// Evaluates the SYCL attributes of a kernel's call operator into `facts`. Bad arguments are compile errors.
void read_kernel_attributes(clang::Sema& sema, const clang::FunctionDecl& call_operator, KernelFacts& facts);

} // namespace candor
