#include "compiler/lower/passes/print_log.hpp"

#include "format/launch_abi.hpp"

namespace candor::lower {

void expand_print_log(Job& job) {
  for (CallInst* call : calls_of(*job.module, Builtin::print_log)) {
    IRBuilder<> builder(call);
    Value* record = load_at(builder, builder.getPtrTy(), job.kernel->getArg(0), offsetof(abi::LaunchHeader, trap));
    replace(*call, load_at(builder, builder.getPtrTy(), record, offsetof(abi::TrapRecord, print_log)));
    job.lowered.prints = true;
  }
}

} // namespace candor::lower
