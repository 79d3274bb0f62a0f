#include "compiler/plugin/aspects.hpp"

#include "compiler/plugin/walking.hpp"
#include "format/aspect_names.hpp"
#include "format/builtins.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

namespace candor {
namespace {

using namespace clang;

QualType element_of(QualType type) {
  if (const auto* complex = type->getAs<ComplexType>()) return complex->getElementType();
  if (const auto* vector = type->getAs<VectorType>()) return vector->getElementType();
  return type;
}

/// Returns the aspect that a node needs because it calls a device built-in, if it needs one.
std::optional<sycl::aspect> aspect_of_builtin_call(const Stmt& node, const ASTContext& context) {
  const FunctionDecl* callee = callee_of(node);
  const std::optional<Builtin> builtin =
      callee && callee->getIdentifier() ? builtin_named(callee->getName()) : std::nullopt;
  if (!builtin) return std::nullopt;
  const auto [aspect, type_argument] = info_of(*builtin).aspect_rule;
  if (!type_argument) return aspect;

  Expr::EvalResult value;
  if (!cast<CallExpr>(node).getArg(*type_argument)->EvaluateAsInt(value, context)) return std::nullopt;
  using enum detail::atomic_type;
  const auto type = static_cast<detail::atomic_type>(value.Val.getInt().getExtValue());
  return llvm::is_contained({i64, u64, f64}, type) ? aspect : std::nullopt;
}

template <size_t Size>
DiagnosticBuilder warn(const ASTContext& context, SourceLocation place, const char (&text)[Size]) {
  DiagnosticsEngine& engine = context.getDiagnostics();
  // Clang does not apply -w to the warnings of a plugin.
  const auto level = engine.getIgnoreAllWarnings() ? DiagnosticsEngine::Ignored : DiagnosticsEngine::Warning;
  return engine.Report(place, engine.getCustomDiagID(level, text));
}

} // namespace

AspectFinder::AspectFinder(Sema& sema) : sema_(sema), context_(sema.getASTContext()) {}

void AspectFinder::visit(const Stmt* node, Findings& caller) {
  if (!node || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(node)) return;
  const SourceManager& sources = context_.getSourceManager();
  const auto note = [&](sycl::aspect aspect, SourceLocation place) {
    SourceLocation& first = caller.uses.try_emplace(static_cast<uint64_t>(aspect), place).first->second;
    if (sources.isInSystemHeader(first) && !sources.isInSystemHeader(place)) first = place;
  };

  if (const auto* value = dyn_cast<Expr>(node);
      value && value->isPRValue() && value->getType()->hasFloatingRepresentation()) {
    // `float x = 0.5` needs no double.
    if (!value->isValueDependent() && value->isEvaluatable(context_)) return;
    if (context_.getTypeSize(element_of(value->getType())) >= 64) note(sycl::aspect::fp64, value->getExprLoc());
    if (element_of(value->getType())->isFloat16Type()) note(sycl::aspect::fp16, value->getExprLoc());
  }
  if (const std::optional<sycl::aspect> aspect = aspect_of_builtin_call(*node, context_))
    note(*aspect, node->getBeginLoc());
  if (const FunctionDecl* callee = callee_of(*node)) {
    const Findings& called = visit(*callee);
    for (const auto& [aspect, place] : called.uses)
      note(static_cast<sycl::aspect>(aspect), sources.isInSystemHeader(place) ? node->getBeginLoc() : place);
    const Attributes& attributes = called.attributes;
    if ((attributes.device_has || !attributes.kernel_only.empty()) && !is_in_candor_detail(*caller.function)) {
      for (const uint64_t aspect : attributes.device_has.value_or(std::vector<uint64_t>()))
        note(static_cast<sycl::aspect>(aspect), node->getBeginLoc());
      if (!attributes.kernel_only.empty())
        warn(context_, node->getBeginLoc(), "'sycl::%0' on %1 has no effect in this call; put it on the kernel itself")
            << attributes.kernel_only << callee;
    }
  }

  if (const auto* branch = dyn_cast<IfStmt>(node))
    if (const std::optional<bool> taken = value_on_device(branch->getCond()))
      return visit(*taken ? branch->getThen() : branch->getElse(), caller);
  const auto* lambda = dyn_cast<LambdaExpr>(node); // A lambda's body counts where it is called.
  for (const Stmt* child : node->children())
    if (!lambda || child != lambda->getBody()) visit(child, caller);
}

const AspectFinder::Findings& AspectFinder::visit(const FunctionDecl& function) {
  const auto [known, fresh] = functions_.try_emplace(function.getCanonicalDecl());
  if (!fresh) return known->second;
  Findings found{&function, read_attributes(sema_, function), {}};
  if (const FunctionDecl* definition = nullptr; function.hasBody(definition)) {
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(definition))
      for (const CXXCtorInitializer* initializer : constructor->inits()) visit(initializer->getInit(), found);
    visit(definition->getBody(), found);
  }
  if (found.attributes.device_has) check_declared(found, *found.attributes.device_has);
  return known->second = std::move(found);
}

void AspectFinder::check_declared(const Findings& found, const std::vector<uint64_t>& declared) const {
  for (const auto& [aspect, place] : found.uses)
    if (!llvm::is_contained(declared, aspect))
      warn(context_, place, "this needs the aspect %0, which the 'sycl::device_has' of %1 does not list")
          << aspect_names[aspect] << found.function;
}

void AspectFinder::check_functions_in(const DeclContext& scope) {
  for (const Decl* declaration : scope.noload_decls()) {
    if (context_.getSourceManager().isInSystemHeader(declaration->getLocation())) continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) check_functions_in(*cast<DeclContext>(declaration));
    const auto* function = dyn_cast<FunctionDecl>(declaration);
    if (function && !function->isTemplated() && !functions_.contains(function->getCanonicalDecl()) &&
        read_attributes(sema_, *function).device_has)
      visit(*function);
  }
}

std::vector<AspectUse> AspectFinder::uses_of(const FunctionDecl& entry) {
  std::vector<AspectUse> all;
  for (const auto& [aspect, location] : visit(entry).uses) {
    const PresumedLoc place = context_.getSourceManager().getPresumedLoc(location);
    all.push_back({aspect, place.isValid() ? place.getFilename() : "", place.isValid() ? place.getLine() : 0});
  }
  return all;
}

} // namespace candor
