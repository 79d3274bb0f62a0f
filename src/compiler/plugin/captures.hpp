#pragma once

#include "format/facts.hpp"

namespace clang {
class ASTContext;
class CXXRecordDecl;
class FieldDecl;
class QualType;
} // namespace clang

namespace candor {

/// Whether a class is SYCL's or the standard library's, so that the names of its members mean nothing to the user.
bool is_library_type(const clang::CXXRecordDecl& record);

/// The name of a member or, in a lambda, of what the field has captured.
std::string member_name(const clang::CXXRecordDecl& record, const clang::FieldDecl& field);

/// Adds what the runtime has to know of an object in a kernel's closure to the facts' captures, integers and shapes.
void describe_captures(const clang::ASTContext& context, clang::QualType type, uint32_t offset, const std::string& name,
                       KernelFacts& facts);

} // namespace candor
