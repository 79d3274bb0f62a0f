// The front-end half of the plugin: it records on each kernel's entry what only the AST knows.
#include "compiler/format/facts.hpp"
#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/aspects.hpp"
#include "compiler/plugin/attribute_spelling.hpp"
#include "compiler/plugin/captures.hpp"
#include "compiler/plugin/free_functions.hpp"
#include "compiler/plugin/rules.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/Sema.h>

namespace candor {
namespace {

using namespace clang;

bool is_entry(const FunctionDecl& function) {
  return function.getIdentifier() && function.getName() == "kernel_entry" && function.getTemplateSpecializationArgs() &&
         is_ours(function);
}

/// Follows calls through Candor's own wrappers to the call operator that they chose from the user's kernel.
const FunctionDecl* find_call_operator(const Stmt* node, const CXXRecordDecl* kernel,
                                       llvm::SmallPtrSetImpl<const FunctionDecl*>& seen) {
  if (!node) return nullptr;
  const auto* call = dyn_cast<CallExpr>(node);
  if (const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr; callee && seen.insert(callee).second) {
    if (isa<CXXOperatorCallExpr>(call) && callee->getOverloadedOperator() == OO_Call &&
        call->getArg(0)->IgnoreImpCasts()->getType()->getAsCXXRecordDecl() == kernel)
      return callee;
    if (is_ours(*callee))
      if (const FunctionDecl* found = find_call_operator(callee->getBody(), kernel, seen)) return found;
  }
  for (const Stmt* child : node->children())
    if (const FunctionDecl* found = find_call_operator(child, kernel, seen)) return found;
  return nullptr;
}

std::string name_of(const NamedDecl& declaration) {
  PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream stream(name);
  declaration.getNameForDiagnostic(stream, policy, /*Qualified=*/!declaration.getParentFunctionOrMethod());
  return name;
}

/// The user's name for the kernel; else a functor's class; else what a lambda is written in.
std::string kernel_name(QualType name, const CXXRecordDecl* kernel) {
  const TagDecl* tag = name->getAsTagDecl();
  if (!tag) return name.getAsString();
  if (!is_ours(*tag)) return name_of(*tag);
  if (!kernel) return "kernel";
  if (!kernel->isLambda()) return name_of(*kernel);
  for (const DeclContext* context = kernel->getParent(); context; context = context->getParent())
    if (const auto* function = dyn_cast<FunctionDecl>(context); function && !isLambdaCallOperator(function))
      return name_of(*function);
  const auto* variable = dyn_cast_or_null<NamedDecl>(kernel->getLambdaContextDecl());
  return variable ? name_of(*variable) : "lambda";
}

/// From the driver.
struct Options {
  IndexType index_type = IndexType::size;
  bool defers_errors = false;
  bool allows_function_pointers = false;
};

class Consumer : public ASTConsumer {
public:
  Consumer(CompilerInstance& compiler, Options options) : compiler_(compiler), options_(options) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group) {
      if (auto* function = dyn_cast<FunctionDecl>(declaration); function && is_entry(*function))
        entries_.push_back(function);
      find_property_functions(*declaration, property_functions_);
    }
    return true;
  }

