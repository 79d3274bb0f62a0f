#pragma once

#include "compiler/format/facts.hpp"

namespace clang {
class ASTContext;
class QualType;
} // namespace clang

namespace candor {

/// Adds what the runtime has to know of an object in a kernel's closure to the facts' captures, integers and shapes.
void describe_captures(const clang::ASTContext& context, clang::QualType type, uint32_t offset, const std::string& name,
                       KernelFacts& facts);

} // namespace candor
