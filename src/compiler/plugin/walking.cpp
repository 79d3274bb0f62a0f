#include "compiler/plugin/walking.hpp"

#include "format/builtins.hpp"

namespace candor {

using namespace clang;

const FunctionDecl* callee_of(const Stmt& node) {
  if (const auto* call = dyn_cast<CallExpr>(&node)) return call->getDirectCallee();
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&node)) return construction->getConstructor();
  if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(&node)) return inherited->getConstructor();
  return nullptr;
}

bool calls_is_device(const Stmt& node) {
  const FunctionDecl* callee = callee_of(node);
  return callee && callee->getIdentifier() && callee->getName() == StringRef(info_of(Builtin::is_device).name);
}

std::optional<bool> value_on_device(const Expr* condition) {
  if (!condition) return std::nullopt;
  condition = condition->IgnoreParenImpCasts();
  if (calls_is_device(*condition)) return true;
  const auto* negation = dyn_cast<UnaryOperator>(condition);
  const std::optional<bool> inner =
      negation && negation->getOpcode() == UO_LNot ? value_on_device(negation->getSubExpr()) : std::nullopt;
  return inner ? std::optional(!*inner) : std::nullopt;
}

} // namespace candor
