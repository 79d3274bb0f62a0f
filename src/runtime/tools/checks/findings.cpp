// Turns what a checked kernel has recorded into a Diagnostic.
#include "runtime/streams/traps.hpp"
#include "runtime/tools/checks/checked_command.hpp"

#include <algorithm>
#include <bit>

namespace candor::runtime {
namespace {

using Kind = PointerInfo::Kind;

std::string name_of(const MemoryUse* use) {
  if (!use) return "an accessor";
  const Capture& capture = *use->capture;
  std::string_view kind = capture.kind == Capture::Kind::accessor ? "accessor " : "local accessor ";
  if (use->is_pointer()) kind = "";
  return capture.name.empty() ? format("an unnamed {}", kind.empty() ? "pointer" : trim(kind))
                              : format("{}`{}`", kind, capture.name);
}

class Finding {
public:
  Finding(const CheckedCommand& command, const abi::CheckRecord& record)
      : command_(command), record_(record), site_(command.binary->lowered.checks.at(record.site)),
        use_(record.capture == abi::no_capture ? nullptr : &command.uses.at(record.capture)),
        verb_(site_.writes ? "write" : "read") {}

  Report describe() const {
    const auto* counts =
        reinterpret_cast<const uint32_t*>(reinterpret_cast<const std::byte*>(&record_) + record_.counts_offset);
    const bool counts_items = site_.kind != CheckSite::Kind::local;
    Report report = explain();
    add_work_item(report, site_.place, command_.kernel->facts, record_.work_item, record_.global,
                  counts_items ? counts[record_.site] : 1);
    return command_.device->about(report).kernel(command_.kernel->facts.name).at(command_.where);
  }

private:
  Report explain() const {
    const auto [first, second] = record_.values;
    switch (site_.kind) {
    case CheckSite::Kind::subscript: return out_of_bounds(use_, name_of(use_), static_cast<int64_t>(first), second);
    case CheckSite::Kind::variable:
      return out_of_bounds(nullptr, "an array of the kernel's own", elements(static_cast<int64_t>(first)),
                           second / site_.element_bytes);
    case CheckSite::Kind::barrier: return divergent_barrier(first, second);
    case CheckSite::Kind::local: return misuse_of_local(first, std::bit_cast<abi::LocalVerdict>(second));
    default: return bad_address(first, second);
    }
  }

  /// Converts bytes to elements, rounding down.
  int64_t elements(int64_t bytes) const {
    const auto size = static_cast<int64_t>(site_.element_bytes);
    return (bytes - (bytes < 0 ? size - 1 : 0)) / size;
  }

  Report out_of_bounds(const MemoryUse* use, const std::string& name, int64_t index, uint64_t size) const {
    const std::string dimension = site_.dimension < 0 ? "" : format(" in dimension {}", site_.dimension);
    Report report(Code::out_of_bounds, "{} {} of {}: index {}, size {}{}", verb_,
                  index < 0 ? "before the start" : "past the end", name, index, size, dimension);
    report.fact("index", index).fact("size", size);
    if (use) report.fact("variable", use->capture->name);
    const bool is_own_id = command_.kernel->facts.dimensions == 1 &&
                           static_cast<uint64_t>(index) == record_.work_item[0] && size != 0 &&
                           (!use || use->capture->kind != Capture::Kind::local_accessor);
    if (is_own_id) return report.fix("launch {0} work-items, or guard the access with `if (i < {0})`", size);
    return size == 0 ? report.fix("give it some elements") : report.fix("keep the index from 0 to {}", size - 1);
  }

  /// Returns the capture whose memory holds an address or ends there, or null. This is for a pointer that lowering
  /// could not trace to one capture.
  const MemoryUse* capture_of(uint64_t address) const {
    const auto found = std::ranges::find_if(command_.uses, [&](const MemoryUse& use) {
      return use.capture->kind != Capture::Kind::local_accessor && use.span.base != 0 &&
             address - use.span.base <= use.span.bytes;
    });
    return found == command_.uses.end() ? nullptr : &*found;
  }

  Report bad_pointer(const PointerInfo& info, const std::string& name) const {
    Report report(Code::bad_pointer, "{} through {}, which {}", verb_, name, info.problem(*command_.device));
    if (use_) report.fact("variable", use_->capture->name);
    info.explain(report, use_ ? name : "it");
    return report;
  }

