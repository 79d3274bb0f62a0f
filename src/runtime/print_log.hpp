#pragma once

#include "runtime/device.hpp"

#include <sycl/detail/print_log.hpp>

namespace candor::runtime {

/// What one stream's kernels have given to printf. It lies in host memory that the device can write. The stream's lock
/// guards this.
class PrintLog {
public:
  static constexpr size_t bytes = 4 << 20;

  /// For a kernel that is about to be launched.
  detail::print_log* open(Device& device);

  /// To the standard output. No kernel of the stream may be running.
  void print() {
    if (log_ && log_->count != 0) print_calls();
  }

private:
  void print_calls();

  detail::print_log* log_ = nullptr;
};

} // namespace candor::runtime
