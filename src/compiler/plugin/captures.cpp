#include "compiler/plugin/captures.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

namespace candor {
namespace {

using namespace clang;

class Finder {
public:
  Finder(const ASTContext& context, KernelFacts& facts) : context_(context), facts_(facts) {}

  void visit(QualType type, uint64_t offset, const std::string& name) {
    if (type->isPointerType() || type->isReferenceType())
      add(Capture::Kind::pointer, offset, name);
    else if (type->isIntegerType() && context_.getTypeSize(type) == 64)
      facts_.integers.push_back(offset);
    else if (const ConstantArrayType* array = context_.getAsConstantArrayType(type))
      visit_array(*array, offset, name);
    else if (const CXXRecordDecl* record = type->getAsCXXRecordDecl())
      visit_record(*record, offset, name);
  }

private:
  void add(Capture::Kind kind, uint64_t offset, const std::string& name) {
    facts_.captures.push_back({name, kind, static_cast<uint32_t>(offset)});
  }

  void visit_array(const ConstantArrayType& array, uint64_t offset, const std::string& name) {
    const uint64_t step = context_.getTypeSizeInChars(array.getElementType()).getQuantity();
    const size_t before = facts_.captures.size();
    for (uint64_t i = 0; i < array.getZExtSize(); ++i) {
      visit(array.getElementType(), offset + i * step, name + "[" + std::to_string(i) + "]");
      // A long array without pointers is a table. Its integers are not worth listing, unlike those of an id or a range.
      if (facts_.captures.size() == before && array.getZExtSize() > 3) return;
    }
  }

  void visit_record(const CXXRecordDecl& record, uint64_t offset, const std::string& name) {
    // Which member of a union is alive is not known here.
    if (!record.hasDefinition() || record.isUnion() || record.isInvalidDecl()) return;
    const std::string type_name = record.getQualifiedNameAsString();
    if (type_name == "candor::detail::buffer_binding") return add(Capture::Kind::accessor, offset, name);
    if (type_name == "candor::detail::local_binding") {
      facts_.local_shapes.push_back(offset);
      return add(Capture::Kind::local_accessor, offset, name);
    }

    const ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
    for (const CXXBaseSpecifier& base : record.bases())
      if (const CXXRecordDecl* parent = base.getType()->getAsCXXRecordDecl(); parent && !base.isVirtual())
        visit_record(*parent, offset + layout.getBaseClassOffset(parent).getQuantity(), name);

    const bool library = is_library_type(record);
    for (const FieldDecl* field : record.fields()) {
      if (field->isBitField()) continue;
      const uint64_t start = offset + layout.getFieldOffset(field->getFieldIndex()) / 8;
      // All extents but the first are strides.
      if (type_name == "sycl::local_accessor" && field->getName() == "range_")
        for (uint64_t bits = 64; bits < context_.getTypeSize(field->getType()); bits += 64)
          facts_.local_shapes.push_back(start + bits / 8);
      const std::string member = library ? "" : member_name(record, *field);
      visit(field->getType(), start, (name + llvm::Twine(name.empty() || member.empty() ? "" : ".") + member).str());
    }
  }

  const ASTContext& context_;
  KernelFacts& facts_;
};

} // namespace

bool is_library_type(const CXXRecordDecl& record) {
  const auto* space = dyn_cast<NamespaceDecl>(record.getEnclosingNamespaceContext());
  const std::string home = space ? space->getQualifiedNameAsString() + "::" : "";
  return record.isInStdNamespace() || home.starts_with("candor::detail::") || home.starts_with("sycl::");
}

std::string member_name(const CXXRecordDecl& record, const FieldDecl& field) {
  if (!record.isLambda()) return field.getNameAsString();
  const LambdaCapture& capture = *record.getCapture(field.getFieldIndex());
  if (capture.capturesVariable()) return capture.getCapturedVar()->getNameAsString();
  return capture.capturesThis() ? "this" : "";
}

void describe_fields(const ASTContext& context, QualType body, QualType kernel, KernelFacts& facts) {
  const CXXRecordDecl* wrapper = body->getAsCXXRecordDecl();
  const CXXRecordDecl* members = kernel->getAsCXXRecordDecl();
  if (!wrapper || !members || !members->hasDefinition()) return;
  for (const FieldDecl* holder : wrapper->fields()) {
    if (!context.hasSameUnqualifiedType(holder->getType(), kernel)) continue;
    for (const FieldDecl* field : members->fields()) {
      facts.fields.push_back((context.getFieldOffset(holder) + context.getFieldOffset(field)) / 8);
      facts.fields.push_back(field->isBitField() ? 0 : context.getTypeSizeInChars(field->getType()).getQuantity());
    }
  }
}

void describe_captures(const ASTContext& context, QualType type, uint32_t offset, const std::string& name,
                       KernelFacts& facts) {
  Finder(context, facts).visit(type, offset, name);
}

} // namespace candor
