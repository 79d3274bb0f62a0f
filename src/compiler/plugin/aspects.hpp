#pragma once

#include "compiler/format/facts.hpp"

#include <clang/Basic/SourceLocation.h>

#include <map>

namespace clang {
class ASTContext;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace candor {

/// Finds the optional features that kernels use. It goes by the types in the source, since the host's ABI makes
/// `double`s and 64-bit integers of things that are neither.
class AspectFinder {
public:
  explicit AspectFinder(const clang::ASTContext& context) : context_(context) {}

  std::vector<AspectUse> uses_of(const clang::FunctionDecl& entry);

private:
  /// For each aspect, the first place that needs it: in the user's code, where there is such a place.
  using Uses = std::map<uint64_t, clang::SourceLocation>;

  const Uses& visit(const clang::FunctionDecl& function);
  void visit(const clang::Stmt* node, Uses& uses);

  const clang::ASTContext& context_;
  std::map<const clang::FunctionDecl*, Uses> functions_;
};

} // namespace candor
