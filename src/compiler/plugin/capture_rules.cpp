#include "compiler/plugin/rules.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

namespace candor {
namespace {

using namespace clang;

class CaptureRules {
public:
  explicit CaptureRules(Sema& sema) : sema_(sema) {}

  /// Checks a captured type. `name` and `place` are those of the innermost member that the user has written.
  void check(QualType type, const std::string& name, SourceLocation place) {
    if (type->isReferenceType())
      return refuse(place, "a kernel cannot capture '" + name + "' by reference",
                    "capture a copy, with [=]; for a result, capture a pointer to USM or an accessor");
    const CXXRecordDecl* record = sema_.Context.getBaseElementType(type)->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || record->isUnion()) return;
    const bool is_plain = record->hasTrivialDestructor() && !record->hasNonTrivialCopyConstructor();
    if (!is_plain && is_declared_copyable(type, place)) return;
    if (!is_plain && !is_copied_by_members(*record))
      return refuse(place,
                    "a kernel cannot capture '" + name + "', since '" +
                        type.getUnqualifiedType().getAsString(sema_.getPrintingPolicy()) + "' is not device copyable",
                    fix_for(*record));

    const bool is_user_code = !sema_.SourceMgr.isInSystemHeader(record->getLocation());
    if (const auto* wrapper = dyn_cast<ClassTemplateSpecializationDecl>(record);
        wrapper && is_std(*record, {"optional", "variant", "tuple"}))
      return check_arguments(wrapper->getTemplateArgs().asArray(), name, place);
    for (const CXXBaseSpecifier& base : record->bases()) check(base.getType(), name, place);
    for (const FieldDecl* field : record->fields()) {
      if (!is_user_code) {
        check(field->getType(), name, place);
      } else if (!record->isLambda()) {
        check(field->getType(), name + (name.empty() ? "" : ".") + field->getNameAsString(),
              name.empty() ? field->getLocation() : place);
      } else if (const LambdaCapture& capture = *record->getCapture(field->getFieldIndex());
                 capture.getCaptureKind() == LCK_This) {
        // An explicit capture is only a warning, since the object may be in USM.
        refuse(capture.getLocation(), "a kernel captures 'this', a pointer to the host's object",
               "copy the members into local variables, or capture [*this]",
               capture.isImplicit() ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning);
      } else {
        check(field->getType(), capture.capturesVariable() ? capture.getCapturedVar()->getNameAsString() : "*this",
              capture.getLocation());
      }
    }
  }

private:
  void refuse(SourceLocation place, const llvm::Twine& problem, const llvm::Twine& fix,
              DiagnosticsEngine::Level level = DiagnosticsEngine::Error) {
    report_rule(sema_.getDiagnostics(), place, problem, fix, level);
  }

  void check_arguments(ArrayRef<TemplateArgument> arguments, const std::string& name, SourceLocation place) {
    for (const TemplateArgument& argument : arguments)
      if (argument.getKind() == TemplateArgument::Pack)
        check_arguments(argument.getPackAsArray(), name, place);
      else if (argument.getKind() == TemplateArgument::Type)
        check(argument.getAsType(), name, place);
  }

  static bool is_std(const CXXRecordDecl& record, std::initializer_list<StringRef> names) {
    return record.isInStdNamespace() && record.getIdentifier() && llvm::is_contained(names, record.getName());
  }

  /// Returns whether copying a class only copies its members, so that they decide whether it is device copyable.
  bool is_copied_by_members(const CXXRecordDecl& record) const {
    if (is_std(record, {"array", "pair", "optional", "variant", "tuple"})) return true;
    const bool is_in_candor_detail =
        record.isLambda() || StringRef(record.getQualifiedNameAsString()).starts_with("candor::detail::");
    if (!is_in_candor_detail && sema_.SourceMgr.isInSystemHeader(record.getLocation())) return false;
    const CXXDestructorDecl* destructor = record.getDestructor();
    return !(destructor && destructor->isUserProvided()) &&
           llvm::none_of(record.ctors(), [](const CXXConstructorDecl* each) {
             return each->isCopyConstructor() && each->isUserProvided();
           });
  }

  std::string fix_for(const CXXRecordDecl& record) const {
    if (record.getQualifiedNameAsString() == "sycl::buffer") return "capture an accessor to it";
    if (record.isInStdNamespace()) return "put its elements into USM or a buffer, and capture a pointer or an accessor";
    if (sema_.SourceMgr.isInSystemHeader(record.getLocation()))
      return "capture only the values that the kernel needs of it";
    return "capture only the members that the kernel needs or, if copying its bytes is right, specialise "
           "sycl::is_device_copyable";
  }

  bool is_declared_copyable(QualType type, SourceLocation place) {
    ASTContext& context = sema_.Context;
    const auto* space =
        context.getTranslationUnitDecl()->lookup(&context.Idents.get("sycl")).find_first<NamespaceDecl>();
    auto* trait = space->lookup(&context.Idents.get("is_device_copyable")).find_first<ClassTemplateDecl>();
    TemplateArgumentListInfo arguments(place, place);
    const QualType plain = context.getBaseElementType(type).getUnqualifiedType();
    arguments.addArgument({TemplateArgument(plain), context.getTrivialTypeSourceInfo(plain, place)});
    const QualType answer =
        sema_.CheckTemplateIdType(ElaboratedTypeKeyword::None, TemplateName(trait), place, arguments, nullptr, false);
    LookupResult found(sema_, &context.Idents.get("value"), place, Sema::LookupOrdinaryName);
    if (answer.isNull() || !sema_.isCompleteType(place, answer) ||
        !sema_.LookupQualifiedName(found, answer->getAsCXXRecordDecl()))
      return false;
    auto* value = found.getAsSingle<VarDecl>();
    if (value) sema_.MarkVariableReferenced(place, value);
    const APValue* result = value && value->getInit() ? value->evaluateValue() : nullptr;
    return result && result->isInt() && result->getInt().getBoolValue();
  }

  Sema& sema_;
};

} // namespace

void check_captures(Sema& sema, QualType closure, SourceLocation place) {
  CaptureRules(sema).check(closure, "", place);
}

} // namespace candor
