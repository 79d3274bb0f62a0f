#include "compiler/lower/passes/traps.hpp"

#include "format/launch_abi.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace candor::lower {
namespace {

/// A call of `void candor.trap(...)` does not return. Its attributes hold the TrapSite. If it has an argument, that is
/// the text of an assertion, which may become a constant when the function is inlined.
constexpr StringLiteral trap_name = "candor.trap";

/// A call of `void candor.report(i32 site)` stands for the code that fills in the abi::TrapRecord.
constexpr StringLiteral report_name = "candor.report";

std::string text_argument(const CallInst& call, unsigned index) {
  StringRef text;
  return index < call.arg_size() && getConstantStringInfo(call.getArgOperand(index), text) ? text.str() : "";
}

/// Returns the name of the type that is thrown from the memory of a `__cxa_allocate_exception`.
std::string thrown_type(const CallInst& allocation) {
  for (const User* user : allocation.users())
    if (const auto* call = dyn_cast<CallInst>(user); call && callee_of(*call) == "__cxa_throw")
      return StringRef(demangle(call->getArgOperand(1)->getName())).rsplit("typeinfo for ").second.str();
  return "an exception";
}

std::string describe_assertion(const CallInst& call, unsigned index) {
  const std::string text = text_argument(call, index);
  return text.empty() ? "failed an assertion" : format("failed the assertion `{}`", text);
}

std::optional<TrapSite> trap_for(const CallInst& call) {
  const StringRef symbol = callee_of(call);
  if (symbol.empty() || !call.getCalledFunction()->isDeclaration()) return std::nullopt;
  const std::string signature = demangle(symbol);
  const std::string name = signature.substr(0, signature.find('('));
  const auto assertion = [&](unsigned index) {
    return TrapSite{.what = describe_assertion(call, index), .assertion = true};
  };
  if (name == "__assert_fail") return assertion(0);
  if (name == "std::__glibcxx_assert_fail") return assertion(3);
  if (name == "__cxa_allocate_exception") return TrapSite{.what = "threw " + thrown_type(call)};
  if (StringRef type = name; type.consume_front("std::__throw_")) {
    type.consume_back("_fmt");
    return TrapSite{.what = "threw std::" + type.str()};
  }
  if (is_contained({"abort", "std::terminate", "llvm.trap", "__cxa_pure_virtual", "__cxa_rethrow"}, StringRef(name)))
    return TrapSite{.what = "called " + (name == "llvm.trap" ? "__builtin_trap" : name)};
  return std::nullopt;
}

} // namespace

void add_trap(Instruction& before, const TrapSite& site) {
  IRBuilder<> builder(&before);
  SmallVector<Value*, 1> text;
  if (const auto* call = dyn_cast<CallInst>(&before);
      call && callee_of(*call) == "__assert_fail" && !isa<Constant>(call->getArgOperand(0)))
    text.push_back(call->getArgOperand(0));
  FunctionType* type = FunctionType::get(builder.getVoidTy(), /*isVarArg=*/true);
  CallInst* trap = builder.CreateCall(before.getModule()->getOrInsertFunction(trap_name, type), text);
  trap->addFnAttr(Attribute::get(builder.getContext(), "what", site.what));
  trap->addFnAttr(Attribute::NoMerge);
  if (site.assertion) trap->addFnAttr(Attribute::get(builder.getContext(), "assertion"));
  if (site.waits) trap->addFnAttr(Attribute::get(builder.getContext(), "waits"));
  changeToUnreachable(&before);
}

void mark_traps(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    // All traps are described before any is added. Adding one cuts off its block, including the `__cxa_throw` that
    // names the type.
    SmallVector<std::pair<WeakVH, TrapSite>> traps;
    for (CallInst* call : all_of_type<CallInst>(function))
      if (const std::optional<TrapSite> site = trap_for(*call)) traps.emplace_back(call, *site);
    for (const auto& [call, site] : traps)
      if (call) add_trap(*cast<Instruction>(call), site);
    removeUnreachableBlocks(function);
  }
}

void number_traps(Job& job) {
  for (CallInst* trap : calls_of(*job.module, trap_name)) {
    if (trap->getFunction() != job.kernel) continue;
    IRBuilder<> builder(trap);
    FunctionCallee report = job.module->getOrInsertFunction(report_name, builder.getVoidTy(), builder.getInt32Ty());
    builder.CreateCall(report, builder.getInt32(job.lowered.traps.size()))->addFnAttr(Attribute::Cold);
    std::string what =
        trap->arg_empty() ? trap->getFnAttr("what").getValueAsString().str() : describe_assertion(*trap, 0);
    job.lowered.traps.push_back(
        {std::move(what), place_of(*trap), trap->hasFnAttr("assertion"), trap->hasFnAttr("waits")});
    BasicBlock* block = trap->getParent();
    changeToUnreachable(trap);
    ReplaceInstWithInst(block->getTerminator(), ReturnInst::Create(builder.getContext()));
  }
}

bool is_trap_report(const Instruction& instruction) { return callee_of(instruction) == report_name; }

void expand_trap_reports(Job& job) {
  const SmallVector<CallInst*> reports = calls_of(*job.module, report_name);
  if (reports.empty()) job.lowered.traps.clear();
  for (CallInst* report : reports) {
    IRBuilder<> builder(report);
    const auto field = [&](Value* base, size_t offset) { return builder.CreatePtrAdd(base, builder.getInt64(offset)); };
    Value* record =
        builder.CreateLoad(builder.getPtrTy(), field(job.kernel->getArg(0), offsetof(abi::LaunchHeader, trap)));
    Value* counter = builder.CreateLoad(builder.getPtrTy(), field(record, offsetof(abi::TrapRecord, counter)));
    Value* earlier = builder.CreateAtomicRMW(AtomicRMWInst::Add, counter, builder.getInt32(1), Align(4),
                                             AtomicOrdering::Monotonic, job.device_scope());
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNull(earlier), report->getIterator(), false));
    builder.CreateStore(report->getArgOperand(0), field(record, offsetof(abi::TrapRecord, site)));
    for (unsigned axis = 0; axis < 3; ++axis)
      builder.CreateStore(call_on_axis(builder, Builtin::global_id, axis),
                          field(record, offsetof(abi::TrapRecord, work_item) + axis * sizeof(uint64_t)));
    report->eraseFromParent();
  }
}

} // namespace candor::lower
