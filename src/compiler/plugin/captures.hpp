#pragma once

#include "compiler/format/facts.hpp"

namespace clang {
class ASTContext;
class QualType;
} // namespace clang

namespace candor {

/// The pointers and accessors in a closure, at any depth, under the names that the user gave them.
std::vector<Capture> find_captures(const clang::ASTContext& context, clang::QualType closure);

} // namespace candor
