#include "compiler/lower/passes/specialization_constants.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/passes/device_variables.hpp"

#include <llvm/IR/Constants.h>

namespace candor::lower {

namespace {

std::string variable_for(uint64_t key) { return format("specialization.{}", key); }

/// Returns a private variable that the kernel fills from its implicit arguments when it starts.
Value* copy_from_arguments(Job& job, const Specialization& constant) {
  const auto words = static_cast<uint32_t>(divideCeil(constant.bytes.size(), sizeof(uint64_t)));
  IRBuilder<> builder(&job.kernel->getEntryBlock().front());
  AllocaInst* copy = builder.CreateAlloca(ArrayType::get(builder.getInt64Ty(), words));
  for (uint32_t word = 0; word < words; ++word) {
    const ImplicitArgument argument{ImplicitArgument::Kind::constant, constant.key, word};
    builder.CreateStore(load_implicit_argument(job, argument, builder.getInt64Ty()),
                        builder.CreateConstInBoundsGEP1_32(builder.getInt64Ty(), copy, word));
  }
  return copy;
}

} // namespace

void declare_specialization_constants(Job& job) {
  const std::vector<Specialization>& values = job.request.variant.constants;
  for (CallInst* call : calls_of(*job.module, Builtin::specialization)) {
    // The plugin has replaced the constant's address by its key.
    const auto* argument = dyn_cast<ConstantExpr>(call->getArgOperand(0));
    const auto* key = argument ? dyn_cast<ConstantInt>(argument->getOperand(0)) : nullptr;
    if (!key)
      fail_at(*call, Report(Code::illegal_in_kernel,
                            "a specialization_id must be a variable of its own, not a member or an element")
                         .fix("declare it as a constexpr variable in a namespace"));
    const auto found = std::ranges::find(values, key->getZExtValue(), &Specialization::key);
    if (found == values.end()) {
      replace(*call, Constant::getNullValue(call->getType()));
      continue;
    }
    Constant* bytes = ConstantDataArray::get(call->getContext(), found->bytes);
    GlobalVariable* variable = job.module->getOrInsertGlobal(variable_for(found->key), bytes->getType());
    variable->setInitializer(bytes);
    variable->setLinkage(GlobalValue::PrivateLinkage);
    variable->setExternallyInitialized(true);
    variable->setAlignment(Align(sizeof(uint64_t)));
    replace(*call, variable);
  }
}

void define_specialization_constants(Job& job) {
  const Variant& variant = job.request.variant;
  if (variant.constants.empty()) return;
  for (const Specialization& constant : variant.constants) {
    GlobalVariable* variable = job.module->getNamedGlobal(variable_for(constant.key));
    if (!variable) continue;
    variable->setExternallyInitialized(false);
    variable->setConstant(true);
    if (variant.constants_vary)
      replace_variable(job, *variable, copy_from_arguments(job, constant), "specialization constant");
  }
  run_passes(*job.module, "function(sroa,instcombine<no-verify-fixpoint>,simplifycfg),globaldce");
}

} // namespace candor::lower
