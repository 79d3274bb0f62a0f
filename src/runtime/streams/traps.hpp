// Traps: work-items that had to stop, at a failed assertion, an `abort` or a `throw`.
#pragma once

#include "format/launch_abi.hpp"
#include "runtime/kernels/kernel.hpp"

namespace candor::runtime {

/// The records in which one stream's kernels report traps. They lie in host memory that the device can write. The
/// stream's lock guards this object.
class TrapRecords {
public:
  explicit TrapRecords(Device& device) : device_(device) {}

  /// Returns a clean record for the next kernel of `stream`.
  abi::TrapRecord* take(candor_stream stream, void* print_log);

  /// Returns whether a work-item of a finished kernel has stopped. If so, it also brings the record's count up to date.
  bool has_stopped(abi::TrapRecord& record);

  void give_back(abi::TrapRecord* record);

private:
  void add_spares();

  Device& device_;
  std::vector<abi::TrapRecord*> spare_;
  std::vector<void*> batches_;
};

Report describe_trap(const abi::TrapRecord& record, const Kernel& kernel, const Binary& binary, source_location where,
                     std::span<const uint64_t, 3> global);

} // namespace candor::runtime
