#include "compiler/lower/passes/launch_sizes.hpp"

#include "compiler/lower/ir/geometry.hpp"

namespace candor::lower {

void expand_launch_sizes(Job& job) {
  constexpr std::pair<Builtin, Value* (Geometry::*)(unsigned) const> sizes[] = {
      {Builtin::global_size, &Geometry::global_size},
      {Builtin::global_offset, &Geometry::global_offset},
      {Builtin::group_count, &Geometry::group_count},
      {Builtin::local_size, &Geometry::local_size}};
  for (const auto& [builtin, size] : sizes)
    for (CallInst* call : calls_of(*job.module, builtin)) {
      IRBuilder<> builder(call);
      replace(*call, (Geometry(job, builder, job.kernel->getArg(0)).*size)(literal_argument(*call, 0)));
    }
  for (const Builtin builtin : {Builtin::global_id, Builtin::group_id, Builtin::local_id})
    for (CallInst* call : calls_of(*job.module, builtin)) {
      const unsigned axis = literal_argument(*call, 0);
      if (uses_axis(job, axis))
        call->addRangeRetAttr(builtin == Builtin::local_id ? local_id_range(job, axis) : id_range(job));
      else
        replace(*call, ConstantInt::get(call->getType(), 0));
    }
}

} // namespace candor::lower