  // By now every template is instantiated. Code generation comes after this, since only templates use an entry.
  void HandleTranslationUnit(ASTContext& context) override {
    if (compiler_.getDiagnostics().hasErrorOccurred()) return;
    for (FunctionDecl* function : std::exchange(property_functions_, {}))
      instantiate_entry_for(compiler_.getSema(), *function);
    if (compiler_.getDiagnostics().hasErrorOccurred()) return;
    AspectFinder aspects(compiler_.getSema());
    CodeRules rules(compiler_.getSema(), options_.allows_function_pointers);
    llvm::SmallPtrSet<const CXXRecordDecl*, 16> closures;
    for (FunctionDecl* entry : std::exchange(entries_, {})) {
      const KernelFacts facts = facts_of(*entry, aspects);
      entry->addAttr(AnnotateAttr::CreateImplicit(context, annotation::kernel.str() + encode(facts), nullptr, 0));
      if (options_.defers_errors) continue;
      const QualType kernel = entry->getTemplateSpecializationArgs()->get(3).getAsType();
      if (const CXXRecordDecl* closure = kernel->getAsCXXRecordDecl();
          closure && facts.function.empty() && closures.insert(closure).second)
        check_captures(compiler_.getSema(), kernel, closure->getLocation());
      rules.check(*entry, facts.name);
    }
    aspects.check_functions_in(*context.getTranslationUnitDecl());
  }

private:
  KernelFacts facts_of(const FunctionDecl& entry, AspectFinder& aspects) const {
    const ASTContext& context = entry.getASTContext();
    const ArrayRef<TemplateArgument> arguments = entry.getTemplateSpecializationArgs()->asArray();
    const CXXRecordDecl* kernel = arguments[3].getAsType()->getAsCXXRecordDecl();
    const QualType body = arguments[4].getAsType();

    KernelFacts facts;
    facts.kind = static_cast<KernelKind>(arguments[0].getAsIntegral().getExtValue());
    facts.dimensions = arguments[1].getAsIntegral().getExtValue();
    facts.name = kernel_name(arguments[2].getAsType(), kernel);
    facts.index_type = options_.index_type;
    facts.contract = compiler_.getLangOpts().getDefaultFPContractMode() != LangOptions::FPM_Off;
    facts.closure_size = context.getTypeSizeInChars(body).getQuantity();
    describe_captures(context, body, 0, "", facts);
    facts.used_aspects = aspects.uses_of(entry);
    if (!kernel) return facts;

    const FunctionDecl* function = function_of(entry);
    const SourceLocation location = function ? function->getLocation() : kernel->getLocation();
    if (const PresumedLoc place = context.getSourceManager().getPresumedLoc(location); place.isValid()) {
      facts.file = place.getFilename();
      facts.line = place.getLine();
    }
    llvm::SmallPtrSet<const FunctionDecl*, 16> seen;
    const FunctionDecl* called = function ? function : find_call_operator(entry.getBody(), kernel, seen);
    if (!called) return facts;
    const Attributes& attributes = aspects.attributes_of(*called);
    facts.required_group_size = attributes.required_group_size;
    facts.group_size_hint = attributes.group_size_hint;
    facts.required_sub_group_size = attributes.required_sub_group_size;
    facts.required_aspects = attributes.device_has.value_or(std::vector<uint64_t>());
    if (function) {
      facts.name = name_of(*function);
      describe_function(entry, attributes, facts);
    }
    return facts;
  }

  CompilerInstance& compiler_;
  Options options_;
  std::vector<FunctionDecl*> entries_;
  std::vector<FunctionDecl*> property_functions_;
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance&, const std::vector<std::string>& arguments) override {
    for (const std::string& argument : arguments) {
      if (argument == "index=int") options_.index_type = IndexType::int32;
      if (argument == "index=uint") options_.index_type = IndexType::uint32;
      options_.defers_errors |= argument == "defer-errors";
      options_.allows_function_pointers |= argument == "function-pointers";
    }
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef) override {
    if (!compiler.getLangOpts().CPlusPlus) return std::make_unique<ASTConsumer>();
    // Kernels always have line tables. This level puts lines into the IR and nothing into the object file.
    if (compiler.getCodeGenOpts().getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
      compiler.getCodeGenOpts().setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    respell_kernel_attributes(compiler.getPreprocessor(), compiler.getFrontendOpts().Inputs[0].isPreprocessed());
    return std::make_unique<Consumer>(compiler, options_);
  }

  Options options_;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): Clang has no other way to find a plugin
const FrontendPluginRegistry::Add<Action> registration("candor", "records the facts of SYCL kernels");

} // namespace
} // namespace candor
