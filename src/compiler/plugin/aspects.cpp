#include "compiler/plugin/aspects.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <sycl/aspect.hpp>
#include <sycl/detail/builtins.hpp>

namespace candor {
namespace {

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

/// What a condition is in a kernel, if it is `is_device()` or its negation.
std::optional<bool> on_device(const Expr* condition) {
  if (!condition) return std::nullopt;
  condition = condition->IgnoreParenImpCasts();
  if (calls(*condition, "is_device")) return true;
  const auto* negation = dyn_cast<UnaryOperator>(condition);
  const std::optional<bool> inner =
      negation && negation->getOpcode() == UO_LNot ? on_device(negation->getSubExpr()) : std::nullopt;
  return inner ? std::optional(!*inner) : std::nullopt;
}

bool is_wide_atomic(const Stmt& node, const ASTContext& context) {
  const bool exchange = calls(node, "__candor_compare_exchange");
  if (!exchange && !calls(node, "__candor_atomic")) return false;
  Expr::EvalResult value;
  if (!cast<CallExpr>(node).getArg(exchange ? 0 : 1)->EvaluateAsInt(value, context)) return false;
  using enum detail::atomic_type;
  return llvm::is_contained({i64, u64, f64}, static_cast<detail::atomic_type>(value.Val.getInt().getExtValue()));
}

} // namespace

void AspectFinder::visit(const Stmt* node, Uses& uses) {
  if (!node || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(node)) return;
  const SourceManager& sources = context_.getSourceManager();
  const auto note = [&](sycl::aspect aspect, SourceLocation place) {
    SourceLocation& first = uses.try_emplace(static_cast<uint64_t>(aspect), place).first->second;
    if (sources.isInSystemHeader(first) && !sources.isInSystemHeader(place)) first = place;
  };

  if (const auto* value = dyn_cast<Expr>(node); value && value->isPRValue() && value->getType()->isRealFloatingType()) {
    if (!value->isValueDependent() && value->isEvaluatable(context_)) return; // `float x = 0.5` needs no double
    if (context_.getTypeSize(value->getType()) >= 64) note(sycl::aspect::fp64, value->getExprLoc());
  }
  if (is_wide_atomic(*node, context_)) note(sycl::aspect::atomic64, node->getBeginLoc());
  if (const FunctionDecl* callee = callee_of(*node))
    for (const auto& [aspect, place] : visit(*callee))
      note(static_cast<sycl::aspect>(aspect), sources.isInSystemHeader(place) ? node->getBeginLoc() : place);

  if (const auto* branch = dyn_cast<IfStmt>(node))
    if (const std::optional<bool> taken = on_device(branch->getCond()))
      return visit(*taken ? branch->getThen() : branch->getElse(), uses);
  const auto* lambda = dyn_cast<LambdaExpr>(node); // its body counts where it is called
  for (const Stmt* child : node->children())
    if (!lambda || child != lambda->getBody()) visit(child, uses);
}

const AspectFinder::Uses& AspectFinder::visit(const FunctionDecl& function) {
  const auto [known, fresh] = functions_.try_emplace(function.getCanonicalDecl());
  const FunctionDecl* definition = nullptr;
  if (!fresh || !function.hasBody(definition)) return known->second;
  Uses uses;
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(definition))
    for (const CXXCtorInitializer* initializer : constructor->inits()) visit(initializer->getInit(), uses);
  visit(definition->getBody(), uses);
  return known->second = std::move(uses);
}

std::vector<AspectUse> AspectFinder::uses_of(const FunctionDecl& entry) {
  std::vector<AspectUse> all;
  for (const auto& [aspect, location] : visit(entry)) {
    const PresumedLoc place = context_.getSourceManager().getPresumedLoc(location);
    all.push_back({aspect, place.isValid() ? place.getFilename() : "", place.isValid() ? place.getLine() : 0});
  }
  return all;
}

} // namespace candor
