#include "compiler/lower/job.hpp"

#include "format/launch_abi.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace candor::lower {
namespace {

bool is_library_file(StringRef path) {
  return path.starts_with("/usr/include/") || path.contains("/include/c++/") || path.contains("include/sycl/") ||
         path.contains("include/candor/");
}

} // namespace

uint64_t Job::group_size_bound() const {
  const auto& local = request.variant.local;
  return local[0] == 0 ? request.target.max_group_size : uint64_t{local[0]} * local[1] * local[2];
}

uint64_t Job::argument_bytes() const {
  return abi::argument_bytes(facts.closure_size, request.variant.offset) +
         lowered.atomic_captures.size() * sizeof(DeviceSpan);
}

std::string place_of(const Instruction& instruction) {
  const DILocation* innermost = instruction.getDebugLoc();
  const DILocation* place = innermost;
  while (place && is_library_file(place->getFilename())) place = place->getInlinedAt();
  if (!place) place = innermost;
  if (!place) return "an unknown line";
  const std::string line = format("{}:{}", place->getFilename().str(), place->getLine());
  const StringRef function = place->getScope()->getSubprogram()->getName().split('<').first;
  return function.empty() || function.starts_with("operator()") ? line : format("{}, in `{}`", line, function.str());
}

void fail_at(const Instruction& culprit, Report report) {
  const std::string place = place_of(culprit);
  throw Failure{report.fact("place", place).note("at", "{}", place)};
}

SmallVector<CallInst*> calls_of(Module& module, StringRef name) {
  SmallVector<CallInst*> calls;
  if (Function* function = module.getFunction(name))
    for (User* user : function->users())
      if (auto* call = dyn_cast<CallInst>(user); call && call->getCalledOperand() == function) calls.push_back(call);
  return calls;
}

void replace(Instruction& old, Value* replacement) {
  if (!old.getType()->isVoidTy()) old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

StringRef callee_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
}

std::optional<uint64_t> closure_offset_of(const Job& job, const LoadInst& load) {
  APInt offset(64, 0);
  const Value* base =
      load.getPointerOperand()->stripAndAccumulateConstantOffsets(job.module->getDataLayout(), offset, true);
  if (base != job.kernel->getArg(0) || offset.slt(abi::closure_offset)) return std::nullopt;
  return offset.getZExtValue() - abi::closure_offset;
}

uint64_t literal_argument(const CallInst& call, unsigned index) {
  if (const auto* literal = dyn_cast<ConstantInt>(call.getArgOperand(index))) return literal->getZExtValue();
  fail_at(call, Report(Code::build_failed, "argument {} of {} is not a constant", index + 1, callee_of(call).str()));
}

bool has_loops(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(function, back_edges);
  return !back_edges.empty();
}

void describe_loop(BranchInst& back, StringRef property, ArrayRef<Metadata*> values) {
  LLVMContext& context = back.getContext();
  SmallVector<Metadata*> operands{MDString::get(context, property)};
  append_range(operands, values);
  SmallVector<Metadata*> properties{nullptr, MDNode::get(context, operands)};
  if (const MDNode* earlier = back.getMetadata(LLVMContext::MD_loop))
    append_range(properties, drop_begin(earlier->operands()));
  MDNode* loop = MDNode::getDistinct(context, properties);
  loop->replaceOperandWith(0, loop);
  back.setMetadata(LLVMContext::MD_loop, loop);
}

void keep_as_written(BranchInst& back) { describe_loop(back, "llvm.loop.disable_nonforced", {}); }

Function* extend(Function& old, Type* result, ArrayRef<Type*> more_parameters) {
  SmallVector<Type*> parameters(old.getFunctionType()->params());
  parameters.append(more_parameters.begin(), more_parameters.end());
  Function* longer =
      Function::Create(FunctionType::get(result, parameters, false), old.getLinkage(), "", old.getParent());
  longer->takeName(&old);
  longer->setAttributes(old.getAttributes());
  longer->setSubprogram(old.getSubprogram());
  longer->splice(longer->end(), &old);
  for (Argument& argument : old.args()) argument.replaceAllUsesWith(longer->getArg(argument.getArgNo()));
  old.eraseFromParent();
  return longer;
}

} // namespace candor::lower
