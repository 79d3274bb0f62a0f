// USM in checked mode: who uses it, keeping the host out of it, and keeping freed memory from being reused.
#pragma once

#include "runtime/memory/usm.hpp"
#include "runtime/tools/checks/command_summary.hpp"

#include <deque>

namespace candor::runtime {

/// Checked mode's record of an allocation. `checks_mutex` guards it.
class WatchedAllocation {
public:
  /// Returns how many bytes have to follow an allocation, so that its end lies in no other. It is also aligned to them.
  static size_t margin_for(const UsmAllocation& allocation);

  explicit WatchedAllocation(const UsmAllocation& allocation);

  /// Device memory of the CPU cannot be read or written, except between these two calls.
  void open();
  void close();

  void add_user(const std::shared_ptr<const CommandSummary>& command);

  /// Returns a user that the program cannot know to have finished, or null.
  std::shared_ptr<const CommandSummary> unfinished_user() const;

  /// Removes the protection, since the memory is about to go back to the adapter.
  void retire();

  const std::string place; ///< This is a copy, since the library that has allocated the memory may be unloaded.
  bool is_quarantined = false;
  bool may_leak = false;

private:
  void protect(int access) const;

  uintptr_t address_;
  size_t guarded_bytes_ = 0;
  unsigned open_count_ = 0;
  std::deque<std::weak_ptr<const CommandSummary>> users_; ///< Only the latest users are kept.
};

/// Throws if a command may still use the allocation.
void check_free(const void* address, source_location where);

/// Keeps freed memory for a while, so that a later use of its address is known to be a mistake.
void quarantine(const UsmAllocation& allocation, source_location where);

/// Releases all quarantined memory. Returns whether there was any.
bool end_quarantine();

} // namespace candor::runtime
