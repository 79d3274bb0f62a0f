// Reports what the standard forbids in a kernel, as errors at the user's line. Library code may do more: `std::sort`
// recurses, and `array::at` throws. Where these rules are not sure, they report nothing, and lowering decides.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace clang {
class FunctionDecl;
class QualType;
class Sema;
class Stmt;
} // namespace clang

namespace candor {

/// Reports one error, with its fix as a note.
void report_rule(clang::DiagnosticsEngine& engine, clang::SourceLocation place, const llvm::Twine& problem,
                 const llvm::Twine& fix, clang::DiagnosticsEngine::Level level = clang::DiagnosticsEngine::Error);

/// Checks that a closure can be copied to a device. `place` is reported for members that have no line in the user's
/// code.
void check_captures(clang::Sema& sema, clang::QualType closure, clang::SourceLocation place);

/// Checks the code that kernels reach. It visits each function once, for the first kernel that reaches it.
class CodeRules {
public:
  CodeRules(clang::Sema& sema, bool allows_function_pointers);

  void check(const clang::FunctionDecl& entry, const std::string& kernel_name);

private:
  struct Frame {
    const clang::FunctionDecl* function;
    clang::SourceLocation called_at;
    bool is_user_code;
  };

  void enter(const clang::FunctionDecl& function, clang::SourceLocation called_at);
  void visit(const clang::Stmt* node);
  void check_call(const clang::Stmt& node, const clang::FunctionDecl& callee);
  void check_construct(const clang::Stmt& node);
  void check_variable(const clang::Stmt& node);
  void refuse(clang::SourceLocation place, const llvm::Twine& problem, const llvm::Twine& fix);

  clang::Sema& sema_;
  bool allows_function_pointers_;
  std::string kernel_name_;
  llvm::SmallVector<Frame> stack_;
  /// This has each function that was visited, and whether it is on `stack_`.
  llvm::DenseMap<const clang::FunctionDecl*, bool> is_running_;
};

} // namespace candor
