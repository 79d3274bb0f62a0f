#pragma once

#include "format/facts.hpp"

namespace clang {
class ASTContext;
class CXXRecordDecl;
class FieldDecl;
class QualType;
} // namespace clang

namespace candor {

/// Returns whether a class belongs to SYCL or to the standard library, so that the names of its members mean nothing to
/// the user.
bool is_library_type(const clang::CXXRecordDecl& record);

/// Returns the name of a member or, in a lambda, of the variable that the field has captured.
std::string member_name(const clang::CXXRecordDecl& record, const clang::FieldDecl& field);

/// Adds the pointers, accessors and 64-bit integers of an object in a kernel's closure to the kernel's facts.
void describe_captures(const clang::ASTContext& context, clang::QualType type, uint32_t offset, const std::string& name,
                       KernelFacts& facts);

/// Lists the members of the user's `kernel`, where the closure `body` holds it.
void describe_fields(const clang::ASTContext& context, clang::QualType body, clang::QualType kernel,
                     KernelFacts& facts);

} // namespace candor
