#include "runtime/tools/checks/checked_command.hpp"

#include "runtime/base/check_mode.hpp"
#include "runtime/operations/transfers.hpp"
#include "runtime/streams/traps.hpp"
#include "runtime/tools/checks/allocations.hpp"

#include <algorithm>
#include <cstring>

namespace candor::runtime {
namespace {

using Kind = PointerInfo::Kind;

abi::Span span_of(const UsmAllocation& allocation) { return {allocation.address, allocation.bytes}; }

abi::Span span_of(const Requirement& need) { return {reinterpret_cast<uintptr_t>(need.address), need.bytes()}; }

/// Returns how many bytes follow a pointer to memory from the driver's own API, or 0 for any other pointer.
uint64_t native_bytes(Device& device, uintptr_t pointer) {
  const candor_interop* interop = device.adapter.interop;
  void* address = nullptr;
  uint64_t bytes = 0;
  return !interop || interop->memory_info(device.session(), reinterpret_cast<candor_memory>(pointer), &address, &bytes)
             ? 0
             : bytes;
}

template <class T> T* part_of(const Block& record, size_t offset) {
  return reinterpret_cast<T*>(record.get() + offset);
}

void copy_record(Device& device, candor_stream stream, const Block& to, const Block& from, uint64_t bytes) {
  const auto place = [](const Block& block) { return candor_place{nullptr, reinterpret_cast<uintptr_t>(block.get())}; };
  const candor_copy region{place(to), place(from), bytes, 1, bytes, bytes};
  device.check(device.adapter.copy(stream, &region));
}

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

} // namespace

void CheckedCommand::add_transfer(const Operation& operation, abi::Span span, PointerRole role) {
  // A copy may reach other devices of its context. To this queue, another context's host or shared USM is host memory.
  PointerInfo info = PointerInfo::of(span.base, *device, nullptr);
  if (info.kind == Kind::usable || info.kind == Kind::of_other_device) {
    if (info.allocation.context == context)
      info.kind = Kind::usable;
    else
      info.kind = info.allocation.kind == sycl::usm::alloc::device ? Kind::of_other_context : Kind::not_usm;
  }
  const std::lock_guard lock(checks_mutex);
  if (info.kind == Kind::of_other_context || (info.kind == Kind::freed && info.allocation.watched->is_quarantined)) {
    Report report(Code::bad_pointer, "the {} of a {} {}", name_of(role), operation.name, info.problem(*device));
    info.explain(report, "it");
    raise(operation.about(report.errc(sycl::errc::invalid)));
  }
  if (info.kind != Kind::usable || role == PointerRole::hint) return;
  MemoryUse& use = uses.emplace_back(nullptr, std::move(info), span);
  (role == PointerRole::source ? use.reads : use.writes).push_back(span);
}

MemoryUse CheckedCommand::examine(const Operation& operation, const LaunchBuilder& launch,
                                  const Capture& capture) const {
  // A capture is a pointer, or a binding that has an address or an offset, and then its accessor's id.
  const auto start = operation.arguments.captured<uint64_t>(capture.offset);
  const bool is_binding = capture.kind != Capture::Kind::pointer;
  const uint64_t accessor = is_binding ? operation.arguments.captured<uint64_t>(capture.offset + sizeof start) : 0;
  MemoryUse use{&capture};
  if (capture.kind == Capture::Kind::local_accessor) {
    for (const abi::Span& part : launch.local_accessors)
      if (part.base == start && accessor != 0) use.span = {part.base, std::max(part.bytes, use.span.bytes)};
    return use;
  }
  // A reduction's variable in USM is a binding with an address and no accessor.
  if (capture.kind == Capture::Kind::accessor && (start == 0 || accessor != 0)) {
    if (const Requirement* need = operation.requirement_of(accessor)) use.span = span_of(*need);
    return use;
  }
  if (capture.offset == 0 && launch.request.scratch_bytes != 0) return {&capture, {}, {0, UINT64_MAX}};

  use.info = PointerInfo::of(start, *device, context);
  if (use.is_usm()) use.span = span_of(use.info.allocation);
  const bool is_unknown =
      use.info.kind == Kind::not_usm || (use.info.kind == Kind::freed && !use.info.allocation.watched->is_quarantined);
  const std::vector<Parameter>& parameters = kernel->facts.parameters;
  for (const auto& [index, bytes] : launch.argument_bounds)
    if (index >= 0 && index < std::ssize(parameters) && parameters[index].offset == capture.offset &&
        (use.is_usm() || is_unknown)) {
      use.span = {start, bytes};
      use.is_bounded = true;
    }
  if (use.is_bounded || !is_unknown || !device->has_checked_kernels()) return use;
  // The driver does not tell where such memory starts.
  if (const uint64_t bytes = native_bytes(*device, start)) use.span = {0, start + bytes};
  return use;
}

uint32_t CheckedCommand::plan_launch(const Operation& operation, const LaunchBuilder& launch) {
  kernel = operation.kernel;
  uses.reserve(kernel->facts.captures.size());
  for (const Capture& capture : kernel->facts.captures) uses.push_back(examine(operation, launch, capture));
  if (!device->has_checked_kernels()) return 0;
  checks_ = abi::check_memory;
  for (const MemoryUse& use : uses)
    if (use.span.base == 0 && use.info.kind == Kind::not_usm) checks_ |= abi::check_strays;
  if (check_mode() != CheckMode::all) return checks_;
  if (device->is_builtin_cpu() && launch.local_bytes != 0) checks_ |= abi::check_local_races;
  if (queue_->may_race() && std::ranges::any_of(uses, &MemoryUse::is_usm)) checks_ |= abi::check_footprints;
  return checks_;
}

void CheckedCommand::submit(const Operation& operation, const Predecessors& predecessors) {
  where = operation.where;
  if (operation.name) name = operation.name;
  if (operation.is<Marker>()) uses.clear(); // A launch of no work-items touches nothing.
  const std::lock_guard lock(checks_mutex);
  for (const std::shared_ptr<CheckedCommand>& earlier : predecessors.commands)
    if (!earlier->is_known_finished) before_.push_back(earlier);
  // The user may wait for a native stream without the runtime seeing it.
  if (queue_->streams.is_shared()) return mark_known_finished();
  for (const MemoryUse& use : uses)
    if (use.is_usm()) use.info.allocation.watched->add_user(shared_from_this());
  if (check_mode() == CheckMode::all) find_unordered(operation, predecessors.has_unchecked);
}

/// Returns whether the kernel has addresses that it cannot trace to a capture, and has to look up.
bool CheckedCommand::needs_all_allocations() const {
  return binary && (binary->lowered.uses_unknown_pointers || (checks_ & abi::check_strays));
}

/// Returns all memory that such an address may point to.
std::vector<abi::Span> CheckedCommand::valid_spans(const Operation& operation,
                                                   const std::vector<UsmAllocation>& reachable,
                                                   const void* scratch) const {
  std::vector<abi::Span> spans;
  if (!needs_all_allocations()) return spans;
  for (const UsmAllocation& allocation : reachable) spans.push_back(span_of(allocation));
  for (const Requirement& need : operation.requirements) spans.push_back(span_of(need));
  for (const MemoryUse& use : uses) {
    if (use.is_bounded)
      spans.push_back(use.span);
    else if (use.span.base == 0 && use.info.pointer != 0 && use.span.bytes != 0)
      spans.push_back({use.info.pointer, use.span.bytes - use.info.pointer});
  }
  if (scratch) spans.push_back({reinterpret_cast<uintptr_t>(scratch), operation.as<Launch>()->scratch_bytes});
  return merged(std::move(spans));
}

void CheckedCommand::fill_record(const Launch& launch, const std::vector<abi::Span>& spans) {
  const uint32_t counts = sizeof(abi::CheckRecord) + uses.size() * sizeof(abi::CheckRegion);
  const uint32_t spans_offset = counts + (binary->lowered.checks.size() + 1) / 2 * 2 * sizeof(uint32_t);
  record_ = take_block(*device, BlockUse::host_record, spans_offset + spans.size() * sizeof(abi::Span));
  std::memset(record_.get(), 0, spans_offset);
  const detail::triple& global = launch.global;
  *part_of<abi::CheckRecord>(record_, 0) = {.order = UINT64_MAX,
                                            .global = {global[2], global[1], global[0]},
                                            .local_bytes = launch.accessor_local_bytes,
                                            .counts_offset = counts,
                                            .spans_offset = spans_offset,
                                            .span_count = static_cast<uint32_t>(spans.size())};
  auto* region = part_of<abi::CheckRegion>(record_, sizeof(abi::CheckRecord));
  for (MemoryUse& use : uses) {
    if (use.is_usm() && (checks_ & abi::check_footprints))
      use.marks = take_block(*device, BlockUse::marks, mark_bytes(use.span));
    *region++ = {use.span, reinterpret_cast<uint8_t*>(use.marks.get())};
  }
  std::ranges::copy(spans, part_of<abi::Span>(record_, spans_offset));
}

abi::CheckRecord* CheckedCommand::start(const Operation& operation, candor_stream stream, void* print_log,
                                        const void* scratch) {
  const Launch* launch = operation.as<Launch>();
  binary = launch && checks_ != 0 ? launch->binary : nullptr;
  std::vector<UsmAllocation> reachable;
  if (needs_all_allocations()) {
    reachable = live_usm();
    std::erase_if(reachable, [&](const UsmAllocation& allocation) {
      return PointerInfo::of(allocation.address, *device, context).kind != Kind::usable;
    });
  }
  if (device->is_builtin_cpu()) {
    for (const UsmAllocation& allocation : reachable) opened_.push_back(allocation.watched);
    for (const MemoryUse& use : uses)
      if (use.is_usm() && use.info.allocation.kind == sycl::usm::alloc::device)
        opened_.push_back(use.info.allocation.watched);
    const std::lock_guard lock(checks_mutex);
    for (const std::shared_ptr<WatchedAllocation>& each : opened_) each->open();
  }
  if (!binary || (binary->lowered.checks.empty() && binary->lowered.traps.empty())) return nullptr;

  fill_record(*launch, valid_spans(operation, reachable, scratch));
  auto* record = part_of<abi::CheckRecord>(record_, 0);
  record->trap.print_log = print_log;
  record->trap.counter = &record->trap.count;
  if (device->is_builtin_cpu()) return record;
  // Each thread of a GPU reads the record. Over the bus, that would take far longer than the kernel.
  const uint64_t bytes = record->spans_offset + record->span_count * sizeof(abi::Span);
  device_record_ = take_block(*device, BlockUse::device_record, bytes);
  auto* on_device = part_of<abi::CheckRecord>(device_record_, 0);
  record->trap.counter = &on_device->trap.count;
  copy_record(*device, stream, device_record_, record_, bytes);
  return on_device;
}

void CheckedCommand::after_launch(candor_stream stream) {
  if (device_record_)
    copy_record(*device, stream, record_, device_record_, part_of<abi::CheckRecord>(record_, 0)->spans_offset);
}

/// Marks this command and all before it. It is a loop, since a chain may be long.
void CheckedCommand::mark_known_finished() {
  is_known_finished = true;
  for (std::vector<std::shared_ptr<CheckedCommand>> earlier = std::exchange(before_, {}); !earlier.empty();) {
    const std::shared_ptr<CheckedCommand> next = std::move(earlier.back());
    earlier.pop_back();
    next->is_known_finished = true;
    std::ranges::move(next->before_, std::back_inserter(earlier));
    next->before_.clear();
  }
}

std::vector<Report> CheckedCommand::finish(bool has_run) {
  std::vector<Report> mistakes;
  if (record_ && has_run) {
    const abi::CheckRecord& record = *part_of<abi::CheckRecord>(record_, 0);
    const bool has_stopped = record.trap.count != 0;
    if (has_stopped) mistakes.push_back(describe_trap(record.trap, *kernel, *binary, where, record.global));
    // A work-item that an assertion has stopped misses its barriers too.
    if (record.order != UINT64_MAX && (!has_stopped || static_cast<abi::Rank>(record.order >> 60) == abi::Rank::access))
      mistakes.push_back(describe_finding(*this, record));
  }
  for (MemoryUse& use : uses) {
    if (use.marks && has_run) collect_marks(use);
    // Marks that are left belong to a failed device. They may not be zero, so they must not go back to the pool.
    std::ignore = use.marks.release();
  }
  record_.reset();
  device_record_.reset();

  const std::lock_guard lock(checks_mutex);
  for (const std::shared_ptr<WatchedAllocation>& each : std::exchange(opened_, {})) each->close();
  mark_known_finished();
  has_finished_ = true;
  if (std::optional<Report> race = compare_with_unordered()) mistakes.push_back(std::move(*race));
  return mistakes;
}

} // namespace candor::runtime
