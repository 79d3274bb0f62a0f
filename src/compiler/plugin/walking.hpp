// What the walks through a kernel's code share.
#pragma once

#include <clang/AST/ExprCXX.h>

namespace candor {

/// Null unless the node is a direct call or a construction.
const clang::FunctionDecl* callee_of(const clang::Stmt& node);

bool calls(const clang::Stmt& node, llvm::StringRef name);

/// What a condition is in a kernel, if it is `is_device()` or its negation.
std::optional<bool> on_device(const clang::Expr* condition);

} // namespace candor
