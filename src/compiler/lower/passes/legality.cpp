#include "compiler/lower/passes/legality.hpp"

#include "compiler/lower/passes/math.hpp"
#include "compiler/lower/passes/outlining.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

[[noreturn]] void refuse(const Instruction& culprit, std::string_view construct, std::string_view fix) {
  fail_at(culprit, Report(Code::illegal_in_kernel, "the kernel uses {}", construct).fix("{}", fix));
}

/// Returns the first variable or function without a definition that a value refers to.
const GlobalValue* undefined_in(const Value* value, SmallPtrSetImpl<const Value*>& seen) {
  const auto* constant = dyn_cast<Constant>(value);
  if (!constant || !seen.insert(constant).second) return nullptr;
  if (const auto* global = dyn_cast<GlobalValue>(constant); global && global->isDeclaration()) return global;
  if (isa<Function>(constant)) return nullptr;
  for (const Value* operand : constant->operand_values())
    if (const GlobalValue* found = undefined_in(operand, seen)) return found;
  return nullptr;
}

void check_call(const Job& job, const CallInst& call) {
  if (call.isInlineAsm()) refuse(call, "inline assembly", "put it under `if (!candor::is_device())`");
  const Function* callee = call.getCalledFunction();
  if (!callee) refuse(call, "a call through a pointer that cannot be resolved", "call the function by its name");
  const StringRef name = callee->getName();
  if (builtin_of(call) || is_placeholder(call)) {
    if (call.getFunction() != job.kernel && callee->isDeclaration() && builtin_of(call) != Builtin::subscript)
      refuse(call, "recursion through a function that uses a work-item function or may stop the kernel",
             "write the recursion as a loop");
    return;
  }
  if (call.getFunction() == job.kernel && !callee->isDeclaration() && !is_out_of_line(*callee) &&
      !job.target->calls_any_function())
    refuse(call, format("recursion through `{}`, which SPIR-V does not have", demangle(name)),
           "write the recursion as a loop");
  if (callee->getIntrinsicID() == Intrinsic::vastart)
    refuse(call, "the arguments of a variadic function", "use a variadic template");
  if (callee->isTargetIntrinsic())
    refuse(call, format("the host processor's own instruction `{}`", name.str()),
           "put it under `if (!candor::is_device())`");
  if (!callee->isDeclaration() || callee->isIntrinsic() || is_math_function(*callee)) return;

  const std::string readable = demangle(name);
  fail_at(
      call,
      Report(Code::host_only, "the kernel calls `{}`, which has no device code", readable)
          .fact("symbol", readable)
          .fix("if it is yours, define it in a header, or link a file from candor++ that defines it as SYCL_EXTERNAL")
          .fix("if it is meant for the host, call it under `#ifndef __SYCL_DEVICE_ONLY__` or "
               "`if (!candor::is_device())`"));
}

/// Refuses arithmetic on doubles. The runtime has checked the aspects in the kernel's facts, but those cover only its
/// own source file, and not a SYCL_EXTERNAL function of another.
void check_fp64(const Instruction& instruction) {
  const bool computes = isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst, CallInst>(instruction);
  const auto is_double = [](const Value* value) { return value->getType()->isDoubleTy(); };
  if (computes && (is_double(&instruction) || any_of(instruction.operand_values(), is_double)))
    fail_at(instruction, Report(Code::kernel_not_supported, "the kernel needs the aspect fp64, which the device lacks")
                             .fix("use float there, or choose the device with sycl::aspect_selector"));
}

/// Returns the source's name for an intrinsic that the target lacks, or an empty string if it has the intrinsic.
StringRef missing_intrinsic(const Job& job, const CallInst& call) {
  const bool has_clock = job.target->has_clock();
  switch (call.getIntrinsicID()) {
  case Intrinsic::readcyclecounter: return has_clock ? "" : "__builtin_readcyclecounter";
  case Intrinsic::readsteadycounter: return has_clock ? "" : "__builtin_readsteadycounter";
  case Intrinsic::set_rounding: return "__builtin_set_flt_rounds";
  case Intrinsic::thread_pointer: return "__builtin_thread_pointer";
  case Intrinsic::eh_sjlj_setjmp: return "__builtin_setjmp";
  case Intrinsic::eh_sjlj_longjmp: return "__builtin_longjmp";
  default: return "";
  }
}

