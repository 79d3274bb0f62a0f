#include "runtime/operations/kernel_reports.hpp"

namespace candor::runtime {

std::string name_of(const Capture& capture, bool is_pointer) {
  const std::string_view kind = capture.kind == Capture::Kind::accessor ? "accessor" : "local accessor";
  if (capture.name.empty()) return format("an unnamed {}", is_pointer ? "pointer" : kind);
  return is_pointer ? format("`{}`", capture.name) : format("{} `{}`", kind, capture.name);
}

int64_t element_at(int64_t offset, uint64_t element_bytes) {
  const auto size = static_cast<int64_t>(element_bytes);
  return (offset - (offset < 0 ? size - 1 : 0)) / size;
}

Report out_of_bounds(const Overrun& overrun) {
  const auto& [name, writes, index, size, is_own_id, dimension] = overrun;
  Report report(Code::out_of_bounds, "{} {} of {}: index {}, size {}{}", writes ? "write" : "read",
                index < 0 ? "before the start" : "past the end", name, index, size,
                dimension < 0 ? "" : format(" in dimension {}", dimension));
  report.fact("index", index).fact("size", size);
  if (size == 0) return report.fix("give it some elements");
  if (is_own_id) return report.fix("launch {0} work-items, or guard the access with `if (i < {0})`", size);
  return report.fix("keep the index from 0 to {}", size - 1);
}

void note_allocation(Report& report, const UsmAllocation& allocation, uint64_t offset) {
  report.note("memory", "{}{}", offset == 0 ? "" : format("it points {} bytes into ", offset), describe(allocation));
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

} // namespace candor::runtime
