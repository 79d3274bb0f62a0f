#pragma once

#include "support/tsan.hpp"

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <exception>
#include <mutex>
#include <span>
#include <vector>

namespace candor::adapter::cpu {

class Team;

/// A queue of operations that run in order, on a thread that waits for them or else on the stream's worker thread.
///
/// Waking a thread costs more than most launches. So after any work, the worker polls for more at short intervals. It
/// also leaves new work alone for one interval, so that a thread that submits and then waits runs the work itself.
class Stream {
public:
  static constexpr size_t payload_alignment = 64;

  /// A stream lasts as long as the process.
  explicit Stream(Team& team);

  /// Lets the child of a `fork` use the streams that were idle, although it has none of their workers.
  static void restart_all();

  /// Enqueues a call of `operation(team, payload)`, and returns its position. It allocates nothing once the queue has
  /// grown to its usual length.
  template <class Operation> uint64_t push(const Operation& operation, std::span<const std::byte> payload = {}) {
    static_assert(std::is_trivially_copyable_v<Operation> && sizeof(Operation) <= sizeof(Head::operation));
    Head head{
        [](const void* self, Team& team, const void* bytes) { (*static_cast<const Operation*>(self))(team, bytes); },
        (payload.size() + sizeof(Block) - 1) / sizeof(Block),
        {}};
    std::memcpy(head.operation, &operation, sizeof operation);
    return push_head(head, payload);
  }

  /// Returns the position after the last operation.
  uint64_t end() const { return pushed_.load(std::memory_order_acquire); }

  bool has_reached(uint64_t position) const {
    return tsan::acquired(&done_, done_.load(std::memory_order_acquire)) >= position;
  }

  void wait_until(uint64_t position);

  /// Like `has_reached`, but for a thread that will not run the work, so it makes the worker start at once.
  bool poll(uint64_t position);

  /// Rethrows the exception of a failed operation. Each failure is thrown only once.
  void rethrow_failure();

private:
  struct alignas(payload_alignment) Block {
    std::byte bytes[payload_alignment];
  };

  /// This allocator returns the pages of a long backlog to the system, whereas `malloc` would keep them.
  struct Allocator {
    using value_type = Block;
    template <class> struct rebind {
      using other = Allocator;
    };

    static Block* allocate(size_t count) { return std::allocator<Block>().allocate(count); }
    static void deallocate(Block* blocks, size_t count);
    bool operator==(const Allocator&) const = default;
  };

  /// The first block of an operation. Its payload follows in the next blocks.
  struct Head {
    void (*run)(const void* operation, Team& team, const void* payload);
    size_t payload_blocks;
    alignas(8) std::byte operation[sizeof(Block) - 16];
  };

  uint64_t push_head(const Head& head, std::span<const std::byte> payload);
  void run_until(uint64_t position, std::unique_lock<std::mutex>& lock);
  void drop_finished();
  void wake_worker();
  void work();

  /// Returns false if the worker should end. The next operation then starts another.
  bool sleep(std::unique_lock<std::mutex>& lock);

  static inline std::atomic<Stream*> first_ = nullptr;

  Stream* next_ = nullptr;
  Team& team_;
  std::mutex mutex_;
  std::vector<Block, Allocator> pending_;
  std::atomic<uint64_t> pushed_ = 0;
  std::atomic<uint64_t> polled_ = 0; ///< the furthest position that a thread has polled
  bool running_ = false;             ///< a thread is in `run_until`
  bool has_worker_ = false;
  bool worker_asleep_ = false;
  std::condition_variable work_arrived_;
  std::condition_variable progress_;
  std::exception_ptr failure_;
  std::atomic<bool> failed_ = false;

  // Only the thread in `run_until` writes to these.
  alignas(64) std::vector<Block, Allocator> active_;
  size_t cursor_ = 0;
  std::atomic<uint64_t> done_ = 0;
  std::atomic<uint64_t> awaited_ = UINT64_MAX; ///< the earliest position that a sleeping thread waits for
};

} // namespace candor::adapter::cpu
