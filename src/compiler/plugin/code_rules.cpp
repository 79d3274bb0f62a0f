#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/rules.hpp"
#include "compiler/plugin/walking.hpp"
#include "format/builtins.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Path.h>

namespace candor {
namespace {

using namespace clang;

std::string quoted(const NamedDecl& declaration) { return "'" + declaration.getQualifiedNameAsString() + "'"; }

bool is_library(const Decl& declaration) {
  return declaration.isImplicit() ||
         declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

/// Returns whether an expression calls `is_device()`, directly or through a predicate.
bool tests_is_device(const Stmt* node, unsigned depth = 0) {
  constexpr unsigned max_predicate_depth = 3;
  if (!node) return false;
  if (calls_is_device(*node)) return true;
  const FunctionDecl* callee = callee_of(*node);
  if (callee && depth < max_predicate_depth && callee->getReturnType()->isBooleanType() && !is_library(*callee) &&
      tests_is_device(callee->getBody(), depth + 1))
    return true;
  return llvm::any_of(node->children(), [&](const Stmt* child) { return tests_is_device(child, depth); });
}

bool may_jump(const Stmt* node) {
  return node && (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(node) || llvm::any_of(node->children(), may_jump));
}

/// Returns whether a statement may contain host-only code in a form that `visit` cannot follow.
bool hides_host_code(const Stmt* node) {
  if (!node || isa<LambdaExpr>(node)) return false;
  if (const auto* branch = dyn_cast<IfStmt>(node))
    if (const std::optional<bool> taken = value_on_device(branch->getCond())) {
      const Stmt* side = *taken ? branch->getThen() : branch->getElse();
      return may_jump(side) || hides_host_code(side);
    }
  return isa<Expr>(node) ? tests_is_device(node) : llvm::any_of(node->children(), hides_host_code);
}

/// Returns the value that a condition has in every kernel, if it has one.
std::optional<bool> outcome_of(const Expr* condition, const ASTContext& context) {
  if (const std::optional<bool> taken = value_on_device(condition)) return taken;
  bool value = false;
  return condition && !condition->isValueDependent() && condition->EvaluateAsBooleanCondition(value, context)
             ? std::optional(value)
             : std::nullopt;
}

/// Returns whether a function without a definition may still be callable, because lowering supplies it or turns it into
/// a trap.
bool may_have_device_code(const FunctionDecl& function) {
  const auto is_external = [](const AnnotateAttr* attribute) {
    return attribute->getAnnotation() == annotation::external;
  };
  if (llvm::any_of(function.getMostRecentDecl()->specific_attrs<AnnotateAttr>(), is_external)) return true;
  if (function.isDefaulted() || function.isImplicit() ||
      function.getTemplateInstantiationPattern(/*ForDefinition=*/false))
    return true;
  const StringRef name = function.getIdentifier() ? function.getName() : "";
  if (name.starts_with("__") || name == StringRef(info_of(Builtin::is_device).name) ||
      llvm::is_contained({"abort", "terminate", "abs", "labs", "llabs"}, name))
    return true;
  const SourceManager& sources = function.getASTContext().getSourceManager();
  // The presumed location names the header in preprocessed source too.
  const PresumedLoc place = sources.getPresumedLoc(function.getFirstDecl()->getLocation());
  const StringRef file = llvm::sys::path::filename(place.isValid() ? place.getFilename() : "");
  return function.isExternC() && (file.contains("math") || file.contains("complex") || file.starts_with("string") ||
                                  (!is_library(function) && function.getBuiltinID() != 0));
}

bool allocates(const CXXRecordDecl& record) {
  return record.isInStdNamespace() && record.getIdentifier() &&
         llvm::is_contained({"vector", "basic_string", "deque", "list", "map", "set", "unordered_map", "unordered_set"},
                            record.getName());
}

/// The member of a template may still be waiting for its instantiation.
bool is_defined_elsewhere(const VarDecl& variable) {
  return variable.hasDefinition() == VarDecl::DeclarationOnly && !variable.getAnyInitializer() &&
         !variable.getTemplateInstantiationPattern();
}

bool lives_on_device(const CXXRecordDecl& record) {
  const std::string name = record.getQualifiedNameAsString();
  return name == "sycl::ext::oneapi::experimental::device_global" ||
         name == "sycl::ext::oneapi::experimental::work_group_static";
}

/// Returns the function that a call runs, if the source determines it.
const FunctionDecl* target_of(const Stmt& node, const ASTContext& context) {
  const auto* call = dyn_cast<CallExpr>(&node);
  const FunctionDecl* callee = callee_of(node);
  if (Expr::EvalResult value;
      call && !callee && call->getCallee()->EvaluateAsRValue(value, context) && value.Val.isLValue())
    return dyn_cast_or_null<FunctionDecl>(value.Val.getLValueBase().dyn_cast<const ValueDecl*>());
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
  if (!call || !method || !method->isVirtual()) return callee;
  const auto* member = dyn_cast<MemberExpr>(call->getCallee()->IgnoreParenImpCasts());
  if (member && member->hasQualifier()) return callee;
  return method->getDevirtualizedMethod(member ? member->getBase() : call->getArg(0), false);
}

} // namespace

void report_rule(DiagnosticsEngine& engine, SourceLocation place, const llvm::Twine& problem, const llvm::Twine& fix,
                 DiagnosticsEngine::Level level) {
  engine.Report(place, engine.getCustomDiagID(level, "%0")) << problem.str();
  engine.Report(engine.getCustomDiagID(DiagnosticsEngine::Note, "%0")) << fix.str();
}

CodeRules::CodeRules(Sema& sema, bool allows_function_pointers)
    : sema_(sema), allows_function_pointers_(allows_function_pointers) {}

void CodeRules::check(const FunctionDecl& entry, const std::string& kernel_name) {
  kernel_name_ = kernel_name;
  enter(entry, {});
}

void CodeRules::refuse(SourceLocation place, const llvm::Twine& problem, const llvm::Twine& fix) {
  DiagnosticsEngine& engine = sema_.getDiagnostics();
  report_rule(engine, place, problem, fix);
  const unsigned note = engine.getCustomDiagID(DiagnosticsEngine::Note, "%0");
  const auto* const kernel = llvm::find_if(stack_, [](const Frame& frame) { return !is_library(*frame.function); });
  for (const Frame* frame = &stack_.back(); frame > kernel; --frame) {
    if (is_library(*frame[-1].function)) continue;
    const FunctionDecl* callee = frame->function;
    engine.Report(frame->called_at, note)
        << (isLambdaCallOperator(callee) ? "the lambda" : quoted(*callee)) + " is called here";
  }
  if (kernel != stack_.end())
    engine.Report(kernel->function->getLocation(), note) << "in the kernel '" + kernel_name_ + "'";
}

void CodeRules::enter(const FunctionDecl& function, SourceLocation called_at) {
  const FunctionDecl* definition = nullptr;
  if (!function.hasBody(definition) || !is_running_.try_emplace(function.getCanonicalDecl(), true).second) return;
  const bool is_user_code = !is_library(*definition);
  if (!is_user_code || !hides_host_code(definition->getBody())) {
    stack_.push_back({definition, called_at, is_user_code});
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(definition))
      for (const CXXCtorInitializer* initializer : constructor->inits()) visit(initializer->getInit());
    visit(definition->getBody());
    stack_.pop_back();
  }
  is_running_[function.getCanonicalDecl()] = false;
}

void CodeRules::check_call(const Stmt& node, const FunctionDecl& callee) {
  const SourceLocation place = cast<Expr>(node).getExprLoc();
  if (is_running_.lookup(callee.getCanonicalDecl()) && !is_library(callee))
    refuse(place, "a kernel cannot use recursion, and " + quoted(callee) + " is called from itself",
           "write it as a loop");
  else if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&callee);
           constructor && allocates(*constructor->getParent()))
    refuse(place, "a kernel cannot allocate, as " + quoted(*constructor->getParent()) + " does",
           "use a std::array, a local_accessor or USM");
  else if (!callee.isDefined() && !may_have_device_code(callee))
    refuse(place, "a kernel cannot call " + quoted(callee) + ", which exists only on the host",
           callee.getBuiltinID() == clang::Builtin::BIprintf ? "use sycl::ext::oneapi::experimental::printf"
           : is_library(callee) ? "call it under '#ifndef __SYCL_DEVICE_ONLY__' or 'if (!candor::is_device())'"
                                : "define it in this file or a header, or declare and define it with SYCL_EXTERNAL");
}

