// USM in checked mode: who uses it, keeping the host out of it, and keeping freed memory from being reused.
#pragma once

#include "runtime/checks/mode.hpp"
#include "runtime/usm.hpp"

#include <deque>

namespace candor::runtime {

class CheckedCommand;

/// `checks_mutex` guards it.
class WatchedAllocation {
public:
  /// The bytes that follow an allocation, so that its end is in no other. It is also aligned to them.
  static size_t margin_for(const UsmAllocation& allocation);

  explicit WatchedAllocation(const UsmAllocation& allocation);

  /// Device memory of the CPU is unreadable, except between these two.
  void open();
  void close();

  void add_user(const std::shared_ptr<CheckedCommand>& command);

  /// One that the program cannot know to have finished.
  std::shared_ptr<CheckedCommand> unfinished_user() const;

  /// Its block is about to go back to the adapter.
  void retire();

  const std::string place; ///< a copy, since the library that has allocated it may be gone at the end
  bool is_quarantined = false;
  bool may_leak = false;

private:
  void protect(int access) const;

  uintptr_t address_;
  size_t guarded_bytes_ = 0;
  unsigned openers_ = 0;
  std::deque<std::weak_ptr<CheckedCommand>> users_; ///< the latest
};

/// Throws if a command may still use the allocation.
void check_free(const void* address, source_location where);

/// Takes the place of `release_when_unused`, which is put off.
void quarantine(const UsmAllocation& allocation, source_location where);

/// Releases all of those. Returns whether there were any.
bool end_quarantine();

} // namespace candor::runtime
