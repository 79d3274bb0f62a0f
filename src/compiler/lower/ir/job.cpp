#include "compiler/lower/ir/job.hpp"

#include "format/launch_abi.hpp"

namespace candor::lower {

uint64_t Job::group_size_bound() const {
  const auto& local = request.variant.local;
  return local[0] == 0 ? request.target.max_group_size : uint64_t{local[0]} * local[1] * local[2];
}

uint64_t Job::argument_bytes() const {
  return abi::argument_bytes(facts.closure_size, request.variant.offset) +
         lowered.implicit_arguments.size() * sizeof(uint64_t) + lowered.atomic_captures.size() * sizeof(DeviceSpan);
}

std::optional<uint64_t> closure_offset_of(const Job& job, const LoadInst& load) {
  APInt offset(64, 0);
  const Value* base =
      load.getPointerOperand()->stripAndAccumulateConstantOffsets(job.module->getDataLayout(), offset, true);
  if (base != job.kernel->getArg(0) || offset.slt(abi::closure_offset)) return std::nullopt;
  // What comes after the global offset is appended only once the runtime has chosen the variant.
  if (offset.uge(abi::argument_bytes(job.facts.closure_size, job.request.variant.offset))) return std::nullopt;
  return offset.getZExtValue() - abi::closure_offset;
}

} // namespace candor::lower
