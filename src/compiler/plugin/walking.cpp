#include "compiler/plugin/walking.hpp"

namespace candor {

using namespace clang;

const FunctionDecl* callee_of(const Stmt& node) {
  if (const auto* call = dyn_cast<CallExpr>(&node)) return call->getDirectCallee();
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&node)) return construction->getConstructor();
  if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(&node)) return inherited->getConstructor();
  return nullptr;
}

bool calls(const Stmt& node, StringRef name) {
  const FunctionDecl* callee = callee_of(node);
  return callee && callee->getIdentifier() && callee->getName() == name;
}

std::optional<bool> on_device(const Expr* condition) {
  if (!condition) return std::nullopt;
  condition = condition->IgnoreParenImpCasts();
  if (calls(*condition, "is_device")) return true;
  const auto* negation = dyn_cast<UnaryOperator>(condition);
  const std::optional<bool> inner =
      negation && negation->getOpcode() == UO_LNot ? on_device(negation->getSubExpr()) : std::nullopt;
  return inner ? std::optional(!*inner) : std::nullopt;
}

} // namespace candor
