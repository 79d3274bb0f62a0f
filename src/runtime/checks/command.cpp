#include "runtime/checks/command.hpp"

#include "runtime/checks/allocations.hpp"
#include "runtime/kernel.hpp"
#include "runtime/queue.hpp"
#include "runtime/traps.hpp"

#include <algorithm>
#include <cstring>

namespace candor::runtime {
namespace {

using Kind = PointerFacts::Kind;

abi::Span span_of(const UsmAllocation& allocation) { return {allocation.address, allocation.bytes}; }

abi::Span span_of(const Requirement& need) {
  return {reinterpret_cast<uintptr_t>(need.address), need.end - need.begin};
}

/// How many bytes follow a pointer to memory from the driver's own API; 0 if it is none.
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

/// Sorted, and with those that overlap made one.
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

std::string CheckedCommand::title() const {
  return kernel ? "the kernel " + kernel->facts.name : format("a {}", action);
}

void CheckedCommand::add_transfer(const Command& command, abi::Span span, std::string_view role) {
  // A copy may reach other devices of its context.
  PointerFacts facts = PointerFacts::of(span.base, *command.device, nullptr);
  if (facts.kind == Kind::usable || facts.kind == Kind::of_other_device)
    facts.kind = facts.allocation.context == command.queue->context.get() ? Kind::usable
                 : facts.allocation.kind == sycl::usm::alloc::device
                     ? Kind::of_other_context
                     : Kind::not_usm; // to this queue, it is host memory
  const std::lock_guard lock(checks_mutex());
  if (facts.kind == Kind::of_other_context || (facts.kind == Kind::freed && facts.allocation.watched->is_quarantined)) {
    Report report(Code::bad_pointer, "the {} of a {} {}", role, command.action_name, facts.problem(*command.device));
    facts.explain(report, "it");
    raise(command.about(report.errc(sycl::errc::invalid)));
  }
  if (facts.kind != Kind::usable || role == "memory") return;
  Reach& reach = reaches.emplace_back(nullptr, std::move(facts), span);
  (role == "source" ? reach.reads : reach.writes).push_back(span);
}

Reach CheckedCommand::examine(const Command& command, const Capture& capture) const {
  uint64_t words[2] = {}; // a pointer; or a binding's start, and then its accessor
  std::memcpy(words, &command.payload[abi::closure_offset + capture.offset],
              capture.kind == Capture::Kind::pointer ? sizeof words[0] : sizeof words);
  Reach reach{&capture};
  if (capture.kind == Capture::Kind::local_accessor) {
    for (const abi::Span& part : local_parts)
      if (part.base == words[0] && words[1] != 0) reach.span = {part.base, std::max(part.bytes, reach.span.bytes)};
    return reach;
  }
  // A reduction's variable in USM is a binding with an address and no accessor.
  if (capture.kind == Capture::Kind::accessor && (words[0] == 0 || words[1] != 0)) {
    const auto need = std::ranges::find(command.requirements, words[1], &Requirement::accessor);
    if (need != command.requirements.end()) reach.span = span_of(*need);
    return reach;
  }
  if (capture.offset == 0 && command.launch.request.scratch_bytes != 0) return {&capture, {}, {0, UINT64_MAX}};

  reach.facts = PointerFacts::of(words[0], *command.device, command.queue->context.get());
  if (reach.is_usm()) reach.span = span_of(reach.facts.allocation);
  const bool is_unknown = reach.facts.kind == Kind::not_usm ||
                          (reach.facts.kind == Kind::freed && !reach.facts.allocation.watched->is_quarantined);
  const std::vector<Parameter>& parameters = command.launch.kernel->facts.parameters;
  for (const auto& [index, bytes] : argument_bounds)
    if (index >= 0 && index < std::ssize(parameters) && parameters[index].offset == capture.offset &&
        (reach.is_usm() || is_unknown)) {
      reach.span = {words[0], bytes};
      reach.is_bounded = true;
    }
  if (reach.is_bounded || !is_unknown || !checks_kernels_of(*command.device)) return reach;
  // The driver does not tell where such memory starts.
  if (const uint64_t bytes = native_bytes(*command.device, words[0])) reach.span = {0, words[0] + bytes};
  return reach;
}

uint32_t CheckedCommand::plan_launch(const Command& command) {
  kernel = command.launch.kernel;
  reaches.reserve(kernel->facts.captures.size());
  for (const Capture& capture : kernel->facts.captures) reaches.push_back(examine(command, capture));
  if (!checks_kernels_of(*command.device)) return 0;
  checks_ = abi::check_memory;
  for (const Reach& reach : reaches)
    if (reach.span.base == 0 && reach.facts.kind == Kind::not_usm) checks_ |= abi::check_strays;
  if (check_mode() != CheckMode::all) return checks_;
  if (command.device->is_builtin_cpu() && command.launch.local_bytes != 0) checks_ |= abi::check_local_races;
  if (command.queue->may_race() && std::ranges::any_of(reaches, &Reach::is_usm)) checks_ |= abi::check_footprints;
  return checks_;
}

void CheckedCommand::submit(const Command& command, const Command* previous) {
  device = command.device;
  where = command.where;
  context = command.queue->context.get();
  queue_ = command.queue.get();
  if (command.action_name) action = command.action_name;
  if (command.action == Command::Action::none) reaches.clear(); // an empty launch
  const std::lock_guard lock(checks_mutex());
  bool may_follow_any = false; // through a command of the runtime's own
  const auto follow = [&](const Command& earlier) {
    may_follow_any |= !earlier.checked && !earlier.is_known_complete();
    if (earlier.checked && !earlier.checked->is_over) before_.push_back(earlier.checked);
  };
  for (const CommandRef& dependency : command.dependencies) follow(*dependency);
  if (previous) follow(*previous);
  // The user may wait for a native stream behind the runtime's back.
  if (command.queue->is_shared()) return mark_over();
  for (const Reach& reach : reaches)
    if (reach.is_usm()) reach.facts.allocation.watched->add_user(shared_from_this());
  if (check_mode() == CheckMode::all) find_rivals(command, may_follow_any);
}

void CheckedCommand::fill_record(const Command& command, const std::vector<UsmAllocation>& reachable) {
  std::vector<abi::Span> spans;
  if (binary->lowered.uses_unknown_pointers || (checks_ & abi::check_strays)) {
    for (const UsmAllocation& allocation : reachable) spans.push_back(span_of(allocation));
    for (const Requirement& need : command.requirements) spans.push_back(span_of(need));
    for (const Reach& reach : reaches)
      if (reach.is_bounded)
        spans.push_back(reach.span);
      else if (reach.span.base == 0 && reach.facts.pointer != 0 && reach.span.bytes != 0)
        spans.push_back({reach.facts.pointer, reach.span.bytes - reach.facts.pointer});
    if (const uint64_t scratch = command.launch.request.scratch_bytes)
      spans.push_back({command.captured<uint64_t>(0), scratch});
    spans = merged(std::move(spans));
  }
  const uint32_t counts = sizeof(abi::CheckRecord) + reaches.size() * sizeof(abi::CheckRegion);
  const uint32_t spans_offset = counts + (binary->lowered.checks.size() + 1) / 2 * 2 * sizeof(uint32_t);
  record_ = take_block(*device, BlockUse::host_record, spans_offset + spans.size() * sizeof(abi::Span));
  std::memset(record_.get(), 0, spans_offset);
  const detail::triple& global = command.launch.request.global;
  *part_of<abi::CheckRecord>(record_, 0) = {.order = UINT64_MAX,
                                            .global = {global[2], global[1], global[0]},
                                            .local_bytes = command.launch.local_bytes,
                                            .counts_offset = counts,
                                            .spans_offset = spans_offset,
                                            .span_count = static_cast<uint32_t>(spans.size())};
  auto* region = part_of<abi::CheckRegion>(record_, sizeof(abi::CheckRecord));
  for (Reach& reach : reaches) {
    if (reach.is_usm() && (checks_ & abi::check_footprints))
      reach.marks = take_block(*device, BlockUse::marks, mark_bytes(reach.span));
    *region++ = {reach.span, reinterpret_cast<uint8_t*>(reach.marks.get())};
  }
  std::ranges::copy(spans, part_of<abi::Span>(record_, spans_offset));
}

abi::CheckRecord* CheckedCommand::start(const Command& command, candor_stream stream, void* print_log) {
  binary = command.action == Command::Action::launch && checks_ != 0 ? command.launch.binary : nullptr;
  std::vector<UsmAllocation> reachable;
  if (binary && (binary->lowered.uses_unknown_pointers || (checks_ & abi::check_strays))) {
    reachable = live_usm();
    std::erase_if(reachable, [&](const UsmAllocation& allocation) {
      return PointerFacts::of(allocation.address, *device, context).kind != Kind::usable;
    });
  }
  if (device->is_builtin_cpu()) {
    for (const UsmAllocation& allocation : reachable) opened_.push_back(allocation.watched);
    for (const Reach& reach : reaches)
      if (reach.is_usm() && reach.facts.allocation.kind == sycl::usm::alloc::device)
        opened_.push_back(reach.facts.allocation.watched);
    const std::lock_guard lock(checks_mutex());
    for (const std::shared_ptr<WatchedAllocation>& each : opened_) each->open();
  }
  if (!binary || (binary->lowered.checks.empty() && binary->lowered.traps.empty())) return nullptr;

  fill_record(command, reachable);
  auto* record = part_of<abi::CheckRecord>(record_, 0);
  record->trap.print_log = print_log;
  record->trap.counter = &record->trap.count;
  if (device->is_builtin_cpu()) return record;
  // Each thread reads it, which over the bus would take far longer than the kernel.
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

/// A loop, since a chain may be long.
void CheckedCommand::mark_over() {
  is_over = true;
  for (std::vector<std::shared_ptr<CheckedCommand>> earlier = std::exchange(before_, {}); !earlier.empty();) {
    const std::shared_ptr<CheckedCommand> next = std::move(earlier.back());
    earlier.pop_back();
    next->is_over = true;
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
  for (Reach& reach : reaches) {
    if (reach.marks && has_run) collect_marks(reach);
    std::ignore = reach.marks.release(); // it is null, or the failed device's
  }
  record_.reset();
  device_record_.reset();

  const std::lock_guard lock(checks_mutex());
  for (const std::shared_ptr<WatchedAllocation>& each : std::exchange(opened_, {})) each->close();
  mark_over();
  has_finished_ = true;
  if (std::optional<Report> race = compare_with_rivals()) mistakes.push_back(std::move(*race));
  return mistakes;
}

} // namespace candor::runtime
