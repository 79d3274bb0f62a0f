#pragma once

#include <sycl/exception.hpp>

#include <atomic>
#include <mutex>

namespace candor::runtime {

/// A queue's asynchronous errors. Its events and streams share it, so it may outlive the queue.
class ErrorSink {
public:
  /// A driver repeats a fault from every later call. A wait still throws that, but it is never told twice unasked.
  enum class Origin { device, repeated_fault, host_task };

  explicit ErrorSink(sycl::async_handler handler);
  ErrorSink(const ErrorSink&) = delete;
  ErrorSink& operator=(const ErrorSink&) = delete;

  /// Prints what nobody has collected.
  ~ErrorSink();

  void add(const std::exception_ptr& error, Origin origin) noexcept;

  /// Passes all errors to the handler. Without one, it throws the first and keeps the rest for the next call.
  void deliver();

  /// For a plain wait. Without a handler, a device's failure is thrown here, or its wrong results would go unnoticed.
  void throw_device_failure();

  /// For the end of the queue: what the handler throws there can only be printed.
  void deliver_last() noexcept;

private:
  using Batch = std::shared_ptr<const std::vector<std::exception_ptr>>;

  std::exception_ptr take_first(bool from_device_only);
  Batch take_all(); ///< takes none if it throws
  void hand_over(const Batch& batch) const;

  const sycl::async_handler handler_;
  std::mutex mutex_;
  std::atomic<bool> empty_ = true;
  std::vector<std::pair<std::exception_ptr, Origin>> errors_;
};

} // namespace candor::runtime
