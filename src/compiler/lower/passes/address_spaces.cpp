#include "compiler/lower/passes/address_spaces.hpp"

#include "compiler/lower/ir/origins.hpp"
#include "format/launch_abi.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <sycl/access.hpp>

namespace candor::lower {
namespace {

using Space = sycl::access::address_space;

/// Returns the address space of an origin. Constants count as global.
Space space_of(const Origin& origin) {
  if (origin.is_local()) return Space::local_space;
  return origin.variable && !isa<GlobalVariable>(origin.variable) ? Space::private_space : Space::global_space;
}

/// Emits a test of whether `address` lies in `origin`, which is a variable or the memory of the local accessors.
Value* holds(const Job& job, IRBuilder<>& builder, const Origin& origin, Value* address) {
  Value* start = origin.variable;
  Value* bytes = builder.getInt64(origin.bytes);
  if (!start) {
    start = call_builtin(builder, Builtin::local_memory);
    Value* units =
        load_at(builder, builder.getInt16Ty(), job.kernel->getArg(0), offsetof(abi::LaunchHeader, local_memory));
    bytes = builder.CreateMul(builder.CreateZExt(units, builder.getInt64Ty()), builder.getInt64(abi::local_unit));
  }
  return builder.CreateICmpULT(builder.CreatePtrDiff(builder.getInt8Ty(), address, start), bytes);
}

/// Emits the answer to a query. Usually the pointer's origins settle it. Otherwise the address is compared with each
/// variable that it may point to.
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

  // Global memory has no known bounds, so an address is global if it lies in no other space.
  const bool by_exclusion = wanted == Space::global_space;
  Value* found = builder.getFalse();
  for (const Origin& origin : origins)
    if (is_wanted(origin) != by_exclusion) found = builder.CreateOr(holds(job, builder, origin, address), found);
  return by_exclusion ? builder.CreateNot(found) : found;
}

} // namespace

void expand_address_space_queries(Job& job) {
  for (CallInst* variable : calls_of(*job.module, Builtin::local_variable))
    if (variable->getFunction() == job.kernel) variable->moveBefore(job.kernel->getEntryBlock().begin());
  for (CallInst* query : calls_of(*job.module, Builtin::is_in_space)) replace(*query, is_in_space(job, *query));
}

} // namespace candor::lower
