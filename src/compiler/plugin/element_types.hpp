// The element types of a free function's parameters, by which Python checks arrays. See `candor::KernelParameter`.
#pragma once

#include <clang/AST/ASTContext.h>

#include <string>

namespace candor {

/// Returns the `element` of a parameter that is an object of this type, or refers to such objects.
std::string element_name(const clang::ASTContext& context, clang::QualType type);

/// Returns the `layout` of such a parameter.
std::string element_layout(const clang::ASTContext& context, clang::QualType type);

} // namespace candor
