#pragma once

namespace clang {
class Preprocessor;
}

namespace candor {

/// Makes Clang accept SYCL's kernel attributes, and keep them in the AST as annotations.
/// `preprocessed` says that the input has been through `-E`, so that Clang expands no macro in it.
void respell_kernel_attributes(clang::Preprocessor& preprocessor, bool preprocessed);

} // namespace candor
