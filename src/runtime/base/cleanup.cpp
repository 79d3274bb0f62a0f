#include "runtime/base/cleanup.hpp"

#include "runtime/base/failure.hpp"
#include "runtime/base/host_pool.hpp"
#include "runtime/base/process.hpp"

#include <condition_variable>

namespace candor::runtime {
namespace {

struct Postponed {
  std::shared_ptr<const void> object;
  Postponed* next = nullptr;
};

} // namespace

struct LockedSection::Thread {
  unsigned depth = 0;
  Postponed* postponed = nullptr;
  Cleanup* cleanup = nullptr;
};

namespace {

constinit thread_local LockedSection::Thread calling_thread;

/// The number of registered cleanups. While it is zero, a wait takes no lock.
std::atomic<size_t> cleanup_count = 0;

[[gnu::noinline]] void destroy_postponed(LockedSection::Thread& thread) {
  while (thread.postponed) delete std::exchange(thread.postponed, thread.postponed->next);
}

void destroy_or_postpone(Postponed* holder) {
  if (calling_thread.depth == 0)
    delete holder;
  else
    holder->next = std::exchange(calling_thread.postponed, holder);
}

} // namespace

LockedSection::LockedSection() noexcept : thread_(calling_thread) { ++thread_.depth; }

LockedSection::~LockedSection() {
  if (--thread_.depth == 0 && thread_.postponed) [[unlikely]]
    destroy_postponed(thread_);
}

std::shared_ptr<const void> owner_outside_locks(std::shared_ptr<const void> object) {
  return std::shared_ptr<Postponed>(new Postponed{std::move(object)}, destroy_or_postpone);
}

/// The cleanups that are waiting for a worker or running, oldest first. Adding one allocates nothing.
struct Cleanup::Registry {
  template <class Predicate> Cleanup* find(const Predicate& is_wanted) const {
    Cleanup* each = first;
    while (each && !is_wanted(*each)) each = each->next_;
    return each;
  }

  Cleanup* first_for_worker(const ErrorSink* queue) const {
    return find([&](const Cleanup& each) { return each.queue_ == queue && each.is_for_worker_; });
  }

  void add(Cleanup& cleanup) {
    cleanup.serial_ = ++last_serial;
    *tail = &cleanup;
    tail = &cleanup.next_;
    ++cleanup_count;
  }

  void remove(Cleanup& cleanup) {
    Cleanup** link = &first;
    while (*link != &cleanup) link = &(*link)->next_;
    *link = cleanup.next_;
    if (!*link) tail = link;
    tsan::release(&cleanup_count);
    --cleanup_count;
    changed.notify_all();
  }

  /// Releases a queue's objects in order. At most one worker does this for each queue.
  void work(const ErrorSink* queue) {
    std::unique_lock lock(mutex);
    while (Cleanup* const cleanup = first_for_worker(queue)) {
      lock.unlock();
      calling_thread.cleanup = cleanup;
      cleanup->object_.reset();
      calling_thread.cleanup = nullptr;
      lock.lock();
      remove(*cleanup);
      delete cleanup;
    }
  }

  /// Returns false if no worker can be started.
  bool hand_to_worker(Cleanup& cleanup) noexcept try {
    const std::lock_guard lock(mutex);
    if (!first_for_worker(cleanup.queue_)) run_on_host_worker([this, queue = cleanup.queue_] { work(queue); });
    add(cleanup);
    return true;
  } catch (const std::exception&) {
    return false;
  }

  /// The registry is never destroyed, and creating it cannot fail.
  static Registry& instance() {
    alignas(Registry) static std::byte room[sizeof(Registry)];
    return never_destroyed([] { return new (room) Registry; });
  }

  std::mutex mutex;
  std::condition_variable changed;
  Cleanup* first = nullptr;
  Cleanup** tail = &first;
  uint64_t last_serial = 0;
};

std::shared_ptr<const void> owner_on_worker(std::shared_ptr<const void> object, const ErrorSink* queue) {
  auto cleanup = std::make_unique<Cleanup>(queue);
  // If no worker can be started, the dropping thread releases the object itself.
  cleanup->object_ = owner_outside_locks(std::move(object));
  cleanup->is_for_worker_ = true;
  return std::shared_ptr<Cleanup>(cleanup.release(), [](Cleanup* due) {
    if (is_forked() || !Cleanup::Registry::instance().hand_to_worker(*due)) delete due;
  });
}

void Cleanup::begin() noexcept {
  Registry& registry = Registry::instance();
  const std::lock_guard lock(registry.mutex);
  registry.add(*this);
  outer_ = std::exchange(calling_thread.cleanup, this);
}

void Cleanup::end() noexcept {
  Registry& registry = Registry::instance();
  const std::lock_guard lock(registry.mutex);
  registry.remove(*this);
  calling_thread.cleanup = outer_;
}

void Cleanup::wait_for(const ErrorSink* queue) {
  if (tsan::acquired(&cleanup_count, cleanup_count.load(std::memory_order_acquire)) == 0) [[likely]]
    return;
  if (!queue || calling_thread.cleanup || on_host_worker()) return;
  Registry& registry = Registry::instance();
  std::unique_lock lock(registry.mutex);
  const uint64_t now = registry.last_serial;
  const auto is_covered = [&](const Cleanup& each) {
    return (each.queue_ == queue || each.blocking_queue_ == queue) && each.serial_ <= now;
  };
  const auto is_blocked = [&](const Cleanup& each) {
    return is_covered(each) && each.is_blocker_held_ && (*each.is_blocker_held_)();
  };
  registry.changed.wait(lock, [&] { return !registry.find(is_covered) || registry.find(is_blocked); });
}

void Cleanup::note_blocked(const std::function<bool()>& is_held, const ErrorSink* queue) noexcept {
  if (!calling_thread.cleanup) return;
  Registry& registry = Registry::instance();
  const std::lock_guard lock(registry.mutex);
  for (Cleanup* each = calling_thread.cleanup; each; each = each->outer_) {
    each->is_blocker_held_ = &is_held;
    each->blocking_queue_ = queue;
  }
  registry.changed.notify_all();
}

void Cleanup::note_unblocked() noexcept {
  if (!calling_thread.cleanup) return;
  const std::lock_guard lock(Registry::instance().mutex);
  for (Cleanup* each = calling_thread.cleanup; each; each = each->outer_) each->is_blocker_held_ = nullptr;
}

} // namespace candor::runtime
