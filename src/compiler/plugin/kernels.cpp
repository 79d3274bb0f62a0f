#include "compiler/plugin/kernels.hpp"

#include "compiler/plugin/aspects.hpp"
#include "compiler/plugin/captures.hpp"
#include "compiler/plugin/free_functions.hpp"
#include "compiler/plugin/rules.hpp"
#include "compiler/plugin/walking.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

namespace candor {
namespace {

using namespace clang;

bool is_entry(const FunctionDecl& function) {
  return function.getIdentifier() && function.getName() == "kernel_entry" && function.getTemplateSpecializationArgs() &&
         is_in_candor_detail(function);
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
    if (is_in_candor_detail(*callee))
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
  llvm::raw_string_ostream writer(name);
  declaration.getNameForDiagnostic(writer, policy, /*Qualified=*/!declaration.getParentFunctionOrMethod());
  return name;
}

KernelFacts facts_of(Sema& sema, const FunctionDecl& entry, const Options& options, AspectFinder& aspects) {
  const ASTContext& context = entry.getASTContext();
  const ArrayRef<TemplateArgument> arguments = entry.getTemplateSpecializationArgs()->asArray();
  const CXXRecordDecl* kernel = kernel_type_of(entry)->getAsCXXRecordDecl();

  KernelFacts facts;
  facts.kind = static_cast<KernelKind>(arguments[0].getAsIntegral().getExtValue());
  facts.dimensions = arguments[1].getAsIntegral().getExtValue();
  facts.name = kernel_name(entry);
  facts.index_type = options.index_type;
  facts.closure_size = context.getTypeSizeInChars(body_type_of(entry)).getQuantity();
  describe_captures(context, body_type_of(entry), 0, "", facts);
  describe_fields(context, body_type_of(entry), kernel_type_of(entry), facts);
  facts.used_aspects = aspects.uses_of(entry);
  if (!kernel) return facts;

  if (const PresumedLoc place = context.getSourceManager().getPresumedLoc(kernel_place(entry)); place.isValid()) {
    facts.file = place.getFilename();
    facts.line = place.getLine();
  }
  llvm::SmallPtrSet<const FunctionDecl*, 16> seen;
  const FunctionDecl* function = function_of(entry);
  const FunctionDecl* called = function ? function : find_call_operator(entry.getBody(), kernel, seen);
  if (!called) return facts;
  Attributes attributes = aspects.attributes_of(*called);
  for (const TemplateArgument& list : arguments.take_back(2))
    add_properties(sema, *called, list.getAsType(), attributes);
  facts.required_group_size = attributes.required_group_size;
  facts.group_size_hint = attributes.group_size_hint;
  facts.max_group_size = attributes.max_group_size;
  facts.max_linear_group_size = attributes.max_linear_group_size;
  facts.required_sub_group_size = attributes.required_sub_group_size;
  facts.required_aspects = attributes.device_has.value_or(std::vector<uint64_t>());
  if (function) describe_function(entry, attributes, facts);
  return facts;
}

} // namespace

QualType name_type_of(const FunctionDecl& entry) { return entry.getTemplateSpecializationArgs()->get(2).getAsType(); }
QualType kernel_type_of(const FunctionDecl& entry) { return entry.getTemplateSpecializationArgs()->get(3).getAsType(); }
QualType body_type_of(const FunctionDecl& entry) { return entry.getTemplateSpecializationArgs()->get(4).getAsType(); }

std::string kernel_name(const FunctionDecl& entry) {
  if (const FunctionDecl* function = function_of(entry)) return name_of(*function);
  const TagDecl* tag = name_type_of(entry)->getAsTagDecl();
  if (!tag) return name_type_of(entry).getAsString();
  if (!is_in_candor_detail(*tag)) return name_of(*tag);
  const CXXRecordDecl* kernel = kernel_type_of(entry)->getAsCXXRecordDecl();
  if (!kernel) return "kernel";
  if (!kernel->isLambda()) return name_of(*kernel);
  for (const DeclContext* context = kernel->getParent(); context; context = context->getParent())
    if (const auto* function = dyn_cast<FunctionDecl>(context); function && !isLambdaCallOperator(function))
      return name_of(*function);
  const auto* variable = dyn_cast_or_null<NamedDecl>(kernel->getLambdaContextDecl());
  return variable ? name_of(*variable) : "lambda";
}

SourceLocation kernel_place(const FunctionDecl& entry) {
  if (const FunctionDecl* function = function_of(entry)) return function->getLocation();
  const CXXRecordDecl* kernel = kernel_type_of(entry)->getAsCXXRecordDecl();
  return kernel ? kernel->getLocation() : SourceLocation();
}

std::vector<KernelFacts> describe_kernels(CompilerInstance& compiler, const Options& options, const Entries& entries) {
  AspectFinder aspects(compiler.getSema());
  CodeRules rules(compiler.getSema(), options.allows_function_pointers);
  llvm::SmallPtrSet<const CXXRecordDecl*, 16> closures;
  std::vector<KernelFacts> all;
  for (const FunctionDecl* entry : entries) {
    const KernelFacts& facts = all.emplace_back(facts_of(compiler.getSema(), *entry, options, aspects));
    if (options.defers_errors) continue;
    if (const CXXRecordDecl* closure = kernel_type_of(*entry)->getAsCXXRecordDecl();
        closure && facts.function.empty() && closures.insert(closure).second)
      check_captures(compiler.getSema(), kernel_type_of(*entry), closure->getLocation());
    rules.check(*entry, facts.name);
  }
  aspects.check_functions_in(*compiler.getASTContext().getTranslationUnitDecl());
  return all;
}

bool KernelConsumer::HandleTopLevelDecl(DeclGroupRef group) {
  for (Decl* declaration : group) {
    if (auto* function = dyn_cast<FunctionDecl>(declaration); function && is_entry(*function))
      entries_.insert(function);
    find_property_functions(*declaration, property_functions_);
    contraction_.mark(*declaration);
  }
  return true;
}

void KernelConsumer::HandleInlineFunctionDefinition(FunctionDecl* function) { contraction_.mark(*function); }

void KernelConsumer::HandleTranslationUnit(ASTContext& context) {
  if (compiler_.getDiagnostics().hasErrorOccurred()) return;
  for (FunctionDecl* function : std::exchange(property_functions_, {}))
    instantiate_entry_for(compiler_.getSema(), *function);
  if (compiler_.getDiagnostics().hasErrorOccurred()) return;

  // No consumer is told of the entries that a precompiled header or a module has instantiated.
  if (const auto* pattern =
          context.getExternalSource() ? find_in_candor_detail<FunctionTemplateDecl>(context, "kernel_entry") : nullptr)
    for (FunctionDecl* entry : pattern->specializations())
      if (FunctionDecl* definition = entry->getDefinition()) entries_.insert(definition);
  handle_kernels(entries_.takeVector());
}

} // namespace candor
