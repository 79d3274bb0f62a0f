#include "compiler/plugin/attribute_values.hpp"

#include "compiler/plugin/annotations.hpp"
#include "format/aspect_names.hpp"

#include <clang/AST/Attr.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/Template.h>

namespace candor {
namespace {

using namespace clang;

/// Returns the instantiation of a local variable of an enclosing template. It is found by its place in the source.
VarDecl* instantiated_local(const FunctionDecl& function, const VarDecl& pattern) {
  for (const DeclContext* context = function.getParent(); context; context = context->getParent()) {
    if (!context->isFunctionOrMethod()) continue;
    for (Decl* declaration : context->decls())
      if (auto* variable = dyn_cast<VarDecl>(declaration); variable && variable->getLocation() == pattern.getLocation())
        return variable;
  }
  return nullptr;
}

/// The key of each of these has its name, followed by `_key` (sycl/ext/oneapi/kernel_properties/properties.hpp).
constexpr StringRef kernel_properties[] = {
    "work_group_size", "work_group_size_hint", "max_work_group_size", "max_linear_work_group_size",
    "sub_group_size",  "device_has",           "nd_range_kernel",     "single_task_kernel",
    "range_kernel"};

/// Returns nothing unless the type is an instance of a class template of that name.
ArrayRef<TemplateArgument> template_arguments_of(QualType type, StringRef name) {
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && record->getName() == name ? record->getTemplateArgs().asArray() : ArrayRef<TemplateArgument>();
}

class Reader {
public:
  Reader(Sema& sema, const FunctionDecl& function)
      : sema_(sema), function_(function), location_(function.getLocation()) {}

  Attributes found;

  template <class Annotation> void read(const Annotation& attribute) {
    StringRef name = attribute.getAnnotation();
    if (!name.consume_front(annotation::attribute)) return;
    const bool is_sizes = name != "device_has" && name != "property";
    if (is_sizes) found.kernel_only = name;
    if (name == "vec_type_hint") return; // No target has a use for this hint.
    name_ = name;
    location_ = attribute.getLocation();

    SmallVector<Expr*, 4> arguments(attribute.args());
    if (llvm::any_of(arguments, [](const Expr* e) { return e->isInstantiationDependent(); }) && !instantiate(arguments))
      return;
    if (name == "property") {
      if (!read_property(arguments.front()->getType())) report_error("is not one of a kernel");
      return;
    }
    std::vector<uint64_t> values;
    for (const Expr* argument : arguments) {
      Expr::EvalResult result;
      if (argument->isValueDependent() || !argument->EvaluateAsInt(result, sema_.Context))
        return report_error("takes constant integers");
      if (is_sizes && !result.Val.getInt().isStrictlyPositive()) return report_error("takes positive sizes");
      values.push_back(result.Val.getInt().getLimitedValue());
    }
    store(values);
  }

  /// Reads a `property_value<Key, std::integral_constant<T, value>...>`. Returns false if it is no kernel property.
  bool read_property(QualType type) {
    const ArrayRef<TemplateArgument> arguments = template_arguments_of(type, "property_value");
    if (arguments.empty()) return false;
    name_ = arguments[0].getAsType()->getAsCXXRecordDecl()->getName();
    if (!name_.consume_back("_key") || !llvm::is_contained(kernel_properties, name_)) return false;
    std::vector<uint64_t> values;
    for (const TemplateArgument& constant : arguments[1].pack_elements())
      values.push_back(
          template_arguments_of(constant.getAsType(), "integral_constant")[1].getAsIntegral().getLimitedValue());
    store(values);
    return true;
  }

private:
  /// Instantiates the arguments of a type's annotation, which Clang leaves as they were in the template. Returns false
  /// after an error.
  bool instantiate(SmallVectorImpl<Expr*>& arguments) {
    const Sema::ContextRAII context(sema_, const_cast<FunctionDecl*>(&function_));
    const EnterExpressionEvaluationContext constant(sema_, Sema::ExpressionEvaluationContext::ConstantEvaluated);
    const Sema::InstantiatingTemplate instantiating(sema_, location_, const_cast<FunctionDecl*>(&function_));
    LocalInstantiationScope scope(sema_);
    llvm::SmallPtrSet<const VarDecl*, 4> bound;
    for (const Expr* argument : arguments) bind_locals(argument, scope, bound);

    SmallVector<Expr*, 4> instantiated;
    const bool has_failed = sema_.SubstExprs(arguments, false, template_arguments(), instantiated);
    // Clang would take a local constant that is a whole argument for a use, and try to capture it in the finished
    // lambda.
    sema_.DiscardCleanupsInEvaluationContext();
    if (!has_failed) arguments = instantiated;
    return !has_failed;
  }

