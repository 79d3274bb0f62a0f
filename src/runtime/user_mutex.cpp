#include "runtime/user_mutex.hpp"

#include "runtime/recovery.hpp"
#include "runtime/storage.hpp"
#include "runtime/stream.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

/// As `std::lock`, it never blocks while it holds one, so the program may lock them in any order.
void lock_all(std::vector<std::unique_lock<std::mutex>>& locks) {
  for (auto contended = locks.begin(); contended != locks.end();) {
    for (auto& each : locks)
      if (each.owns_lock()) each.unlock();
    contended->lock();
    contended = std::ranges::find_if(locks, [](auto& each) { return !each.owns_lock() && !each.try_lock(); });
  }
}

bool is_on_device(const Requirement& need) { return need.user_mutex && need.location && need.begin != need.end; }

} // namespace

bool needs_user_mutex(const Command& command) {
  return std::ranges::any_of(command.requirements, [](const Requirement& need) { return need.user_mutex != nullptr; });
}

UserMutexLock::UserMutexLock(Command& command) : command_(command) {
  for (const Requirement& need : command.requirements)
    if (need.user_mutex && std::ranges::count(locks_, need.user_mutex, &std::unique_lock<std::mutex>::mutex) == 0)
      locks_.emplace_back(*need.user_mutex, std::defer_lock);
  lock_all(locks_);
  for (const Requirement& need : command.requirements) {
    if (need.user_mutex) need.storage->read_guarded_data();
    if (is_on_device(need) && need.needs_contents)
      copy_now(*need.storage, {need.begin, need.end, nullptr, need.location}, command.where);
  }
}

void UserMutexLock::write_back() {
  if (locks_.empty()) return;
  if (command_.stream) command_.stream->wait(command_);
  for (const Requirement& need : command_.requirements)
    if (is_on_device(need) && need.writes)
      copy_now(*need.storage, {need.begin, need.end, need.location, nullptr}, command_.where);
}

} // namespace candor::runtime
