#include "compiler/plugin/device_parse/closures.hpp"

#include "compiler/plugin/attribute_values.hpp"
#include "compiler/plugin/captures.hpp"
#include "compiler/plugin/kernels.hpp"
#include "compiler/plugin/rules.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

namespace candor {
namespace {

using namespace clang;

/// A base class, a member or a capture.
struct Member {
  std::string name;
  bool is_base;
  QualType type;
  uint64_t offset; ///< This is in bits, from the start of the class.
  uint64_t bits;
  SourceLocation place;
};

std::vector<Member> members_of(const CXXRecordDecl& record) {
  const ASTContext& context = record.getASTContext();
  const ASTRecordLayout& layout = context.getASTRecordLayout(&record);
  std::vector<Member> members;
  for (const CXXBaseSpecifier& base : record.bases()) {
    const CXXRecordDecl* parent = base.getType()->getAsCXXRecordDecl();
    const CharUnits offset = base.isVirtual() ? layout.getVBaseClassOffset(parent) : layout.getBaseClassOffset(parent);
    members.emplace_back(parent->getNameAsString(), true, base.getType(), context.toBits(offset),
                         context.getTypeSize(base.getType()), base.getBeginLoc());
  }
  for (const FieldDecl* field : record.fields())
    members.emplace_back(
        member_name(record, *field), false, field->getType(), layout.getFieldOffset(field->getFieldIndex()),
        field->isBitField() ? field->getBitWidthValue() : context.getTypeSize(field->getType()), field->getLocation());
  return members;
}

std::string amount(uint64_t bits) {
  return bits % 8 != 0 ? std::to_string(bits) + " bits" : std::to_string(bits / 8) + (bits == 8 ? " byte" : " bytes");
}

class Comparison {
public:
  explicit Comparison(const FunctionDecl& host_entry) : entry_(host_entry) {}

  /// Compares a type between the parses, and returns false once it has reported a difference. `path` and `place`
  /// identify the object for the user.
  bool compare(QualType host, QualType device, const std::string& path, SourceLocation place) {
    const CXXRecordDecl* ours = host->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    const CXXRecordDecl* theirs = device->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!ours || !theirs) return true;
    const bool is_user_code = !is_library_type(*ours);
    if (is_user_code && ours->isLambda()) place = ours->getLocation();

    std::vector<Member> unpaired = members_of(*ours);
    for (const Member& wanted : members_of(*theirs)) {
      const std::string name = !is_user_code || wanted.is_base
                                   ? path
                                   : path + (path.empty() || wanted.name.empty() ? "" : ".") + wanted.name;
      // The elements of a pack have one name, and are paired in order.
      const auto found = std::ranges::find(unpaired, wanted.name, &Member::name);
      if (found == unpaired.end()) {
        // A class may have other members in each parse for the same bytes. A capture that the host lacks has no value.
        if (!theirs->isLambda()) continue;
        report_rule(entry_.getASTContext().getDiagnostics(), place,
                    "the kernel '" + kernel_name(entry_) + "' captures '" + name +
                        "' only in the device parse, where __SYCL_DEVICE_ONLY__ and __SPIR__ are defined",
                    "list the lambda's captures, as in [" + wanted.name + "], so that the host passes the value too");
        return false;
      }
      if (found != unpaired.begin() && ours->isLambda()) host_only_ = unpaired.front().name;
      const Member given = std::move(*found);
      unpaired.erase(found);
      if (!compare(given, wanted, name, is_user_code && ours->isLambda() ? given.place : place)) return false;
    }
    if (!unpaired.empty() && ours->isLambda()) host_only_ = unpaired.front().name;
    return true;
  }

private:
  bool compare(const Member& given, const Member& wanted, const std::string& name, SourceLocation place) {
    const std::string subject = name.empty() ? "its functor" : "the capture '" + name + "'";
    if (given.offset != wanted.offset)
      return refuse(place, "has " + subject + " at an offset of " + amount(given.offset) + " on the host, and of " +
                               amount(wanted.offset) + " on the device");
    if (!compare(given.type, wanted.type, name, place)) return false;
    // A lambda may end with captures that only the host uses, and so may the wrappers around it.
    const CXXRecordDecl* record = given.type->getAsCXXRecordDecl();
    if (given.bits == wanted.bits ||
        (given.bits > wanted.bits && record && (record->isLambda() || is_in_candor_detail(*record))))
      return true;
    return refuse(place, "has " + subject + " with a size of " + amount(given.bits) + " on the host, and of " +
                             amount(wanted.bits) + " on the device");
  }

  bool refuse(SourceLocation place, const std::string& difference) const {
    const std::string cause = host_only_.empty() ? "" : "only the host captures '" + host_only_ + "'; ";
    report_rule(entry_.getASTContext().getDiagnostics(), place,
                "the kernel '" + kernel_name(entry_) + "' " + difference,
                cause + "list a lambda's captures by name, and give each type the same members whether or not "
                        "__SYCL_DEVICE_ONLY__ is defined");
    return false;
  }

  const FunctionDecl& entry_;
  std::string host_only_; ///< This is the last capture that was found only in the host parse.
};

} // namespace

void compare_closures(const FunctionDecl& host_entry, const FunctionDecl& device_entry) {
  Comparison(host_entry).compare(body_type_of(host_entry), body_type_of(device_entry), "", kernel_place(host_entry));
}

} // namespace candor
