#include "compiler/lower/passes/specialization_constants.hpp"

#include <llvm/IR/Constants.h>

namespace candor::lower {

void set_specialization_constants(Job& job) {
  const std::vector<Specialization>& values = job.request.variant.constants;
  for (CallInst* call : calls_of(*job.module, Builtin::specialization)) {
    // The plugin has replaced the constant's address by its key.
    const auto* argument = dyn_cast<ConstantExpr>(call->getArgOperand(0));
    const auto* key = argument ? dyn_cast<ConstantInt>(argument->getOperand(0)) : nullptr;
    if (!key)
      fail_at(*call, Report(Code::illegal_in_kernel,
                            "a specialization_id must be a variable of its own, not a member or an element"));
    const auto found = std::ranges::find(values, key->getZExtValue(), &Specialization::key);
    if (found == values.end()) {
      replace(*call, Constant::getNullValue(call->getType()));
      continue;
    }
    Constant* bytes = ConstantDataArray::get(call->getContext(), found->bytes);
    replace(*call, new GlobalVariable(*job.module, bytes->getType(), true, GlobalValue::PrivateLinkage, bytes,
                                      "specialization"));
  }
}

} // namespace candor::lower
