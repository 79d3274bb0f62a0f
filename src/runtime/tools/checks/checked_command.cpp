#include "runtime/tools/checks/checked_command.hpp"

#include "runtime/base/check_mode.hpp"
#include "runtime/operations/transfers.hpp"
#include "runtime/streams/traps.hpp"
#include "runtime/tools/checks/allocations.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

using Kind = PointerInfo::Kind;

abi::Span span_of(const UsmAllocation& allocation) { return {allocation.address, allocation.bytes}; }

/// Returns how many bytes follow a pointer to memory from the driver's own API, or 0 for any other pointer.
uint64_t native_bytes(Device& device, uintptr_t pointer) {
  const candor_interop* interop = device.adapter.interop;
  void* address = nullptr;
  uint64_t bytes = 0;
  // A driver that counts references has objects as its handles of memory, and would crash on an address.
  return !interop || interop->retain ||
                 interop->memory_info(device.session(), reinterpret_cast<candor_memory>(pointer), &address, &bytes)
             ? 0
             : bytes;
}

/// Returns whether an address is in memory that has been freed, and that checked mode has kept from being reused.
bool is_quarantined(const PointerInfo& info) {
  return info.kind == Kind::freed && info.allocation.watched && info.allocation.watched->is_quarantined;
}

bool have_same_memory(const MemoryUse& one, const MemoryUse& other) {
  return &one != &other && one.span.base == other.span.base && one.span.bytes != 0 &&
         one.capture->kind != Capture::Kind::local_accessor;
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
  if (info.kind == Kind::of_other_context || is_quarantined(info)) {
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
  MemoryUse use{.capture = &capture, .captured = start};
  if (capture.kind == Capture::Kind::local_accessor) {
    for (const abi::Span& part : launch.local_accessors)
      if (part.base == start && accessor != 0) use.span = {part.base, std::max(part.bytes, use.span.bytes)};
    return use;
  }
  // A reduction's variable in USM is a binding with an address and no accessor.
  if (capture.kind == Capture::Kind::accessor && (start == 0 || accessor != 0)) {
    if (const Requirement* need = operation.requirement_of(accessor)) use.span = {start, need->bytes()};
    return use;
  }
  if (capture.offset == 0 && launch.request.scratch_bytes != 0) return {&capture, {}, {0, UINT64_MAX}, false, start};

  use.info = PointerInfo::of(start, *device, context);
  if (use.is_usm()) use.span = span_of(use.info.allocation);
  const bool is_unknown = use.info.kind == Kind::not_usm || (use.info.kind == Kind::freed && !is_quarantined(use.info));
  if (const std::optional<uint64_t> bytes = launch.bound_of(capture); bytes && (use.is_usm() || is_unknown)) {
    use.span = {start, *bytes};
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
  checks_ = abi::check_memory | (checks_continue() ? abi::check_continues : 0U);
  // Some GPUs count the work-items at a barrier in local memory, and the kernel's group algorithms need room too.
  constexpr uint64_t local_reserve = 8192;
  if (device->is_builtin_cpu() || launch.local_bytes + local_reserve <= device->info.local_memory_bytes)
    checks_ |= abi::check_barriers;
  for (const MemoryUse& use : uses)
    if (use.span.base == 0 && use.info.kind == Kind::not_usm) checks_ |= abi::check_strays;
  if (check_mode() != CheckMode::all) return checks_;
  if (launch.local_bytes != 0) checks_ |= abi::check_local_races;
  if (queue_->may_race() && std::ranges::any_of(uses, &MemoryUse::is_usm)) checks_ |= abi::check_footprints;
  if (!device->is_builtin_cpu() || kernel->facts.kind == KernelKind::single_task) return checks_;
  checks_ |= abi::check_global_races;
  for (const MemoryUse& use : uses)
    if (std::ranges::any_of(uses, [&](const MemoryUse& other) { return have_same_memory(use, other); }))
      checks_ |= abi::check_aliases;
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
    if (use.is_usm() && use.info.allocation.watched) use.info.allocation.watched->add_user(shared_from_this());
  if (check_mode() == CheckMode::all) find_unordered(operation, predecessors.has_unchecked);
}

/// Lets the CPU's threads use an allocation until the command has finished.
void CheckedCommand::open(const UsmAllocation& allocation) {
  if (!allocation.watched || allocation.kind != sycl::usm::alloc::device) return;
  const std::lock_guard lock(checks_mutex);
  if (opened_.insert(allocation.watched).second) allocation.watched->open();
}

abi::CheckRecord* CheckedCommand::start(const Operation& operation, candor_stream stream, void* print_log,
                                        const void* scratch) {
  const Launch* launch = operation.as<Launch>();
  binary = launch && checks_ != 0 ? launch->binary : nullptr;
  if (device->is_builtin_cpu()) {
    for (const MemoryUse& use : uses)
      if (use.is_usm()) open(use.info.allocation);
    // A recursive function has no checks that would ask for the memory that it needs.
    if (binary && binary->lowered.has_unchecked_code)
      for (const UsmAllocation& allocation : live_usm()) open(allocation);
  }
  if (!binary || (binary->lowered.checks.empty() && binary->lowered.traps.empty())) return nullptr;
  return make_record(operation, stream, print_log, scratch);
}

void CheckedCommand::after_launch(candor_stream stream) {
  if (device_record_) copy_block(*device, stream, record_, device_record_, offsetof(abi::CheckRecord, global));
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
    const auto& record = *reinterpret_cast<const abi::CheckRecord*>(record_.get());
    if (record.trap.count != 0) mistakes.push_back(describe_trap(record.trap, *kernel, *binary, where, record.global));
    std::ranges::move(describe_findings(*this, record), std::back_inserter(mistakes));
  }
  for (MemoryUse& use : uses) {
    if (use.marks && has_run) collect_marks(use);
    // Marks that are left belong to a failed device. They may not be zero, so they must not go back to the pool.
    std::ignore = use.marks.release();
  }
  record_.reset();
  device_record_.reset();
  allocations_.reset();
  shadow_ = {};

  const std::lock_guard lock(checks_mutex);
  for (const std::shared_ptr<WatchedAllocation>& each : std::exchange(opened_, {})) each->close();
  mark_known_finished();
  has_finished_ = true;
  if (std::optional<Report> race = compare_with_unordered()) mistakes.push_back(std::move(*race));
  return mistakes;
}

} // namespace candor::runtime
