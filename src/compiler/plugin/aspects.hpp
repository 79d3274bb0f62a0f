#pragma once

#include "compiler/plugin/attribute_values.hpp"
#include "format/facts.hpp"

#include <map>

namespace clang {
class ASTContext;
class DeclContext;
class Stmt;
} // namespace clang

namespace candor {

/// Finds the optional features that kernels use. It goes by the types in the source, since the host's ABI passes small
/// structures as `double`s and 64-bit integers. It also warns about attributes that are violated or have no effect.
class AspectFinder {
public:
  explicit AspectFinder(clang::Sema& sema);

  std::vector<AspectUse> uses_of(const clang::FunctionDecl& entry);

  /// Returns the attributes of a function that a kernel reaches.
  const Attributes& attributes_of(const clang::FunctionDecl& function) { return visit(function).attributes; }

  /// Checks the user's functions that have `device_has`, whether or not a kernel of this file calls them.
  void check_functions_in(const clang::DeclContext& scope);

private:
  /// Maps each aspect to the first place that needs it, preferring a place in the user's code.
  using Uses = std::map<uint64_t, clang::SourceLocation>;

  struct Findings {
    const clang::FunctionDecl* function;
    Attributes attributes;
    Uses uses;
  };

  const Findings& visit(const clang::FunctionDecl& function);
  void visit(const clang::Stmt* node, Findings& caller);
  void check_declared(const Findings& found, const std::vector<uint64_t>& declared) const;

  clang::Sema& sema_;
  const clang::ASTContext& context_;
  std::map<const clang::FunctionDecl*, Findings> functions_;
};

} // namespace candor
