#include "runtime/traps.hpp"

#include "runtime/kernel.hpp"

namespace candor::runtime {

abi::TrapRecord* TrapRecords::take(void* print_log) {
  constexpr size_t batch = 512;
  if (spare_.empty()) {
    spare_.reserve(spare_.capacity() + batch); // so that giving back cannot fail
    void* memory = nullptr;
    device_.check(
        device_.adapter.usm_allocate(device_.session(), CANDOR_USM_HOST, batch * sizeof(abi::TrapRecord), &memory));
    for (size_t i = 0; i < batch; ++i) spare_.push_back(static_cast<abi::TrapRecord*>(memory) + i);
  }
  abi::TrapRecord* record = spare_.back();
  spare_.pop_back();
  *record = {.print_log = print_log};
  return record;
}

void add_work_item(Report& report, const std::string& place, const KernelFacts& facts, std::span<const uint64_t, 3> id,
                   std::span<const uint64_t, 3> global, uint32_t count) {
  const auto in_sycl_order = [&](std::span<const uint64_t, 3> axes) {
    return join(std::vector(axes.rend() - facts.dimensions, axes.rend()));
  };
  Diagnostic all = report.fact("place", place).fact("work_item", in_sycl_order(id)).fact("count", count).diagnostic();
  const std::string others = count > 1 ? format("; {} work-items did this", count) : "";
  all.notes.insert(all.notes.begin(), {"at", format("{}, work-item {{{}}} of {{{}}}{}", place, in_sycl_order(id),
                                                    in_sycl_order(global), others)});
  report = Report(std::move(all));
}

Report describe_trap(const abi::TrapRecord& record, const Kernel& kernel, const Binary& binary, source_location where,
                     std::span<const uint64_t, 3> global) {
  const TrapSite& site = binary.lowered.traps.at(record.site);
  Report report(Code::kernel_trap, "a work-item {}", site.what);
  add_work_item(report.kernel(kernel.facts.name).at(where), site.place, kernel.facts, record.work_item, global,
                record.count);
  if (!site.assertion) report.fix("check the condition beforehand: a kernel cannot throw or abort");
  return binary.device.about(report);
}

} // namespace candor::runtime
