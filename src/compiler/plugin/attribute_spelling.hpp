#pragma once

namespace clang {
class Preprocessor;
}

namespace candor {

/// Makes Clang accept SYCL's kernel attributes, and keep them in the AST as annotations.
void respell_kernel_attributes(clang::Preprocessor& preprocessor);

} // namespace candor