  /// Returns the arguments of all templates around the function. Clang's own list stops at a generic lambda.
  MultiLevelTemplateArgumentList template_arguments() const {
    MultiLevelTemplateArgumentList levels;
    for (auto* context = cast<DeclContext>(const_cast<FunctionDecl*>(&function_)); context;
         context = context->getParent()) {
      if (auto* function = dyn_cast<FunctionDecl>(context); function && function->getTemplateSpecializationArgs())
        levels.addOuterTemplateArguments(function, function->getTemplateSpecializationArgs()->asArray(), false);
      if (auto* record = dyn_cast<ClassTemplateSpecializationDecl>(context);
          record && !record->isExplicitSpecialization())
        levels.addOuterTemplateArguments(record, record->getTemplateInstantiationArgs().asArray(), false);
    }
    return levels;
  }

  void bind_locals(const Stmt* node, LocalInstantiationScope& scope, llvm::SmallPtrSetImpl<const VarDecl*>& bound) {
    if (!node) return;
    const auto* reference = dyn_cast<DeclRefExpr>(node);
    const auto* local = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
    if (local && local->isLocalVarDeclOrParm() && bound.insert(local).second)
      if (VarDecl* instantiated = instantiated_local(function_, *local)) scope.InstantiatedLocal(local, instantiated);
    for (const Stmt* child : node->children()) bind_locals(child, scope, bound);
  }

  /// Stores the values of the attribute or the property `name_`.
  void store(const std::vector<uint64_t>& values) {
    if (name_ == "device_has") {
      if (llvm::any_of(values, [](uint64_t value) { return value >= std::size(aspect_names); }))
        return report_error("takes values of sycl::aspect");
      if (!found.device_has) found.device_has.emplace();
      for (const uint64_t aspect : values)
        if (!llvm::is_contained(*found.device_has, aspect)) found.device_has->push_back(aspect);
    } else if (llvm::is_contained(values, 0)) {
      report_error("takes positive sizes");
    } else if (name_ == "single_task_kernel") {
      found.kind = KernelKind::single_task;
    } else if (name_.ends_with("range_kernel")) {
      if (values.size() != 1 || values[0] > 3) return report_error("takes 1, 2 or 3 dimensions");
      found.kind = name_ == "range_kernel" ? KernelKind::range : KernelKind::nd_range;
      found.dimensions = values[0];
    } else if (name_.ends_with("sub_group_size")) {
      if (values.size() != 1) return report_error("takes one size");
      set_once(found.required_sub_group_size, static_cast<uint32_t>(std::min<uint64_t>(values[0], UINT32_MAX)));
    } else if (name_ == "max_linear_work_group_size") {
      if (values.size() != 1) return report_error("takes one size");
      set_once(found.max_linear_group_size, values[0]);
    } else {
      if (values.empty() || values.size() > 3) return report_error("takes one to three sizes");
      set_once(name_ == "work_group_size_hint"  ? found.group_size_hint
               : name_ == "max_work_group_size" ? found.max_group_size
                                                : found.required_group_size,
               values);
    }
  }

  template <class T> void set_once(T& field, const T& value) {
    if (field != T() && field != value) return report_error("contradicts another attribute or property of the kernel");
    field = value;
  }

  void report_error(StringRef rule) {
    DiagnosticsEngine& engine = sema_.getDiagnostics();
    engine.Report(location_, engine.getCustomDiagID(DiagnosticsEngine::Error, "'sycl::%0' %1")) << name_ << rule;
  }

  Sema& sema_;
  const FunctionDecl& function_;
  StringRef name_;
  SourceLocation location_;
};

} // namespace

Attributes read_attributes(Sema& sema, const FunctionDecl& function) {
  Reader reader(sema, function);
  for (const auto* attribute : function.getMostRecentDecl()->specific_attrs<AnnotateAttr>()) reader.read(*attribute);
  for (const FunctionDecl* declaration : function.redecls()) {
    const TypeSourceInfo* written = declaration->getTypeSourceInfo();
    if (!written) continue;
    for (auto type = written->getTypeLoc().getAsAdjusted<AttributedTypeLoc>(); type;
         type = type.getModifiedLoc().getAsAdjusted<AttributedTypeLoc>())
      if (const auto* attribute = type.getAttrAs<AnnotateTypeAttr>()) reader.read(*attribute);
  }
  return reader.found;
}

void add_properties(Sema& sema, const FunctionDecl& function, QualType list, Attributes& attributes) {
  if (list->isVoidType()) return;
  Reader reader(sema, function);
  reader.found = attributes;
  const QualType pack = template_arguments_of(list, "properties")[0].getAsType();
  for (const TemplateArgument& property : template_arguments_of(pack, "property_pack")[0].pack_elements())
    reader.read_property(property.getAsType());
  attributes = reader.found;
}

bool is_in_candor_detail(const NamedDecl& declaration) {
  return StringRef(declaration.getQualifiedNameAsString()).starts_with("candor::detail::");
}

} // namespace candor
