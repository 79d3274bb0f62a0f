// Kernels that are free functions. See sycl/ext/oneapi/free_function_kernel.hpp.
#pragma once

#include "compiler/plugin/attribute_values.hpp"

namespace clang {
class Decl;
} // namespace clang

namespace candor {

/// Adds to `found` the functions in a user's declaration that have a kernel property and are not templates.
void find_property_functions(clang::Decl& declaration, std::vector<clang::FunctionDecl*>& found);

/// Instantiates the entry of a function if that is a kernel, since nothing else in the file may do so.
void instantiate_entry_for(clang::Sema& sema, clang::FunctionDecl& function);

/// Returns the free function of an entry, or null if its kernel is a lambda or a functor.
const clang::FunctionDecl* function_of(const clang::FunctionDecl& entry);

/// Sets the facts in which a free function differs from a lambda. It reports an error if the function has no kernel
/// property.
void describe_function(const clang::FunctionDecl& entry, const Attributes& attributes, KernelFacts& facts);

} // namespace candor
