// Turns what a checked kernel has recorded into Diagnostics.
#include "runtime/base/check_mode.hpp"
#include "runtime/operations/kernel_reports.hpp"
#include "runtime/tools/checks/checked_command.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

using Kind = PointerInfo::Kind;

std::string label_of(const MemoryUse* use) { return use ? name_of(*use->capture, use->is_pointer()) : "an accessor"; }

class Finding {
public:
  Finding(const CheckedCommand& command, const abi::CheckRecord& record, const abi::Finding& found)
      : command_(command), record_(record), found_(found),
        site_(command.binary->lowered.checks.at(found.site_plus_one - 1)),
        use_(site_.capture < 0 ? nullptr : &command.uses.at(site_.capture)), verb_(site_.writes ? "write" : "read") {
    const uint64_t linear = found.work_item();
    work_item_ = {linear % record.global[0], linear / record.global[0] % record.global[1],
                  linear / record.global[0] / record.global[1]};
  }

  Report describe() const {
    // A work-item that goes on is counted again each time.
    const bool counts_items = site_.kind <= CheckSite::Kind::barrier && !checks_continue();
    Report report = explain();
    add_work_item(report, site_.place, command_.kernel->facts, work_item_, record_.global,
                  counts_items ? found_.count : 1);
    return command_.device->about(report).kernel(command_.kernel->facts.name).at(command_.where);
  }

private:
  Report explain() const {
    const uint64_t first = found_.value(0);
    const uint64_t second = found_.value(1);
    switch (site_.kind) {
    case CheckSite::Kind::subscript: return out_of_bounds(use_, label_of(use_), static_cast<int64_t>(first), second);
    case CheckSite::Kind::variable:
      return out_of_bounds(nullptr, "an array of the kernel's own", elements(static_cast<int64_t>(first)),
                           second / site_.element_bytes);
    case CheckSite::Kind::division: return bad_division(static_cast<int64_t>(first), static_cast<int64_t>(second));
    case CheckSite::Kind::barrier: return divergent_barrier(first, second);
    case CheckSite::Kind::local_race:
    case CheckSite::Kind::unwritten: return misuse_of_local(first, second);
    case CheckSite::Kind::global_race: return global_race(first, second);
    default: return bad_address(first, second);
    }
  }

  int64_t elements(int64_t bytes) const { return element_at(bytes, site_.element_bytes); }

  Report out_of_bounds(const MemoryUse* use, const std::string& name, int64_t index, uint64_t size) const {
    const bool is_own_id = command_.kernel->facts.dimensions == 1 && static_cast<uint64_t>(index) == work_item_[0] &&
                           (!use || use->capture->kind != Capture::Kind::local_accessor);
    Report report = runtime::out_of_bounds({name, site_.writes, index, size, is_own_id, site_.dimension});
    return use ? report.fact("variable", use->capture->name) : report;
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
    if (is_pointer && use->span.bytes == 0 && !use->is_bounded) return bad_pointer(use->info, label_of(use));

    const uint64_t start = is_pointer ? use->info.pointer : use->span.base;
    const uint64_t end = use->span.base + use->span.bytes;
    const uint64_t first_wrong = address < use->span.base ? address : std::max(address, end);
    Report report = out_of_bounds(use, label_of(use), elements(static_cast<int64_t>(first_wrong - start)),
                                  (end - start) / site_.element_bytes);
    if (use->is_usm() && !use->is_bounded) note_allocation(report, use->info.allocation, start - use->span.base);
    return report;
  }

  static Report divergent_barrier(uint64_t arrived, uint64_t size) {
    Report report =
        arrived >= size
            ? Report(Code::divergent_barrier, "the {} work-items of a group wait at different barriers", size)
            : Report(Code::divergent_barrier, "only {} of the {} work-items of a group reach a barrier", arrived, size);
    return report.fact("arrived", arrived)
        .fact("size", size)
        .fix("let all reach each barrier: guard the accesses, and do not return or branch around it");
  }

  static Report bad_division(int64_t dividend, int64_t divisor) {
    Report report = divisor == 0 ? Report(Code::bad_division, "an integer is divided by zero")
                                 : Report(Code::bad_division, "the lowest integer, {}, is divided by -1", dividend);
    return report.fact("divisor", divisor).fix("test the divisor before the division");
  }

  /// Starts the report of a race on `cell`. `verdict` is an abi::RaceVerdict.
  Report race(Code code, const std::string& cell, uint64_t verdict, std::string_view missing) const {
    Report report(code, "{} of {}, which another work-item {} with {}", verb_, cell,
                  verdict & abi::was_written ? "writes" : "reads", missing);
    if (const uint64_t other = verdict & abi::RaceAccess::unknown_site; other != abi::RaceAccess::unknown_site)
      report.note("other", "{}", command_.binary->lowered.checks.at(other).place);
    return report;
  }

  Report misuse_of_local(uint64_t offset, uint64_t verdict) const {
    const auto holder = std::ranges::find_if(command_.uses, [&](const MemoryUse& use) {
      return use.capture->kind == Capture::Kind::local_accessor && offset - use.span.base < use.span.bytes;
    });
    const bool is_named = holder != command_.uses.end();
    const uint64_t index = (offset - (is_named ? holder->span.base : 0)) / site_.element_bytes;
    const std::string cell = format("element {} of {}", index, is_named ? label_of(&*holder) : "local memory");
    Report report =
        site_.kind == CheckSite::Kind::unwritten
            ? Report(Code::unwritten_local, "read of {}, which no work-item has written", cell)
                  .fix("write it first, with a barrier before the read: local memory starts undefined in each group")
            : race(Code::local_race, cell, verdict, "no barrier between")
                  .fix("put sycl::group_barrier between the two, or make both atomic");
    return report.fact("index", index).fact("variable", is_named ? holder->capture->name : "");
  }

  Report global_race(uint64_t address, uint64_t verdict) const {
    const int64_t index = elements(static_cast<int64_t>(address - use_->captured));
    return race(Code::global_race, format("element {} of {}", index, label_of(use_)), verdict, "nothing to order them")
        .fact("index", index)
        .fact("variable", use_->capture->name)
        .fix("to update one element from several work-items, use sycl::atomic_ref or sycl::reduction")
        .fix("to read what other work-items write, write to a second array, or read in a later kernel");
  }

  const CheckedCommand& command_;
  const abi::CheckRecord& record_;
  const abi::Finding& found_;
  const CheckSite& site_;
  const MemoryUse* use_;
  std::string_view verb_;
  std::array<uint64_t, 3> work_item_{};
};

} // namespace

std::vector<Report> describe_findings(const CheckedCommand& command, const abi::CheckRecord& record) {
  const auto rank_of = [&](const abi::Finding* found) {
    return std::max(command.binary->lowered.checks.at(found->site_plus_one - 1).kind, CheckSite::Kind::division);
  };
  std::vector<const abi::Finding*> all;
  for (const abi::Finding& found : record.findings)
    // A work-item that a trap has stopped misses its barriers too.
    if (found.site_plus_one != 0 && (record.trap.count == 0 || rank_of(&found) < CheckSite::Kind::barrier))
      all.push_back(&found);
  std::ranges::sort(all, {}, [&](const abi::Finding* found) {
    return std::tuple(rank_of(found), found->work_item(), found->site_plus_one);
  });
  if (all.size() > 1 && !checks_continue()) all.resize(1);

  std::vector<Report> reports;
  reports.reserve(all.size());
  for (const abi::Finding* found : all) reports.push_back(Finding(command, record, *found).describe());
  return reports;
}

} // namespace candor::runtime
