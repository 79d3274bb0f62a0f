#pragma once

#include "format/launch_abi.hpp"
#include "runtime/command.hpp"

namespace candor::runtime {

/// The records in which one stream's kernels say that they had to stop. They lie in host memory that the device
/// can write. The stream's lock guards this.
class TrapRecords {
public:
  explicit TrapRecords(Device& device) : device_(device) {}

  /// For the next kernel of `stream`.
  abi::TrapRecord* take(candor_stream stream, void* print_log);

  /// For a kernel that has finished. If a work-item has stopped, this also brings the record's count up to date.
  bool has_stopped(abi::TrapRecord& record);

  void give_back(abi::TrapRecord* record) { spare_.push_back(record); }

private:
  void add_spares();

  Device& device_;
  std::vector<abi::TrapRecord*> spare_;
};

/// Says where in a launch something has happened. The arrays are by axis.
void add_work_item(Report& report, const std::string& place, const KernelFacts& facts, std::span<const uint64_t, 3> id,
                   std::span<const uint64_t, 3> global, uint32_t count);

Report describe_trap(const abi::TrapRecord& record, const Kernel& kernel, const Binary& binary, source_location where,
                     std::span<const uint64_t, 3> global);

} // namespace candor::runtime
