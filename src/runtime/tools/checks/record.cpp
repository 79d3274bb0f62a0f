// Fills in the record that a checked kernel is launched with (format/check_abi.hpp).
#include "runtime/base/extents.hpp"
#include "runtime/tools/checks/checked_command.hpp"

#include <algorithm>
#include <bit>

namespace candor::runtime {
namespace {

/// The cells of one launch take at most 1 GiB on the CPU, and 64 MiB on a GPU.
constexpr uint64_t most_global_cells = (uint64_t{1} << 30) / sizeof(abi::RaceCell);
constexpr uint64_t most_local_cells = (uint64_t{1} << 26) / sizeof(abi::RaceCell);

/// Sorts spans, and joins those that overlap.
std::vector<abi::Span> merged(std::vector<abi::Span> spans) {
  std::ranges::sort(spans, {}, &abi::Span::base);
  std::vector<abi::Span> all;
  for (const abi::Span& span : spans)
    if (!all.empty() && span.base < all.back().base + all.back().bytes)
      all.back().bytes = std::max(all.back().bytes, span.base + span.bytes - all.back().base);
    else if (span.bytes != 0)
      all.push_back(span);
  return all;
}

abi::CheckRegion* regions_of(abi::CheckRecord& record) { return reinterpret_cast<abi::CheckRegion*>(&record + 1); }

uint64_t group_count_of(const Launch& launch) {
  return launch.native.groups[0] * launch.native.groups[1] * launch.native.groups[2];
}

} // namespace

/// Returns whether the kernel has addresses that it cannot trace to a capture, and has to look up.
bool CheckedCommand::needs_all_allocations() const {
  return binary->lowered.uses_unknown_pointers || (checks_ & abi::check_strays);
}

/// Returns the memory besides USM that such an address may point to.
std::vector<abi::Span> CheckedCommand::own_spans(const Operation& operation, const void* scratch) const {
  std::vector<abi::Span> spans;
  if (!needs_all_allocations()) return spans;
  for (const Requirement& need : operation.requirements)
    if (need.address) spans.push_back({reinterpret_cast<uintptr_t>(need.address), need.bytes()});
  for (const MemoryUse& use : uses) {
    if (use.is_bounded)
      spans.push_back(use.span);
    else if (use.span.base == 0 && use.info.pointer != 0 && use.span.bytes != 0)
      spans.push_back({use.info.pointer, use.span.bytes - use.info.pointer});
  }
  if (scratch) spans.push_back({reinterpret_cast<uintptr_t>(scratch), operation.as<Launch>()->scratch_bytes});
  return merged(std::move(spans));
}

/// A kernel on the CPU calls this for an address of unknown origin. Each thread remembers its latest answers.
uint32_t CheckedCommand::open_if_usm(void* command, uint64_t address, uint64_t bytes) noexcept try {
  thread_local struct {
    uint64_t command;
    std::array<abi::Span, 8> spans;
    size_t count;
  } latest{};
  const auto holds = [&](const abi::Span& span) {
    return address - span.base < span.bytes && bytes <= span.bytes - (address - span.base);
  };
  auto& self = *static_cast<CheckedCommand*>(command);
  if (latest.command != self.number_) latest = {self.number_};
  if (std::ranges::any_of(latest.spans, holds)) return 1;
  const PointerInfo info = PointerInfo::of(address, *self.device, self.context);
  const abi::Span span{info.allocation.address, info.allocation.bytes};
  if (info.kind != PointerInfo::Kind::usable || !holds(span)) return 0;
  self.open(info.allocation);
  latest.spans[latest.count++ % latest.spans.size()] = span;
  return 1;
} catch (const std::bad_alloc&) {
  return 0;
}

void CheckedCommand::add_allocations(abi::CheckRecord& record, candor_stream stream) {
  static std::atomic<uint64_t> count = 0;
  if (device->is_builtin_cpu()) {
    number_ = ++count;
    record.is_usm = open_if_usm;
    record.command = this;
  } else if (needs_all_allocations()) {
    allocations_ = allocation_table_for(*device, stream, context);
    record.allocations = reinterpret_cast<const abi::Span*>(allocations_->on_device.get());
    record.allocation_count = allocations_->count;
  }
}

/// Gives cells to each capture whose memory the kernel writes. Captures of the same memory share them.
void CheckedCommand::add_global_cells(abi::CheckRecord& record, const Launch& launch, candor_stream stream) {
  struct Cells {
    uint64_t count = 0;
    uint64_t first = 0;
  };
  const std::vector<RacingCapture>& captures = binary->lowered.racing_captures;
  const auto key_of = [&](const RacingCapture& each) {
    return std::pair(uses[each.capture].span.base, each.cell_shift);
  };
  std::map<std::pair<uint64_t, uint32_t>, Cells> memories;
  for (const RacingCapture& each : captures)
    if (const abi::Span& span = uses[each.capture].span; each.written && span.base != 0)
      memories[key_of(each)].count = span.bytes >> each.cell_shift;
  uint64_t total = 0;
  for (auto& [key, cells] : memories) {
    cells.count = std::min(cells.count, most_global_cells / memories.size());
    cells.first = std::exchange(total, total + cells.count);
  }
  if (total == 0) return;

  // The work-items of a range are numbered as if they were in groups of the largest size.
  const uint64_t per_group = kernel->facts.kind == KernelKind::nd_range ? 1 : abi::RaceAccess::many_items + 1;
  shadow_ = shadow_for(*device, stream, total, divide_up(group_count_of(launch), per_group));
  record.first_group = shadow_.first_group;
  for (const RacingCapture& each : captures)
    if (const auto found = memories.find(key_of(each)); found != memories.end()) {
      regions_of(record)[each.capture].cells = shadow_.cells() + found->second.first;
      regions_of(record)[each.capture].cell_count = found->second.count;
    }
}

void CheckedCommand::add_local_cells(abi::CheckRecord& record, const Launch& launch, candor_stream stream) {
  const uint64_t per_group = abi::local_cell_count(launch.accessor_local_bytes, binary->lowered.local_cell_shift);
  const uint64_t sets = std::min(std::bit_ceil(group_count_of(launch)), std::bit_floor(most_local_cells / per_group));
  shadow_ = shadow_for(*device, stream, sets * per_group, group_count_of(launch));
  record.first_group = shadow_.first_group;
  record.local_cells = shadow_.cells();
  record.last_local_set = sets - 1;
}

abi::CheckRecord* CheckedCommand::make_record(const Operation& operation, candor_stream stream, void* print_log,
                                              const void* scratch) {
  const Launch& launch = *operation.as<Launch>();
  const std::vector<abi::Span> spans = own_spans(operation, scratch);
  const uint32_t spans_offset = sizeof(abi::CheckRecord) + uses.size() * sizeof(abi::CheckRegion);
  const uint64_t bytes = spans_offset + spans.size() * sizeof(abi::Span);
  record_ = take_block(*device, BlockUse::host_record, bytes);
  abi::CheckRecord& record =
      *new (record_.get()) abi::CheckRecord{.global = {launch.global[2], launch.global[1], launch.global[0]},
                                            .local_bytes = launch.accessor_local_bytes,
                                            .spans_offset = spans_offset,
                                            .span_count = static_cast<uint32_t>(spans.size())};
  abi::CheckRegion* region = regions_of(record);
  for (MemoryUse& use : uses) {
    if (use.is_usm() && (checks_ & abi::check_footprints))
      use.marks = take_block(*device, BlockUse::marks, mark_bytes(use.span));
    *region++ = {use.span, use.captured, reinterpret_cast<uint8_t*>(use.marks.get())};
  }
  std::ranges::copy(spans, reinterpret_cast<abi::Span*>(region));
  add_allocations(record, stream);
  record.trap.print_log = print_log;
  record.trap.counter = &record.trap.count;
  if (device->is_builtin_cpu()) {
    add_global_cells(record, launch, stream);
    return &record;
  }
  if (binary->lowered.local_cell_shift >= 0) add_local_cells(record, launch, stream);
  // Each thread of a GPU reads the record. Over the bus, that would take far longer than the kernel.
  device_record_ = take_block(*device, BlockUse::device_record, bytes);
  auto* on_device = reinterpret_cast<abi::CheckRecord*>(device_record_.get());
  record.trap.counter = &on_device->trap.count;
  copy_block(*device, stream, device_record_, record_, bytes);
  return on_device;
}

} // namespace candor::runtime
