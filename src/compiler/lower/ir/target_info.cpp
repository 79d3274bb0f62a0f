#include "compiler/lower/ir/target_info.hpp"

namespace candor::lower {

bool TargetInfo::expands(Builtin builtin) const {
  using enum Builtin;
  return is_contained({global_id, local_id, group_id, sub_group_id, sub_group_lane, barrier, sub_group_barrier, shuffle,
                       ballot, partial_barrier, partial_shuffle, partial_ballot, active_lanes, local_memory,
                       group_scratch},
                      builtin);
}

Value* TargetInfo::counting_barrier(IRBuilderBase&, bool) const {
  throw Failure{Report(Code::build_failed, "this target cannot check the barriers of a kernel")};
}

} // namespace candor::lower
