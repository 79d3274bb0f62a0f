// What the walks through a kernel's code share.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

namespace candor {

/// Null unless the node is a direct call or a construction.
const clang::FunctionDecl* callee_of(const clang::Stmt& node);

bool calls(const clang::Stmt& node, llvm::StringRef name);

/// What a condition is in a kernel, if it is `is_device()` or its negation.
std::optional<bool> on_device(const clang::Expr* condition);

/// The declaration of that name in `candor::detail`, or null if the file has not included it.
template <class Found> Found* find_ours(clang::ASTContext& context, llvm::StringRef name) {
  const clang::DeclContext* scope = context.getTranslationUnitDecl();
  for (const llvm::StringRef space : {"candor", "detail"}) {
    scope = scope->lookup(&context.Idents.get(space)).find_first<clang::NamespaceDecl>();
    if (!scope) return nullptr;
  }
  return scope->lookup(&context.Idents.get(name)).find_first<Found>();
}

} // namespace candor
