#include "runtime/scheduling/user_mutex.hpp"

#include "runtime/scheduling/recovery.hpp"
#include "runtime/streams/stream.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

/// Like `std::lock`, this never blocks while it holds one of the mutexes, so the program may lock them in any order.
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

bool needs_user_mutex(const Node& node) {
  return std::ranges::any_of(node.operation().requirements,
                             [](const Requirement& need) { return need.user_mutex != nullptr; });
}

UserMutexLock::UserMutexLock(Node& node) : node_(node) {
  for (const Requirement& need : node.operation().requirements)
    if (need.user_mutex && std::ranges::count(locks_, need.user_mutex, &std::unique_lock<std::mutex>::mutex) == 0)
      locks_.emplace_back(*need.user_mutex, std::defer_lock);
  lock_all(locks_);
  for (const Requirement& need : node.operation().requirements) {
    if (need.user_mutex) need.storage->read_guarded_data();
    if (is_on_device(need) && need.needs_contents)
      copy_now(*need.storage, {need.begin, need.end, nullptr, need.location}, node.operation().where);
  }
}

void UserMutexLock::write_back() {
  if (locks_.empty()) return;
  if (node_.stream) node_.stream->wait(node_);
  for (const Requirement& need : node_.operation().requirements)
    if (is_on_device(need) && need.writes)
      copy_now(*need.storage, {need.begin, need.end, need.location, nullptr}, node_.operation().where);
}

} // namespace candor::runtime
