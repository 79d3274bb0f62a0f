#include "compiler/lower/passes/device_variables.hpp"

#include "format/image.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/ReplaceConstant.h>

namespace candor::lower {
namespace {

/// Returns the variables that the plugin has named with this prefix, and that the kernel still uses.
SmallVector<GlobalVariable*> variables_with_prefix(Module& module, StringRef prefix) {
  SmallVector<GlobalVariable*> found;
  for (GlobalVariable& variable : module.globals()) {
    variable.removeDeadConstantUsers();
    if (variable.getName().starts_with(prefix) && !variable.use_empty()) found.push_back(&variable);
  }
  return found;
}

} // namespace

void replace_variable(Job& job, GlobalVariable& variable, Value* address, std::string_view kind) {
  convertUsersOfConstantsToInstructions(&variable);
  for (User* user : variable.users()) {
    const auto* instruction = dyn_cast<Instruction>(user);
    if (!instruction)
      throw Failure{Report(Code::illegal_in_kernel, "a constant that the kernel uses holds the address of a {}", kind)
                        .fix("take the address inside the kernel")};
    if (instruction->getFunction() != job.kernel)
      fail_at(*instruction, Report(Code::illegal_in_kernel, "a recursive function names a {}", kind)
                                .fix("pass it as an argument, or write the recursion as a loop"));
  }
  variable.replaceAllUsesWith(address);
  variable.eraseFromParent();
}

Value* load_implicit_argument(Job& job, const ImplicitArgument& argument, Type* type) {
  std::vector<ImplicitArgument>& all = job.lowered.implicit_arguments;
  if (!is_contained(all, argument)) all.push_back(argument);
  const uint64_t position = job.argument_bytes() - (all.end() - find(all, argument)) * sizeof(uint64_t);
  job.kernel->addDereferenceableParamAttr(0, job.argument_bytes());
  IRBuilder<> builder(&job.kernel->getEntryBlock().front());
  return load_at(builder, type, job.kernel->getArg(0), position);
}

void place_local_statics(Job& job) {
  for (GlobalVariable* variable : variables_with_prefix(*job.module, image::local_static_prefix)) {
    IRBuilder<> builder(&job.kernel->getEntryBlock().front());
    const uint64_t bytes = job.module->getDataLayout().getTypeAllocSize(variable->getValueType());
    const Align alignment = variable->getAlign().valueOrOne();
    Value* address = nullptr;
    if (job.facts.kind == KernelKind::nd_range) {
      address = call_builtin(builder, Builtin::local_variable,
                             {builder.getInt64(bytes), builder.getInt64(alignment.value())});
    } else {
      address = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes));
      cast<AllocaInst>(address)->setAlignment(alignment);
    }
    replace_variable(job, *variable, address, "work_group_static");
  }
}

void add_implicit_arguments(Job& job) {
  for (CallInst* call : calls_of(*job.module, Builtin::implicit_argument)) {
    if (call->getFunction() != job.kernel) continue; // check_legality refuses this.
    const auto kind = static_cast<ImplicitArgument::Kind>(literal_argument(*call, 0));
    replace(*call, load_implicit_argument(job, {.kind = kind}, call->getType()));
  }
  for (GlobalVariable* variable : variables_with_prefix(*job.module, image::device_global_prefix)) {
    StringRef rest = variable->getName().drop_front(image::device_global_prefix.size());
    ImplicitArgument argument{.kind = ImplicitArgument::Kind::device_global};
    rest.consumeInteger(10, argument.key);
    argument.name = demangle(rest.drop_front());
    replace_variable(job, *variable, load_implicit_argument(job, argument, variable->getType()), "device_global");
  }
}

} // namespace candor::lower