void CodeRules::check_construct(const Stmt& node) {
  const SourceLocation place = node.getBeginLoc();
  const auto* creation = dyn_cast<CXXNewExpr>(&node);
  const auto* conversion = dyn_cast<CXXDynamicCastExpr>(&node);
  const auto* query = dyn_cast<CXXTypeidExpr>(&node);
  if (isa<CXXThrowExpr>(node))
    refuse(place, "a kernel cannot throw", "use assert, or write a flag that the host reads");
  if ((creation && !creation->getOperatorNew()->isReservedGlobalPlacementOperator() &&
       !creation->getOperatorNew()->isDefined()) ||
      (isa<CXXDeleteExpr>(node) && !cast<CXXDeleteExpr>(node).getOperatorDelete()->isDefined()))
    refuse(place, llvm::Twine("a kernel cannot allocate or free, as '") + (creation ? "new" : "delete") + "' does",
           "use a variable, a local_accessor, or USM from the host");
  if ((conversion && conversion->getCastKind() == CK_Dynamic) || (query && query->isPotentiallyEvaluated()))
    refuse(place, "a kernel has no run-time type information", "use static_cast, or a std::variant");
  if (isa<AsmStmt>(node))
    refuse(place, "a kernel cannot hold inline assembly", "put it under 'if (!candor::is_device())'");
  if (const auto* declarations = dyn_cast<DeclStmt>(&node))
    for (const Decl* declaration : declarations->decls())
      if (const auto* variable = dyn_cast<VarDecl>(declaration); variable && variable->getType()->isVariableArrayType())
        refuse(variable->getLocation(), "a kernel cannot have a variable-length array",
               "give it a constant size, or use a local_accessor");
}

