#include "runtime/streams/traps.hpp"

#include "runtime/memory/log_memory.hpp"
#include "runtime/operations/kernel_reports.hpp"
#include "runtime/operations/waiting.hpp"

namespace candor::runtime {
namespace {

constexpr size_t batch = 512;

} // namespace

void TrapRecords::add_spares() {
  const candor_adapter& adapter = device_.adapter;
  spare_.reserve(spare_.capacity() + batch); // Giving a record back must not fail.
  batches_.reserve(batches_.size() + 1);
  const auto free = [&](void* memory) {
    device_.check_release(adapter.usm_free(device_.session(), CANDOR_USM_DEVICE, memory));
  };
  std::unique_ptr<uint32_t[], decltype(free)> counters(nullptr, free);
  void* memory = nullptr;
  if (LogMemory(device_).is_on_device()) {
    device_.check(adapter.usm_allocate(device_.session(), CANDOR_USM_DEVICE, batch * sizeof(uint32_t), &memory));
    counters.reset(static_cast<uint32_t*>(memory));
  }
  device_.check(adapter.usm_allocate(device_.session(), CANDOR_USM_HOST, batch * sizeof(abi::TrapRecord), &memory));
  for (size_t i = 0; i < batch; ++i) {
    auto* record = new (static_cast<abi::TrapRecord*>(memory) + i) abi::TrapRecord{.site = 0};
    record->counter = counters ? &counters[i] : &record->count;
    spare_.push_back(record);
  }
  batches_.push_back(memory);
  std::ignore = counters.release();
}

void TrapRecords::give_back(abi::TrapRecord* record) {
  spare_.push_back(record);
  // What a backlog has needed is freed once it is over. A driver would wait for the whole device to do that.
  if (batches_.size() == 1 || spare_.size() < batches_.size() * batch || !device_.is_builtin_cpu()) return;
  for (void* memory : std::exchange(batches_, {}))
    device_.check_release(device_.adapter.usm_free(device_.session(), CANDOR_USM_HOST, memory));
  spare_ = std::vector<abi::TrapRecord*>();
}

abi::TrapRecord* TrapRecords::take(candor_stream stream, void* print_log) {
  if (spare_.empty()) add_spares();
  abi::TrapRecord* record = spare_.back();
  // A new record has a site too, since its counter has yet to be zeroed.
  if (record->site != abi::TrapRecord::no_site) LogMemory(device_).write(stream, record->counter, 0U);
  spare_.pop_back();
  *record = {.print_log = print_log, .counter = record->counter};
  return record;
}

bool TrapRecords::has_stopped(abi::TrapRecord& record) {
  if (record.site == abi::TrapRecord::no_site) return false;
  record.count = LogMemory(device_).read(record.counter);
  return true;
}

Report describe_trap(const abi::TrapRecord& record, const Kernel& kernel, const Binary& binary, source_location where,
                     std::span<const uint64_t, 3> global) {
  const TrapSite& site = binary.lowered.traps.at(record.site);
  Report report = site.waits ? describe_endless_wait(true) : Report(Code::kernel_trap, "a work-item {}", site.what);
  add_work_item(report.kernel(kernel.facts.name).at(where), site.place, kernel.facts, record.work_item, global,
                record.count);
  if (site.assertion) report.fix("give the kernel arguments for which the assertion holds, or correct the assertion");
  if (!site.assertion && !site.waits) report.fix("check the condition beforehand: a kernel cannot throw or abort");
  return binary.device.about(report);
}

} // namespace candor::runtime