  Report bad_address(uint64_t address, uint64_t bytes) const {
    constexpr uint64_t null_pages = 1 << 20;
    const MemoryUse* use = use_;
    if (!use) {
      const PointerInfo info = PointerInfo::of(address < null_pages ? 0 : address, *command_.device, command_.context);
      if (info.kind != Kind::not_usm && info.kind != Kind::usable) return bad_pointer(info, "a pointer");
      // It may be in the margin that follows an allocation.
      const UsmAllocation before =
          PointerInfo::of(address - address % CANDOR_ALLOCATION_ALIGNMENT, *command_.device, command_.context)
              .allocation;
      use = capture_of(before.device ? before.address : address);
      if (!use && before.device)
        return out_of_bounds(nullptr, "a pointer's memory", elements(static_cast<int64_t>(address - before.address)),
                             before.bytes / site_.element_bytes)
            .note("memory", "{}", runtime::describe(before));
      if (!use)
        return Report(Code::out_of_bounds, "{} of {} at {:#x}, which no allocation holds", verb_, describe_bytes(bytes),
                      address)
            .fix("check the index, and that the pointer is to live USM and not to host memory");
    }
    const bool is_pointer = use->is_pointer();
    if (is_pointer && use->span.bytes == 0 && !use->is_bounded) return bad_pointer(use->info, name_of(use));

    const uint64_t start = is_pointer ? use->info.pointer : use->span.base;
    const uint64_t end = use->span.base + use->span.bytes;
    const uint64_t first_wrong = address < use->span.base ? address : std::max(address, end);
    Report report = out_of_bounds(use, name_of(use), elements(static_cast<int64_t>(first_wrong - start)),
                                  (end - start) / site_.element_bytes);
    if (use->is_usm() && !use->is_bounded)
      report.note("memory", "{}{}",
                  start == use->span.base ? "" : format("it points {} bytes into ", start - use->span.base),
                  runtime::describe(use->info.allocation));
    return report;
  }

  static Report divergent_barrier(uint64_t arrived, uint64_t size) {
    Report report =
        arrived == size
            ? Report(Code::divergent_barrier, "the {} work-items of a group wait at different barriers", size)
            : Report(Code::divergent_barrier, "only {} of the {} work-items of a group reach a barrier", arrived, size);
    return report.fact("arrived", arrived)
        .fact("size", size)
        .fix("let all reach each barrier: guard the accesses, and do not return or branch around it");
  }

  Report misuse_of_local(uint64_t offset, abi::LocalVerdict verdict) const {
    const auto holder = std::ranges::find_if(command_.uses, [&](const MemoryUse& use) {
      return use.capture->kind == Capture::Kind::local_accessor && offset - use.span.base < use.span.bytes;
    });
    const bool is_named = holder != command_.uses.end();
    const uint64_t index = (offset - (is_named ? holder->span.base : 0)) / site_.element_bytes;
    const std::string cell = format("element {} of {}", index, is_named ? name_of(&*holder) : "local memory");
    const auto about = [&](Report report) {
      return report.fact("index", index).fact("variable", is_named ? holder->capture->name : "");
    };
    if (verdict.problem == abi::LocalVerdict::unwritten)
      return about(Report(Code::unwritten_local, "read of {}, which no work-item has written", cell))
          .fix("write it first, with a barrier before the read: local memory starts undefined in each group");
    const std::vector<CheckSite>& sites = command_.binary->lowered.checks;
    return about(Report(Code::local_race, "{} of {}, which another work-item {} with no barrier between", verb_, cell,
                        verdict.problem == abi::LocalVerdict::was_written ? "writes" : "reads"))
        .note("other", "{}", sites.at(verdict.other_site).place)
        .fix("put sycl::group_barrier between the two, or make both atomic");
  }

  const CheckedCommand& command_;
  const abi::CheckRecord& record_;
  const CheckSite& site_;
  const MemoryUse* use_;
  std::string_view verb_;
};

} // namespace

Report describe_finding(const CheckedCommand& command, const abi::CheckRecord& record) {
  return Finding(command, record).describe();
}

} // namespace candor::runtime
