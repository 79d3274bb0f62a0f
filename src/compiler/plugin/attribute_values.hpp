#pragma once

#include "format/facts.hpp"

#include <clang/Basic/SourceLocation.h>

#include <optional>
#include <vector>

namespace clang {
class FunctionDecl;
class NamedDecl;
class QualType;
class Sema;
} // namespace clang

namespace candor {

/// A function's SYCL attributes, with their arguments in SYCL's order. An absent attribute is empty or 0.
struct Attributes {
  std::vector<uint64_t> required_group_size;
  std::vector<uint64_t> group_size_hint;
  std::vector<uint64_t> max_group_size;
  uint64_t max_linear_group_size = 0;
  uint32_t required_sub_group_size = 0;
  std::optional<std::vector<uint64_t>> device_has;

  /// These are set for a free function that is a kernel.
  std::optional<KernelKind> kind;
  uint32_t dimensions = 1;

  /// This names one of the function's attributes that only a kernel can have, if there is one.
  llvm::StringRef kernel_only;
};

/// Returns a function's attributes, and reports a malformed one as an error.
Attributes read_attributes(clang::Sema& sema, const clang::FunctionDecl& function);

/// Adds the kernel properties of a property list to the attributes of a kernel's call operator. A property that
/// contradicts another, or an attribute, is an error. The list's type may be `void`.
void add_properties(clang::Sema& sema, const clang::FunctionDecl& function, clang::QualType list,
                    Attributes& attributes);

/// Returns whether a declaration is in `candor::detail`, as the wrappers around a kernel are.
bool is_in_candor_detail(const clang::NamedDecl& declaration);

} // namespace candor