/// Refuses the operations that only the host's processor has.
void check_host_operations(const Job& job, const Instruction& instruction) {
  const auto involves = [&](const auto& is_such) {
    return is_such(&instruction) || any_of(instruction.operand_values(), is_such);
  };
  const auto is_quad = [](const Value* value) { return value->getType()->getScalarType()->isFP128Ty(); };
  const auto is_wide = [](const Value* value) { return value->getType()->getScalarSizeInBits() > 64; };
  const bool computes = isa<BinaryOperator, UnaryOperator, FCmpInst, CastInst, IntrinsicInst>(instruction);
  if (computes && !isa<BitCastInst>(instruction) && involves(is_quad))
    refuse(instruction, "arithmetic on `__float128`, which only the cpu backend has", "use `double`");
  if (instruction.isAtomic() && involves(is_wide))
    refuse(instruction, "an atomic operation on more than 64 bits, which only the cpu backend has",
           "use sycl::atomic_ref on at most 64 bits");
  if (const auto* call = dyn_cast<CallInst>(&instruction))
    if (const StringRef builtin = missing_intrinsic(job, *call); !builtin.empty())
      refuse(instruction, format("`{}`, which this device does not have", builtin.str()),
             "put it under `if (!candor::is_device())`");
}

/// This comes first, since the code that initializes such a variable has other things that no device can run.
void refuse_thread_locals(Module& module) {
  for (const Instruction* instruction : all_of_type<Instruction>(module))
    for (const Value* operand : instruction->operand_values())
      if (const auto* variable = dyn_cast<GlobalVariable>(operand); variable && variable->isThreadLocal() &&
                                                                    !variable->getName().starts_with("_ZGV") &&
                                                                    variable->getName() != "__tls_guard") {
        const std::string readable = demangle(variable->getName());
        fail_at(*instruction, Report(Code::host_only, "the kernel uses the thread_local variable `{}`", readable)
                                  .fact("symbol", readable)
                                  .fix("copy its value into a local variable for the kernel to capture"));
      }
}

} // namespace

void check_legality(Job& job) {
  refuse_thread_locals(*job.module);
  SmallPtrSet<const Value*, 32> seen;
  for (const Instruction* instruction : all_of_type<Instruction>(*job.module)) {
    const auto* call = dyn_cast<CallInst>(instruction);
    if (call) check_call(job, *call);
    if (!job.target->has_host_operations()) check_host_operations(job, *instruction);
    if (!job.request.target.fp64) check_fp64(*instruction);
    if (const auto* variable = dyn_cast<AllocaInst>(instruction); variable && !variable->isStaticAlloca())
      refuse(*instruction, "a variable-length array", "give the array a constant size, or use a local_accessor");
    if (instruction->getType()->isX86_FP80Ty() ||
        any_of(instruction->operand_values(), [](const Value* v) { return v->getType()->isX86_FP80Ty(); }))
      refuse(*instruction, "a `long double` in memory", "use `double`");

    for (const Use& operand : call ? call->args() : instruction->operands())
      if (const GlobalValue* global = undefined_in(operand, seen)) {
        const std::string readable = demangle(global->getName());
        fail_at(*instruction,
                Report(Code::host_only, "the kernel uses `{}`, which exists only on the host", readable)
                    .fact("symbol", readable)
                    .fix("make it constexpr, or copy it into a local variable for the kernel to capture"));
      }
  }
}

void check_remaining_builtins(Job& job) {
  for (const CallInst* call : all_of_type<CallInst>(*job.module)) {
    const std::optional<Builtin> builtin = builtin_of(*call);
    if (builtin && !job.target->expands(*builtin))
      fail_at(*call, Report(Code::kernel_not_supported,
                            "the kernel calls the built-in `{}`, which the target {} does not have",
                            info_of(*builtin).symbol, job.request.target.name())
                         .fix("run the kernel on another kind of device"));
  }
}

} // namespace candor::lower
