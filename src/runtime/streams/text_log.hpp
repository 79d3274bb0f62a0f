// The host's side of a `sycl::stream`.
#pragma once

#include "runtime/devices/device.hpp"

#include <sycl/detail/stream_log.hpp>
#include <sycl/usm.hpp>

#include <functional>

namespace candor::runtime {

class TextLog {
public:
  /// Returns USM of a kind and a size for the log's device, or throws.
  using Allocate = std::function<std::shared_ptr<void>(sycl::usm::alloc kind, size_t bytes)>;

  TextLog(Device& device, size_t characters, source_location where, const Allocate& allocate);

  detail::stream_log* log() const { return static_cast<detail::stream_log*>(memory_.get()); }

  size_t characters() const { return characters_; }
  source_location where() const { return where_; }

  /// Hands the log over to the next kernel of `stream`.
  void start(candor_stream stream);

  /// Writes a finished command's text to the standard output. The work-items come in order, each with all its text.
  void print() const;

private:
  Device& device_;
  size_t characters_;
  source_location where_;
  std::shared_ptr<void> memory_;
  std::shared_ptr<void> device_counter_; ///< This is null where kernels can count in host memory.
  bool is_started_ = false;
};

} // namespace candor::runtime
