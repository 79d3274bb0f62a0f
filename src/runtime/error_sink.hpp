#pragma once

#include <sycl/exception.hpp>

#include <atomic>
#include <list>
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

  /// Does the same, at the end of the process, for the sinks that are never destroyed.
  static void print_all_uncollected() noexcept;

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
  void print_uncollected() noexcept;

  const sycl::async_handler handler_;
  std::mutex mutex_;
  std::atomic<bool> empty_ = true;
  std::vector<std::pair<std::exception_ptr, Origin>> errors_;
  std::list<ErrorSink*>::iterator entry_; ///< in the list of all sinks
};

/// Prints a device's failure that can reach nobody. The process will then not exit with status 0.
void print_lost_failure(std::string_view occasion, const std::exception_ptr& error) noexcept;

bool has_lost_failure();

} // namespace candor::runtime
