// Failures of the host's allocator, and a record of all that the user is told.
#pragma once

#include "stand_ins/two_devices.hpp"

#include <sycl/sycl.hpp>

#include <functional>
#include <mutex>

namespace faults {

/// It counts the allocations of Candor's threads, and of the test's own inside `Listener::attempt`.
inline stand_in::Fuse allocation_fuse;

/// Whether all allocations fail from then on, until the attempt is over.
inline std::atomic<bool> memory_stays_out = false;

/// Waits until it holds; false if it has not in 20 s. A worker lets go of a command after waking those who wait for it,
/// so what the command owns is released, and a failure to do so is printed, a little after any wait has returned.
bool comes_true(const std::function<bool()>& condition);

/// While one lives, this thread's allocations succeed and are not counted.
class Exempt {
public:
  explicit Exempt(bool exempt = true);
  Exempt(const Exempt&) = delete;
  Exempt& operator=(const Exempt&) = delete;
  ~Exempt();

private:
  bool before_;
};

class Listener {
public:
  /// Takes over the standard error stream.
  Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  /// False if it throws.
  template <class Action> bool attempt(const Action& action) {
    try {
      const Exempt counted(false);
      action();
    } catch (...) {
      hear(std::current_exception());
      return false;
    }
    restore_memory();
    return true;
  }

  sycl::async_handler handler();

  /// Of each exception, and all that was printed. An exception without a Diagnostic has the text "unexplained".
  std::string text();

  /// Whether the text has these words, now or soon.
  bool comes_to_hear(std::string_view words);

private:
  static void restore_memory();
  void hear(const std::exception_ptr& error);

  int printed_;
  int standard_error_;
  std::mutex mutex_;
  std::string heard_;
};

} // namespace faults
