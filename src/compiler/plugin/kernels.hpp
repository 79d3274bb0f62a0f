// Finding the kernels of one parse, and reading their facts from its AST.
#pragma once

#include "compiler/plugin/contraction.hpp"
#include "compiler/plugin/options.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/SetVector.h>

namespace clang {
class QualType;
} // namespace clang

namespace candor {

/// The entry of a kernel is a specialisation of `kernel_entry`, in sycl/detail/kernel_entry.hpp.
using Entries = std::vector<clang::FunctionDecl*>;

/// These return the template arguments of an entry that are types.
clang::QualType name_type_of(const clang::FunctionDecl& entry);
clang::QualType kernel_type_of(const clang::FunctionDecl& entry);
clang::QualType body_type_of(const clang::FunctionDecl& entry);

/// Returns the name that the user gave a kernel. Without one, it is the name of its function, of its functor's class,
/// or of the declaration that holds its lambda.
std::string kernel_name(const clang::FunctionDecl& entry);

/// Returns the place where the user has written a kernel's function, functor or lambda.
clang::SourceLocation kernel_place(const clang::FunctionDecl& entry);

/// Returns the facts of each kernel, and reports what breaks the rules for kernels.
std::vector<KernelFacts> describe_kernels(clang::CompilerInstance& compiler, const Options& options,
                                          const Entries& entries);

/// Collects the entries of a file. This consumer must come before code generation. Only templates use an entry, so no
/// entry has code yet at the end of the file, when `handle_kernels` is called.
class KernelConsumer : public clang::ASTConsumer {
public:
  explicit KernelConsumer(clang::CompilerInstance& compiler) : compiler_(compiler), contraction_(compiler) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override;
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override;
  void HandleTranslationUnit(clang::ASTContext& context) override;

protected:
  /// Gets all of the file's kernels, including those of a precompiled header. It is not called after an error.
  virtual void handle_kernels(const Entries& entries) = 0;

  clang::CompilerInstance& compiler_;

private:
  ContractionMarker contraction_;
  llvm::SetVector<clang::FunctionDecl*, Entries> entries_;
  std::vector<clang::FunctionDecl*> property_functions_;
};

} // namespace candor
