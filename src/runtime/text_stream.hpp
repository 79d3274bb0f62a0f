// The host's side of a sycl::stream.
#pragma once

#include "runtime/queue.hpp"

#include <sycl/detail/stream_log.hpp>

namespace candor::runtime {

class TextStream {
public:
  TextStream(const Queue& queue, size_t characters, source_location where);
  TextStream(const TextStream&) = delete;
  TextStream& operator=(const TextStream&) = delete;
  ~TextStream();

  detail::stream_log* log() const { return log_; }

  /// Hands the log over to the next kernel of `stream`.
  void start(candor_stream stream);

  /// To the standard output, once the kernel has finished. The work-items come in order, each with all its text.
  void print() const;

private:
  std::shared_ptr<Context> context_; ///< of the log's memory
  detail::stream_log* log_;
  Device& device_;
  bool is_started_ = false;
  source_location where_;
};

} // namespace candor::runtime
