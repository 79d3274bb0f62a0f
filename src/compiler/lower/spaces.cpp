// The built-ins that give or tell an address's place in memory.
#include "compiler/lower/checks/origins.hpp"
#include "compiler/lower/steps.hpp"
#include "format/launch_abi.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <sycl/access.hpp>

namespace candor::lower {
namespace {

using Space = sycl::access::address_space;

/// Constants count as global.
Space space_of(const Origin& origin) {
  if (origin.is_local()) return Space::local_space;
  return origin.variable && !isa<GlobalVariable>(origin.variable) ? Space::private_space : Space::global_space;
}

Value* header_field(const Job& job, IRBuilder<>& builder, Type* type, size_t offset) {
  return builder.CreateLoad(type, builder.CreatePtrAdd(job.kernel->getArg(0), builder.getInt64(offset)));
}

/// For a variable, or for the memory of the local accessors.
Value* holds(const Job& job, IRBuilder<>& builder, const Origin& origin, Value* address) {
  Value* start = origin.variable;
  Value* bytes = builder.getInt64(origin.bytes);
  if (!start) {
    start = builder.CreateCall(job.module->getOrInsertFunction("__candor_local_memory", builder.getPtrTy()));
    declare_builtin(*cast<CallInst>(start)->getCalledFunction());
    Value* units = header_field(job, builder, builder.getInt16Ty(), offsetof(abi::LaunchHeader, local_memory));
    bytes = builder.CreateMul(builder.CreateZExt(units, builder.getInt64Ty()), builder.getInt64(abi::local_unit));
  }
  return builder.CreateICmpULT(builder.CreatePtrDiff(builder.getInt8Ty(), address, start), bytes);
}

/// Mostly the pointer's origin tells. Otherwise it is compared with all else that it may point to.
Value* is_in_space(const Job& job, CallInst& query) {
  IRBuilder<> builder(&query);
  Value* address = query.getArgOperand(0);
  Space wanted = static_cast<Space>(literal_argument(query, 1));
  if (wanted == Space::generic_space || query.getFunction() != job.kernel) return builder.getTrue();
  if (wanted == Space::constant_space) wanted = Space::global_space;

  SmallVector<Origin> origins(origins_of(job, address));
  if (is_contained(origins, Origin{}))
    copy_if(own_memory(job), std::back_inserter(origins), [](const Origin& own) {
      return !own.variable || isa<GlobalVariable>(own.variable) || PointerMayBeCaptured(own.variable, true);
    });
  const auto is_wanted = [&](const Origin& origin) { return space_of(origin) == wanted; };
  if (all_of(origins, is_wanted)) return builder.getTrue();

  const bool by_exclusion = wanted == Space::global_space;
  Value* found = builder.getFalse();
  for (const Origin& origin : origins)
    if (is_wanted(origin) != by_exclusion) found = builder.CreateOr(holds(job, builder, origin, address), found);
  return by_exclusion ? builder.CreateNot(found) : found;
}

Value* scratch_at(Module& module, IRBuilder<>& builder, Value* bytes, uint64_t offset) {
  FunctionCallee scratch =
      module.getOrInsertFunction("__candor_group_scratch", builder.getPtrTy(), builder.getInt64Ty());
  declare_builtin(*cast<Function>(scratch.getCallee()));
  return builder.CreateInBoundsPtrAdd(builder.CreateCall(scratch, bytes), builder.getInt64(offset));
}

} // namespace

void answer_space_queries(Job& job) {
  for (CallInst* variable : calls_of(*job.module, local_variable_name))
    if (variable->getFunction() == job.kernel) variable->moveBefore(job.kernel->getEntryBlock().begin());
  for (CallInst* query : calls_of(*job.module, "__candor_is_in_space")) replace(*query, is_in_space(job, *query));
}

void place_local_variables(Job& job) {
  Module& module = *job.module;
  const SmallVector<CallInst*> scratches = calls_of(module, "__candor_group_scratch");
  for (CallInst* variable : calls_of(module, local_variable_name)) {
    IRBuilder<> builder(variable);
    const uint64_t offset = alignTo(job.local_variable_bytes, literal_argument(*variable, 1));
    job.local_variable_bytes = offset + literal_argument(*variable, 0);
    replace(*variable, scratch_at(module, builder, builder.getInt64(0), offset));
  }
  job.local_variable_bytes = alignTo(job.local_variable_bytes, abi::local_alignment);
  if (job.local_variable_bytes == 0) return;
  for (CallInst* scratch : scratches) {
    IRBuilder<> builder(scratch);
    replace(*scratch, scratch_at(module, builder, scratch->getArgOperand(0), job.local_variable_bytes));
  }
}

void find_print_log(Job& job) {
  for (CallInst* call : calls_of(*job.module, print_log_name)) {
    IRBuilder<> builder(call);
    Value* record = header_field(job, builder, builder.getPtrTy(), offsetof(abi::LaunchHeader, trap));
    replace(*call,
            builder.CreateLoad(builder.getPtrTy(),
                               builder.CreatePtrAdd(record, builder.getInt64(offsetof(abi::TrapRecord, print_log)))));
    job.lowered.prints = true;
  }
}

} // namespace candor::lower
