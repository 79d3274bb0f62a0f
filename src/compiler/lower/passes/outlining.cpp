#include "compiler/lower/passes/outlining.hpp"

#include "compiler/lower/passes/math.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

// Sizes are counts of instructions before optimisation. They are doubles, since inlining can multiply them without end.

/// A kernel up to this size is inlined completely.
constexpr double max_flat_kernel_size = 40'000;

/// A smaller function is always inlined, since a call would cost much of its time.
constexpr double min_out_of_line_size = 200;

/// A function stays out of line if its further copies would add this many instructions.
constexpr double min_saved_size = 1000;

/// The arrays of an out-of-line function are on the thread's stack, once for each lane of a vector.
constexpr double max_stack_bytes = 32 << 10;

/// What is known of a function together with all that it calls.
struct Summary {
  double flat_size = 0; ///< This is its size if all callees are inlined.
  double size = 0;      ///< This is its size without the callees that stay out of line.
  double stack_bytes = 0;
  bool is_self_contained = true;
};

/// Returns whether an instruction only exists because its function has not been optimised or inlined yet.
bool is_free(const Instruction& instruction) {
  if (const Value* address = getLoadStorePointerOperand(&instruction)) return isa<AllocaInst>(address);
  return isa<AllocaInst, ReturnInst>(instruction) || instruction.isLifetimeStartOrEnd() || builtin_of(instruction);
}

/// A math function is not yet in the module, but it will be inlined too.
double size_of(const Instruction& instruction) {
  constexpr double math_function_size = 60;
  if (is_free(instruction)) return 0;
  return needs_math_library(instruction) ? math_function_size : 1;
}

bool refers_to_host(const Value* value) {
  if (const auto* variable = dyn_cast<GlobalVariable>(value))
    return variable->isDeclaration() || variable->isExternallyInitialized() ||
           variable->getInitializer()->needsRelocation();
  const auto* expression = dyn_cast<ConstantExpr>(value);
  return isa<Function>(value) || (expression && any_of(expression->operand_values(), refers_to_host));
}

/// Returns whether an instruction may stay in a function of its own. Code that lowering would refuse may not, because
/// inlining may show that it never runs.
bool may_stay_out_of_line(const Instruction& instruction) {
  if (instruction.isAtomic() || instruction.getType()->isX86_FP80Ty()) return false;
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) return variable->isStaticAlloca();
  const auto* call = dyn_cast<CallInst>(&instruction);
  for (const Use& operand : call ? call->args() : instruction.operands())
    if (refers_to_host(operand) || operand->getType()->isX86_FP80Ty()) return false;
  if (!call) return true;

  const Function* callee = call->getCalledFunction();
  if (!callee || callee->isVarArg()) return false;
  if (const std::optional<Builtin> builtin = builtin_of(*call))
    return builtin == Builtin::rsqrt || builtin == Builtin::double_rsqrt || builtin == Builtin::subscript;
  if (callee->isIntrinsic()) return !callee->isTargetIntrinsic() && callee->getIntrinsicID() != Intrinsic::trap;
  return !callee->isDeclaration() || is_math_function(*callee);
}

/// Returns the summary of a function. `known` has the summaries of its callees.
Summary summarize(const Function& function, const DenseMap<const Function*, Summary>& known) {
  constexpr uint64_t max_register_bytes = 256; // A smaller variable is likely to end up in registers.
  Summary summary;
  double callee_stack_bytes = 0;
  for (const Instruction& instruction : instructions(function)) {
    summary.is_self_contained &= may_stay_out_of_line(instruction);
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
      const uint64_t bytes = variable->getAllocationSize(function.getDataLayout()).value_or(TypeSize::getZero());
      if (bytes > max_register_bytes) summary.stack_bytes += bytes;
    }
    const auto* call = dyn_cast<CallInst>(&instruction);
    const auto found = call ? known.find(call->getCalledFunction()) : known.end();
    if (found == known.end()) {
      summary.flat_size += size_of(instruction);
      summary.size += size_of(instruction);
      continue;
    }
    const Summary& callee = found->second;
    summary.is_self_contained &= callee.is_self_contained;
    summary.flat_size += callee.flat_size;
    if (is_out_of_line(*found->first)) {
      summary.size += call->getNumOperands();
      callee_stack_bytes = std::max(callee_stack_bytes, callee.stack_bytes);
    } else {
      summary.size += callee.size;
      summary.stack_bytes += callee.stack_bytes;
    }
  }
  summary.stack_bytes += callee_stack_bytes;
  return summary;
}

bool should_stay_out_of_line(const Function& function, const Summary& summary) {
  if (!summary.is_self_contained || function.hasAddressTaken() || summary.stack_bytes > max_stack_bytes) return false;
  return summary.size >= min_out_of_line_size && summary.size * (function.getNumUses() - 1.0) >= min_saved_size;
}

/// Makes a function copy its `byval` parameters itself. A vector of pointers cannot have that attribute.
void copy_parameters(Function& function) {
  for (Argument& parameter : function.args()) {
    if (!parameter.hasByValAttr()) continue;
    IRBuilder<> builder(&function.getEntryBlock().front());
    AllocaInst* copy = builder.CreateAlloca(parameter.getParamByValType());
    copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
    parameter.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), &parameter, Align(1),
                         function.getDataLayout().getTypeAllocSize(copy->getAllocatedType()));
    AttributeMask of_the_copy;
    of_the_copy.addAttribute(Attribute::ByVal).addAttribute(Attribute::Alignment);
    parameter.removeAttrs(of_the_copy);
    for (User* call : function.users()) cast<CallInst>(call)->removeParamAttrs(parameter.getArgNo(), of_the_copy);
  }
}

} // namespace

void choose_out_of_line_functions(Job& job) {
  DenseMap<const Function*, Summary> summaries;
  CallGraph graph(*job.module);
  for (auto component = scc_begin(graph[job.kernel]); !component.isAtEnd(); ++component) // Callees come first.
    for (const CallGraphNode* node : *component) {
      Function* function = node->getFunction();
      if (!function || function->isDeclaration()) continue;
      Summary summary = summarize(*function, summaries);
      summary.is_self_contained &= !component.hasCycle();
      summaries[function] = summary;
      if (should_stay_out_of_line(*function, summary)) function->addFnAttr("candor-out-of-line");
    }
  if (summaries[job.kernel].flat_size <= max_flat_kernel_size) return forget_out_of_line_functions(*job.module);

  for (Function& function : *job.module)
    if (is_out_of_line(function)) keep_out_of_line(function);
}

void keep_out_of_line(Function& function) {
  function.addFnAttr("candor-out-of-line");
  function.addFnAttr(Attribute::NoInline);
  copy_parameters(function);
}

Function* out_of_line_callee(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && is_out_of_line(*callee) ? callee : nullptr;
}

void forget_out_of_line_functions(Module& module) {
  for (Function& function : module) function.removeFnAttr("candor-out-of-line");
}

} // namespace candor::lower
