// LLVM's optimiser and back ends. Their headers are slow to compile, so only llvm_passes.cpp includes them.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/CodeGen.h>

#include <memory>
#include <string>

namespace llvm {
class AtomicRMWInst;
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace candor::lower {

/// Runs a pipeline that is written in the syntax of `opt -passes`. The passes assume no C library except memcpy,
/// memmove and memset.
void run_passes(llvm::Module& module, llvm::StringRef pipeline, llvm::TargetMachine* machine = nullptr);

/// Does the same with a pipeline of function passes, for one function.
void run_passes(llvm::Function& function, llvm::StringRef pipeline);

/// Runs the passes of -O3 that keep a function scalar and leave its barriers in place.
void simplify(llvm::Module& module, llvm::TargetMachine* machine);

/// Sets one of LLVM's command-line options. Each job must set the options that it needs, since a run of LLD resets them
/// all.
void set_option(llvm::StringRef name, llvm::StringRef value);

/// One of LLVM's back ends, configured for a processor.
class Machine {
public:
  Machine(const std::string& triple, const std::string& processor, const std::string& features,
          llvm::CodeGenOptLevel level = llvm::CodeGenOptLevel::Aggressive);
  ~Machine();

  llvm::TargetMachine* get() const { return machine_.get(); }

  /// Gives the module this machine's triple and data layout.
  void adopt(llvm::Module& module) const;

  /// Returns whether the back end would replace the atomic by other code, such as a loop of compare-and-swap.
  bool expands(llvm::AtomicRMWInst& atomic) const;

  std::string assembly(llvm::Module& module) const { return emit(module, true); }
  std::string object(llvm::Module& module) const { return emit(module, false); }

private:
  std::string emit(llvm::Module& module, bool text) const;

  std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace candor::lower