void CodeRules::check_variable(const Stmt& node) {
  const auto* name = dyn_cast<DeclRefExpr>(&node);
  const auto* member = dyn_cast<MemberExpr>(&node);
  const auto* variable = dyn_cast_or_null<VarDecl>(name ? name->getDecl() : member ? member->getMemberDecl() : nullptr);
  if (!variable || !variable->hasGlobalStorage() || (name ? name->isNonOdrUse() : member->isNonOdrUse()) != NOUR_None)
    return;
  const CXXRecordDecl* record = variable->getType()->getAsCXXRecordDecl();
  if (record && record->hasDefinition() && record->isEmpty()) return; // An empty object has nothing to read.
  if (record && lives_on_device(*record)) return;
  const VarDecl* initialized = variable->getInitializingDeclaration();
  const bool is_const = variable->getType().isConstant(sema_.Context) || variable->getType()->isReferenceType();
  if (is_const && is_defined_elsewhere(*variable))
    return refuse(
        cast<Expr>(node).getExprLoc(), "a kernel cannot use " + quoted(*variable) + ", whose value is in another file",
        "define it in a header as 'inline constexpr'; SYCL_EXTERNAL shares only functions and device_global variables");
  if (is_const && (!initialized || !initialized->hasInit() || initialized->hasConstantInitialization())) return;
  refuse(cast<Expr>(node).getExprLoc(),
         "a kernel cannot use " + quoted(*variable) + ", a " + (variable->isStaticLocal() ? "static" : "global") +
             " variable that " + (is_const ? "gets its value on the host" : "is mutable"),
         "make it constexpr, or copy it into a local variable for the kernel to capture");
}

void CodeRules::visit(const Stmt* node) {
  if (!node || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr, RequiresExpr>(node)) return;
  const ASTContext& context = sema_.Context;
  const bool is_user_code = stack_.back().is_user_code;
  if (const auto* branch = dyn_cast<IfStmt>(node)) {
    if (branch->isConsteval()) return visit(branch->isNegatedConsteval() ? branch->getThen() : branch->getElse());
    const std::optional<bool> taken = is_user_code || branch->isConstexpr() ? outcome_of(branch->getCond(), context)
                                                                            : value_on_device(branch->getCond());
    if (taken) {
      visit(branch->getInit());
      visit(*taken ? branch->getThen() : branch->getElse());
      return;
    }
  }
  if (const auto* choice = dyn_cast<ConditionalOperator>(node); choice && is_user_code)
    if (const std::optional<bool> taken = outcome_of(choice->getCond(), context))
      return visit(*taken ? choice->getTrueExpr() : choice->getFalseExpr());
  // The right side of `false && x` or `true || x` never runs.
  if (const auto* both = dyn_cast<BinaryOperator>(node);
      both && is_user_code && both->isLogicalOp() &&
      outcome_of(both->getLHS(), context) == (both->getOpcode() == BO_LOr))
    return;

  if (isa<CallExpr, CXXConstructExpr, CXXInheritedCtorInitExpr>(node)) {
    const auto& call = cast<Expr>(*node);
    const FunctionDecl* target = target_of(call, context);
    if (target && target->isConstexpr() && !is_library(*target) && call.isEvaluatable(context)) return;
    if (target && is_user_code) check_call(call, *target);
    if (target) enter(*target, call.getExprLoc());
    const auto* plain = dyn_cast<CallExpr>(node);
    if (!target && is_user_code && !allows_function_pointers_ &&
        !isa<CXXPseudoDestructorExpr>(plain->getCallee()->IgnoreParens())) {
      const FunctionDecl* method = callee_of(call);
      refuse(call.getExprLoc(),
             method ? "a kernel cannot call the virtual function " + quoted(*method)
                    : "a kernel cannot call through a function pointer",
             method ? "use a template or a std::variant, or make the class final"
                    : "call the function by its name, or pass a lambda");
    }
  }
  if (is_user_code) {
    check_construct(*node);
    check_variable(*node);
  }
  if (isa<CXXThrowExpr>(node) || (isa<CXXTypeidExpr>(node) && !cast<CXXTypeidExpr>(node)->isPotentiallyEvaluated()))
    return;
  const auto* lambda = dyn_cast<LambdaExpr>(node); // A lambda's body counts where it is called.
  for (const Stmt* child : node->children())
    if (!lambda || child != lambda->getBody()) visit(child);
}

} // namespace candor
