#include "runtime/traps.hpp"

#include "runtime/kernel.hpp"

namespace candor::runtime {

abi::TrapRecord* TrapRecords::take() {
  constexpr size_t batch = 512;
  if (spare_.empty()) {
    void* memory = nullptr;
    device_.check(
        device_.adapter.usm_allocate(device_.session(), CANDOR_USM_HOST, batch * sizeof(abi::TrapRecord), &memory));
    spare_.reserve(spare_.capacity() + batch); // so that giving back cannot fail
    for (size_t i = 0; i < batch; ++i) spare_.push_back(static_cast<abi::TrapRecord*>(memory) + i);
  }
  abi::TrapRecord* record = spare_.back();
  spare_.pop_back();
  *record = {};
  return record;
}

Report describe_trap(const abi::TrapRecord& record, const Kernel& kernel, const Binary& binary, source_location where) {
  const TrapSite& site = binary.lowered.traps.at(record.site);
  const std::vector<uint64_t> id(std::rend(record.work_item) - kernel.facts.dimensions, std::rend(record.work_item));
  const std::string others = record.count > 1 ? format("; {} work-items stopped", record.count) : "";
  Report report(Code::kernel_trap, "a work-item {}", site.what);
  report.kernel(kernel.facts.name)
      .at(where)
      .fact("place", site.place)
      .fact("work_item", join(id))
      .fact("count", record.count);
  report.note("at", "{}, work-item {{{}}}{}", site.place, join(id), others);
  if (!site.assertion) report.fix("check the condition beforehand: a kernel cannot throw or abort");
  return binary.device.about(report);
}

} // namespace candor::runtime
