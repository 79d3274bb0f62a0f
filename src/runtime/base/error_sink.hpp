#pragma once

#include <sycl/exception.hpp>

#include <atomic>
#include <list>
#include <mutex>

namespace candor::runtime {

/// Collects a queue's asynchronous errors. The queue's events and streams share the sink, so it may outlive the queue.
class ErrorSink {
public:
  /// After a fault, a driver returns the same error from every call. A wait still throws such a repeat, but it is never
  /// printed.
  enum class Origin { device, repeated_fault, host_task };

  explicit ErrorSink(sycl::async_handler handler);
  ErrorSink(const ErrorSink&) = delete;
  ErrorSink& operator=(const ErrorSink&) = delete;

  /// Prints the errors that nobody has collected.
  ~ErrorSink();

  /// Prints the uncollected errors of the sinks that still exist when the process ends.
  static void print_all_uncollected() noexcept;

  void add(const std::exception_ptr& error, Origin origin) noexcept;

  /// Passes all errors to the handler. Without one, it throws the first and keeps the rest for the next call.
  void deliver();

  /// Throws the first failure of a device if there is no handler. A plain `wait` calls this, because the program would
  /// otherwise go on with wrong results.
  void throw_device_failure();

  /// Passes all errors to the handler while the queue is being destroyed, and prints what the handler throws.
  void deliver_last() noexcept;

private:
  using Batch = std::shared_ptr<const std::vector<std::exception_ptr>>;

  std::exception_ptr take_first(bool from_device_only);
  Batch take_all(); ///< If this throws, the sink keeps its errors.
  void hand_over(const Batch& batch) const;
  void print_uncollected() noexcept;

  const sycl::async_handler handler_;
  std::mutex mutex_;
  std::atomic<bool> empty_ = true;
  std::vector<std::pair<std::exception_ptr, Origin>> errors_;
  std::list<ErrorSink*>::iterator entry_; ///< This is the sink's place in the list of all sinks.
};

/// Prints a device's failure that no handler or wait can receive. The process will then not exit with status 0.
void print_lost_failure(std::string_view occasion, const std::exception_ptr& error) noexcept;

bool has_lost_failure();

} // namespace candor::runtime
