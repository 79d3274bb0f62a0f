#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/InstIterator.h>

namespace candor {

/// Collects the globals that some roots use, directly or not, in an order that depends on the code alone.
class ReachableGlobals {
public:
  void add(llvm::GlobalValue& root) {
    size_t next = globals.size();
    for (globals.insert(&root); next < globals.size(); ++next) {
      llvm::GlobalValue* global = globals[next];
      if (auto* function = llvm::dyn_cast<llvm::Function>(global))
        for (llvm::Instruction& instruction : instructions(*function)) add_operands(instruction);
      if (!is_host_state(*global)) add_operands(*global);
    }
  }

  /// Returns whether a global is a variable that the host may change. No value of it could be given to a kernel.
  static bool is_host_state(const llvm::GlobalValue& global) {
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
    return variable && !variable->isConstant();
  }

  llvm::SetVector<llvm::GlobalValue*> globals;

private:
  void add_operands(llvm::User& user) {
    for (llvm::Value* operand : user.operand_values()) {
      if (auto* global = llvm::dyn_cast_or_null<llvm::GlobalValue>(operand))
        globals.insert(global);
      else if (auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(operand);
               constant && seen_.insert(constant).second)
        add_operands(*constant);
    }
  }

  llvm::SmallPtrSet<llvm::Constant*, 32> seen_;
};

} // namespace candor
