// The element types of a free function's parameters, by which Python checks arrays. See `candor::KernelParameter`.
#pragma once

#include <clang/AST/ASTContext.h>

#include <string>

namespace candor {

/// The `element` of a parameter that is, or refers to, objects of this type.
std::string element_name(const clang::ASTContext& context, clang::QualType type);

/// The `layout` of such a parameter.
std::string element_layout(const clang::ASTContext& context, clang::QualType type);

} // namespace candor
