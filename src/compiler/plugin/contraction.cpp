#include "compiler/plugin/contraction.hpp"

#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/options.hpp"
#include "format/contraction.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Frontend/CompilerInstance.h>

namespace candor {
namespace {

using namespace clang;

/// Summarises the contraction pragmas that cover one function's operators and calls.
struct PragmaSummary {
  bool restricts_any = false;
  bool covers_all = true;
  bool covers_any = false;
};

/// Returns the pragmas that are in force at an operator or a call, which Clang stores in the node.
std::optional<FPOptionsOverride> pragmas_at(const Stmt& node) {
  if (const auto* call = dyn_cast<CallExpr>(&node)) return call->getFPFeatures();
  if (const auto* operation = dyn_cast<BinaryOperator>(&node)) return operation->getFPFeatures();
  return std::nullopt;
}

void summarize(const ContractionMarker& marker, const Stmt* node, PragmaSummary& summary) {
  if (!node) return;
  if (const auto* lambda = dyn_cast<LambdaExpr>(node)) {
    marker.mark(*lambda->getCallOperator());
    for (const Expr* capture : lambda->capture_inits()) summarize(marker, capture, summary);
    return;
  }
  if (const std::optional<FPOptionsOverride> pragmas = pragmas_at(*node)) {
    const bool is_covered = pragmas->hasFPContractModeOverride();
    summary.covers_all &= is_covered;
    summary.covers_any |= is_covered;
    summary.restricts_any |= is_covered && pragmas->getFPContractModeOverride() != LangOptions::FPM_Fast;
  }
  for (const Stmt* child : node->children()) summarize(marker, child, summary);
}

} // namespace

ContractionMarker::ContractionMarker(CompilerInstance& compiler) {
  std::string device_mode = options_of(compiler).contraction;
  const LangOptions::FPModeKind host = compiler.getLangOpts().getDefaultFPContractMode();
  if (device_mode.empty()) device_mode = host == LangOptions::FPM_Off ? "off" : "fast";
  // Code that fuses across statements no longer shows where its expressions end, so the mode `on` cannot be recovered
  // from it.
  overrules_host_ =
      (device_mode == "off" && host != LangOptions::FPM_Off) || (device_mode == "on" && host > LangOptions::FPM_On);
  if (device_mode != "fast")
    compiler.getCodeGenOpts().DefaultFunctionAttrs.push_back(
        (Twine(contraction::attribute) + "=" + (overrules_host_ ? contraction::off : contraction::by_flag)).str());
}

void ContractionMarker::mark(Decl& declaration) const {
  if (declaration.isTemplated()) return; // Each instantiation is marked separately.
  PragmaSummary summary;
  if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(declaration)) {
    for (Decl* member : cast<DeclContext>(declaration).noload_decls()) mark(*member);
  } else if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
    summarize(*this, variable->getInit(), summary); // This marks the lambdas in the initialiser.
  } else if (auto* function = dyn_cast<FunctionDecl>(&declaration);
             function && function->doesThisDeclarationHaveABody()) {
    summarize(*this, function->getBody(), summary);
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer* member : constructor->inits()) summarize(*this, member->getInit(), summary);
    if (overrules_host_ ? summary.covers_any && summary.covers_all : summary.restricts_any)
      function->addAttr(AnnotateAttr::CreateImplicit(function->getASTContext(), annotation::contraction, nullptr, 0));
  }
}

} // namespace candor
