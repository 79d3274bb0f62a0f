#pragma once

#include "format/facts.hpp"

#include <clang/Basic/SourceLocation.h>

#include <optional>
#include <vector>

namespace clang {
class FunctionDecl;
class NamedDecl;
class Sema;
} // namespace clang

namespace candor {

/// A function's SYCL attributes, with their arguments in SYCL's order. Empty or 0 where absent.
struct Attributes {
  std::vector<uint64_t> required_group_size;
  std::vector<uint64_t> group_size_hint;
  uint32_t required_sub_group_size = 0;
  std::optional<std::vector<uint64_t>> device_has;

  /// Of a free function that is a kernel.
  std::optional<KernelKind> kind;
  uint32_t dimensions = 1;

  /// One of them that only a kernel can have.
  llvm::StringRef kernel_only;
};

/// Reports a malformed one as an error.
Attributes read_attributes(clang::Sema& sema, const clang::FunctionDecl& function);

/// Whether a declaration is one of those that Candor's headers wrap a kernel in.
bool is_ours(const clang::NamedDecl& declaration);

} // namespace candor
