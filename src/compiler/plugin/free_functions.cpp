#include "compiler/plugin/free_functions.hpp"

#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/captures.hpp"
#include "compiler/plugin/element_types.hpp"
#include "compiler/plugin/kernels.hpp"
#include "compiler/plugin/walking.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

namespace candor {
namespace {

using namespace clang;

/// Returns the template argument of `type` if that is an instance of Candor's template `name`, and otherwise null.
const TemplateArgument* argument_of(QualType type, StringRef name) {
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && record->getName() == name && is_in_candor_detail(*record) ? &record->getTemplateArgs()[0] : nullptr;
}

Parameter::Kind kind_of(QualType type) {
  if (type->isPointerType()) return Parameter::Kind::pointer;
  if (type->isIntegralOrEnumerationType()) return Parameter::Kind::integer;
  if (type->isRealFloatingType()) return Parameter::Kind::floating;
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const std::string name = record ? record->getQualifiedNameAsString() : "";
  if (name == "sycl::accessor") return Parameter::Kind::accessor;
  if (name == "sycl::local_accessor") return Parameter::Kind::local_accessor;
  return name == "sycl::ext::oneapi::experimental::work_group_memory" ? Parameter::Kind::work_group_memory
                                                                      : Parameter::Kind::object;
}

/// Returns the type of a value, or of what a pointer or a local accessor refers to.
QualType element_type(QualType type) {
  if (kind_of(type) == Parameter::Kind::local_accessor)
    type = cast<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())->getTemplateArgs()[0].getAsType();
  return type->isPointerType() ? type->getPointeeType() : type;
}

/// Reports each query in the user's own code that has fewer dimensions than the kernel, and so repeats its ids.
void check_queries(const Stmt* node, const FunctionDecl& kernel, unsigned dimensions,
                   llvm::SmallPtrSetImpl<const FunctionDecl*>& seen) {
  if (!node) return;
  for (const Stmt* child : node->children()) check_queries(child, kernel, dimensions, seen);
  const FunctionDecl* callee = callee_of(*node);
  if (!callee) return;
  const ASTContext& context = kernel.getASTContext();
  if (!context.getSourceManager().isInSystemHeader(callee->getLocation())) {
    if (seen.insert(callee).second) check_queries(callee->getBody(), kernel, dimensions, seen);
    return;
  }
  const StringRef queries[] = {"get_nd_item", "get_work_group", "this_nd_item", "this_group"};
  const TemplateArgumentList* arguments = callee->getTemplateSpecializationArgs();
  if (!arguments || !callee->getIdentifier() || !llvm::is_contained(queries, callee->getName()) ||
      arguments->get(0).getKind() != TemplateArgument::Integral || arguments->get(0).getAsIntegral() >= dimensions)
    return;
  DiagnosticsEngine& engine = context.getDiagnostics();
  engine.Report(node->getBeginLoc(),
                engine.getCustomDiagID(DiagnosticsEngine::Error,
                                       "%0 has fewer dimensions than the nd_range_kernel<%1> %2: write %3<%1>()"))
      << callee << dimensions << &kernel << callee->getName();
}

} // namespace

void find_property_functions(Decl& declaration, std::vector<FunctionDecl*>& found) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
    if (declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation())) return;
    for (Decl* inner : cast<DeclContext>(declaration).decls()) find_property_functions(*inner, found);
  }
  auto* function = dyn_cast<FunctionDecl>(&declaration);
  if (!function || !function->doesThisDeclarationHaveABody() || function->isTemplated() ||
      function->isTemplateInstantiation())
    return;
  const auto is_property = [](const AnnotateAttr* attribute) {
    return attribute->getAnnotation() == annotation::property;
  };
  if (llvm::any_of(function->specific_attrs<AnnotateAttr>(), is_property)) found.push_back(function);
}

void instantiate_entry_for(Sema& sema, FunctionDecl& function) {
  ASTContext& context = sema.Context;
  auto* pattern = find_in_candor_detail<FunctionTemplateDecl>(context, "record_of_function");
  if (!pattern || !read_attributes(sema, function).kind) return;
  const TemplateArgument arguments[] = {
      {function.getCanonicalDecl(), context.getPointerType(function.getType()).getCanonicalType()},
      QualType(context.getCanonicalTagType(find_in_candor_detail<CXXRecordDecl>(context, "unnamed_kernel")))};
  const SourceLocation place = function.getLocation();
  if (FunctionDecl* made =
          sema.InstantiateFunctionDeclaration(pattern, TemplateArgumentList::CreateCopy(context, arguments), place))
    sema.InstantiateFunctionDefinition(place, made, /*Recursive=*/true);
}

const FunctionDecl* function_of(const FunctionDecl& entry) {
  const TemplateArgument* function = argument_of(kernel_type_of(entry), "function_tag");
  if (!function || function->getKind() != TemplateArgument::Declaration) return nullptr;
  const auto* declared = cast<FunctionDecl>(function->getAsDecl());
  return declared->getDefinition() ? declared->getDefinition() : declared->getMostRecentDecl();
}

void describe_function(const FunctionDecl& entry, const Attributes& attributes, KernelFacts& facts) {
  ASTContext& context = entry.getASTContext();
  const FunctionDecl& function = *function_of(entry);
  if (!attributes.kind) {
    DiagnosticsEngine& engine = context.getDiagnostics();
    engine.Report(function.getLocation(),
                  engine.getCustomDiagID(DiagnosticsEngine::Error,
                                         "%0 is used as a kernel, and needs SYCL_EXT_ONEAPI_FUNCTION_PROPERTY with "
                                         "nd_range_kernel<N> or single_task_kernel"))
        << &function;
    return;
  }
  llvm::SmallPtrSet<const FunctionDecl*, 8> seen;
  check_queries(function.getBody(), function, attributes.dimensions, seen);
  facts.kind = *attributes.kind;
  facts.dimensions = attributes.dimensions;
  facts.function = ASTNameGenerator(context).getName(&function);
  if (const TemplateArgument* position = argument_of(name_type_of(entry), "registered_as"))
    facts.registered = position->getAsIntegral().getZExtValue();

  facts.captures.clear();
  facts.integers.clear();
  facts.local_shapes.clear();
  const CXXRecordDecl* body = body_type_of(entry)->getAsCXXRecordDecl();
  for (const auto& [slot, declared] : llvm::zip(body->bases(), function.parameters())) {
    const QualType type = declared->getType().getCanonicalType().getUnqualifiedType();
    const Parameter& parameter = facts.parameters.emplace_back(
        declared->getNameAsString(), type.getAsString(context.getPrintingPolicy()), kind_of(type),
        context.getASTRecordLayout(body).getBaseClassOffset(slot.getType()->getAsCXXRecordDecl()).getQuantity(),
        context.getTypeSizeInChars(type).getQuantity(), element_name(context, element_type(type)),
        type->isPointerType() && type->getPointeeType().isConstant(context),
        type->isPointerType() || kind_of(type) == Parameter::Kind::object ? element_layout(context, element_type(type))
                                                                          : "");
    describe_captures(context, type, parameter.offset, parameter.name, facts);
  }
}

} // namespace candor
