// The one interface through which the runtime tells its tools what happens. Checked mode, the trace and the crash
// reports (tools/) implement it, and no layer in between knows of them.
//
// `Observer` hears of rare events. The events of each command go to that command's `CommandObserver`, which is null
// unless a tool is switched on, so each of those costs a launch one branch.
#pragma once

#include "adapter/table.h"
#include "diagnostic/report.hpp"
#include "runtime/base/process.hpp"

#include <atomic>
#include <functional>
#include <memory>

namespace candor::runtime {

class Device;
class Node;
class Queue;
struct LaunchBuilder;
struct Operation;
struct UsmAllocation;

/// The part that a pointer plays in a copy, a fill or a hint.
enum class PointerRole { source, destination, hint };

/// Follows one command from its command group to its end. The functions are in the order of their calls.
class CommandObserver {
public:
  using Reporter = std::function<void(const Report&)>;

  virtual ~CommandObserver() = default;

  /// The command group has given a pointer to a copy, a fill or a hint. This may throw to refuse the command.
  virtual void uses_pointer(const Operation& operation, uintptr_t address, uint64_t bytes, PointerRole role) = 0;

  /// The command group is complete, and its submission begins.
  virtual void submitting() noexcept = 0;

  /// Returns the set of `abi::Check` to lower the kernel with. Its captures are bound.
  virtual uint32_t choose_checks(const Operation& operation, const LaunchBuilder& launch) = 0;

  /// The operation is final and its dependencies are known. `previous` is the command before it in an in-order queue,
  /// or null. The queue's lock is held.
  virtual void prepared(const Node& node, const Node* previous) = 0;

  /// The command goes to `stream` next, under that stream's lock. For a launch, this may return a record that the
  /// kernel reports to in place of its `abi::TrapRecord`. That record has to carry `print_log`. `scratch` is the
  /// memory that the kernel gets for its reductions, or null.
  virtual void* issuing(const Node& node, candor_stream stream, void* print_log, const void* scratch) = 0;

  /// The driver has the command. The stream's lock is still held.
  virtual void issued(const Node& node, candor_stream stream) = 0;

  /// The user's call of `submit` ends. For a held command, this comes before `issuing`.
  virtual void submitted(const Node& node) noexcept = 0;

  /// The command has ended. `has_run` is false if it was cancelled or its device failed. Each mistake that the command
  /// has made goes to `report`.
  virtual void completed(const Node& node, bool has_run, const Reporter& report) = 0;
};

class Observer {
public:
  /// A driver has opened the device.
  virtual void opened(const Device& device) = 0;

  /// Returns whether the settings let `observe` return an observer.
  virtual bool follows_commands() noexcept = 0;

  /// Returns the observer for a new command, or null. `queue` is null unless the command is the user's command group.
  virtual std::unique_ptr<CommandObserver> observe(const Queue* queue) = 0;

  /// Returns how many spare bytes have to follow a new allocation. Its address is also aligned to that number.
  virtual size_t margin_for(const UsmAllocation& wanted) = 0;

  /// The allocation is about to enter the table.
  virtual void allocated(UsmAllocation& allocation) = 0;

  /// The program asks to free an address. This may throw to refuse.
  virtual void freeing(const void* address, source_location where) = 0;

  /// The allocation has left the table. Returns true if the observer keeps the memory, and will release it later.
  virtual bool freed(const UsmAllocation& allocation, source_location where) = 0;

  /// An allocation has failed. Releases all memory that the observer keeps, and returns whether there was any.
  virtual bool release_kept_memory() = 0;

  /// Returns whether the observer wants the times of commands and activities. The answer never changes.
  virtual bool records_times() noexcept = 0;

  /// The calling thread has been busy with an activity since `start`.
  virtual void spent_time(const char* category, std::string_view name, source_location where,
                          uint64_t start) noexcept = 0;

protected:
  ~Observer() = default;
};

/// This is set once `Observer::observe` may return an observer for the user's commands.
inline std::atomic<bool> commands_are_followed = false;

/// Returns the process's observer. It is defined in tools/, and works before any constructor has run.
Observer& observer();

/// Tells the observer what the calling thread does while this object lives. `name` has to live as long.
class Activity {
public:
  Activity(const char* category, std::string_view name, source_location where = {})
      : category_(category), name_(name), where_(where), start_(observer().records_times() ? now_in_nanoseconds() : 0) {
  }
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity() {
    if (start_ != 0) [[unlikely]]
      observer().spent_time(category_, name_, where_, start_);
  }

private:
  const char* category_;
  std::string_view name_;
  source_location where_;
  uint64_t start_;
};

} // namespace candor::runtime
