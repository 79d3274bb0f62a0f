#include "compiler/plugin/element_types.hpp"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/StringExtras.h>

namespace candor {
namespace {

using namespace clang;

char element_letter(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const std::string name = record ? record->getQualifiedNameAsString() : "";
  if (type->isBooleanType()) return 'b';
  if (type->isSpecificBuiltinType(BuiltinType::Char_S) || type->isSpecificBuiltinType(BuiltinType::Char_U) ||
      type->isStdByteType())
    return 'S';
  if (type->isIntegralOrEnumerationType()) return type->isSignedIntegerOrEnumerationType() ? 'i' : 'u';
  if (type->isBFloat16Type() || name == "sycl::ext::oneapi::bfloat16") return 'E';
  if (type->isRealFloatingType() || name == "sycl::half_impl::half") return 'f';
  return type->isComplexType() || (record && record->isInStdNamespace() && record->getName() == "complex") ? 'c' : 'V';
}

/// Lists the first scalars of a type.
class LayoutWriter {
public:
  explicit LayoutWriter(const ASTContext& context) : context_(context) {}

  void add(QualType type, uint64_t offset) {
    if (type->isIncompleteType()) return; // A flexible array member has no size.
    const uint64_t size = size_of(type);
    const char letter = element_letter(type);
    if (const ArrayType* array = context_.getAsArrayType(type))
      add_all(array->getElementType(), offset, size);
    else if (const auto* vector = type->getAs<VectorType>())
      add_all(vector->getElementType(), offset, size);
    else if (const auto* complex = type->getAs<ComplexType>())
      add_all(complex->getElementType(), offset, size);
    else if (const CXXRecordDecl* record = type->getAsCXXRecordDecl(); record && (letter == 'V' || letter == 'c'))
      add_members(*record, offset);
    else if ((letter != 'V' || type->isPointerType()) && !is_full())
      scalars_.push_back((letter == 'V' ? 'P' : letter) + std::to_string(size) + '@' + std::to_string(offset));
  }

  std::string text() const { return llvm::join(scalars_, " "); }

private:
  static constexpr size_t max_scalars = 256;

  bool is_full() const { return scalars_.size() >= max_scalars; }
  uint64_t size_of(QualType type) const { return context_.getTypeSizeInChars(type).getQuantity(); }

  void add_all(QualType element, uint64_t offset, uint64_t bytes) {
    for (uint64_t at = 0; at < bytes && !is_full(); at += size_of(element)) add(element, offset + at);
  }

  void add_members(const CXXRecordDecl& record, uint64_t offset) {
    const ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
    for (const CXXBaseSpecifier& base : record.bases())
      if (!base.isVirtual())
        add(base.getType(), offset + layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity());
    for (const FieldDecl* field : record.fields())
      if (!field->isBitField()) add(field->getType(), offset + layout.getFieldOffset(field->getFieldIndex()) / 8);
  }

  const ASTContext& context_;
  std::vector<std::string> scalars_;
};

} // namespace

std::string element_name(const ASTContext& context, QualType type) {
  type = context.getBaseElementType(type);
  if (type->isIncompleteType() || type->isFunctionType() || type->isStdByteType()) return "";
  return element_letter(type) + std::to_string(context.getTypeSizeInChars(type).getQuantity());
}

std::string element_layout(const ASTContext& context, QualType type) {
  if (!element_name(context, type).starts_with('V')) return "";
  LayoutWriter writer(context);
  writer.add(context.getBaseElementType(type), 0);
  return writer.text();
}

} // namespace candor
