// Kernels that are free functions. See sycl/ext/oneapi/free_function_kernel.hpp.
#pragma once

#include "compiler/plugin/attribute_values.hpp"

namespace clang {
class Decl;
} // namespace clang

namespace candor {

/// Adds the functions in a declaration of the user's that have a property and are no templates.
void find_property_functions(clang::Decl& declaration, std::vector<clang::FunctionDecl*>& found);

/// If it is a kernel, instantiates its entry, since nothing else in the file may.
void instantiate_entry_for(clang::Sema& sema, clang::FunctionDecl& function);

/// Null unless the entry is that of a free function.
const clang::FunctionDecl* function_of(const clang::FunctionDecl& entry);

/// Sets the facts that differ from a lambda's. Reports a function that is no kernel as an error.
void describe_function(const clang::FunctionDecl& entry, const Attributes& attributes, KernelFacts& facts);

} // namespace candor
