#pragma once

#include "runtime/devices/device.hpp"

#include <sycl/detail/print_log.hpp>

namespace candor::runtime {

/// Holds what one stream's kernels give to printf, in `LogMemory`. The kernels append in the order of the stream, so
/// the text of one that has finished can be read while the next is running. The stream's lock guards this.
class PrintLog {
public:
  explicit PrintLog(Device& device);
  PrintLog(const PrintLog&) = delete;
  PrintLog& operator=(const PrintLog&) = delete;
  ~PrintLog();

  /// Returns the size that a log has unless memory is short.
  static size_t usual_bytes(const Device& device);

  /// Returns whether the stream's next launch should get a new log. The old one's memory then goes back to the driver.
  bool is_used_up() const;

  /// Returns the record for a kernel that `stream` is about to be given.
  detail::print_launch* open(candor_stream stream);

  /// Writes a finished launch's text to the standard output, and takes its record back. Launches have to be closed in
  /// order. Returns a failure if some of the text has found no room.
  std::optional<Report> close(detail::print_launch* record);

private:
  Device& device_;
  size_t bytes_;
  void* memory_ = nullptr;           ///< This holds the launches' records, then the log and its items.
  detail::print_log* log_ = nullptr; ///< This is null until the first launch.
  uint64_t opened_ = 0;              ///< These two count launches.
  uint64_t closed_ = 0;
  uint32_t printed_ = 0; ///< This counts items.
  bool has_overflowed_ = false;
};

} // namespace candor::runtime
