// Helpers for the walks through a kernel's AST.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

namespace candor {

/// Returns the function that a direct call or a construction runs, or null for any other node.
const clang::FunctionDecl* callee_of(const clang::Stmt& node);

bool calls_is_device(const clang::Stmt& node);

/// Returns the value that a condition has in a kernel, if it is `is_device()` or its negation.
std::optional<bool> value_on_device(const clang::Expr* condition);

/// Returns the declaration of that name in `candor::detail`, or null if the file has not included it.
template <class Found> Found* find_in_candor_detail(clang::ASTContext& context, llvm::StringRef name) {
  const clang::DeclContext* scope = context.getTranslationUnitDecl();
  for (const llvm::StringRef space : {"candor", "detail"}) {
    scope = scope->lookup(&context.Idents.get(space)).find_first<clang::NamespaceDecl>();
    if (!scope) return nullptr;
  }
  return scope->lookup(&context.Idents.get(name)).find_first<Found>();
}

} // namespace candor
