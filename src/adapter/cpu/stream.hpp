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

/// A queue of operations that run in order, on a thread that waits for them or else on the stream's own worker.
///
/// Waking a thread costs more than most launches. So after any work, the worker naps and looks for more by itself,
/// and it leaves new work alone for one nap, in which a thread that submits and waits will have done it.
class Stream {
public:
  static constexpr size_t payload_alignment = 64;

  explicit Stream(Team& team) : team_(team) {}

  /// `operation(team, payload)` will be called. Allocates nothing once the queue has grown to its usual length.
  template <class Operation> uint64_t push(const Operation& operation, std::span<const std::byte> payload = {}) {
    static_assert(std::is_trivially_copyable_v<Operation> && sizeof(Operation) <= sizeof(Head::operation));
    Head head{
        [](const void* self, Team& team, const void* bytes) { (*static_cast<const Operation*>(self))(team, bytes); },
        (payload.size() + sizeof(Block) - 1) / sizeof(Block),
        {}};
    std::memcpy(head.operation, &operation, sizeof operation);
    return push_head(head, payload);
  }

  /// The position after the last operation.
  uint64_t end() const { return pushed_.load(std::memory_order_acquire); }

  bool has_reached(uint64_t position) const {
    return tsan::acquired(&done_, done_.load(std::memory_order_acquire)) >= position;
  }

  void reach(uint64_t position);

  /// The same as `has_reached`, for a thread that will not run the work. The worker starts on it without a nap.
  bool poll(uint64_t position);

  /// Throws what an operation threw, once.
  void rethrow_failure();

private:
  struct alignas(payload_alignment) Block {
    std::byte bytes[payload_alignment];
  };

  /// Gives the pages of a long backlog back to the system. `malloc` would keep them.
  struct Allocator {
    using value_type = Block;
    template <class> struct rebind {
      using other = Allocator;
    };

    static Block* allocate(size_t count) { return std::allocator<Block>().allocate(count); }
    static void deallocate(Block* blocks, size_t count);
    bool operator==(const Allocator&) const = default;
  };

  /// Its payload follows in the next blocks.
  struct Head {
    void (*run)(const void* operation, Team& team, const void* payload);
    size_t payload_blocks;
    alignas(8) std::byte operation[sizeof(Block) - 16];
  };

  uint64_t push_head(const Head& head, std::span<const std::byte> payload);
  void run_until(uint64_t position, std::unique_lock<std::mutex>& lock);
  void drop_finished();
  void rouse_worker();
  void work();

  Team& team_;
  std::mutex mutex_;
  std::vector<Block, Allocator> pending_;
  std::atomic<uint64_t> pushed_ = 0;
  std::atomic<uint64_t> polled_ = 0; ///< the furthest position that someone has asked about
  bool running_ = false;             ///< a thread is in `run_until`
  bool has_worker_ = false;
  bool worker_asleep_ = false;
  std::condition_variable work_arrived_;
  std::condition_variable progress_;
  std::exception_ptr failure_;
  std::atomic<bool> failed_ = false;

  // These belong to the thread that is running.
  alignas(64) std::vector<Block, Allocator> active_;
  size_t cursor_ = 0;
  std::atomic<uint64_t> done_ = 0;
  std::atomic<uint64_t> awaited_ = UINT64_MAX; ///< the first position for which a thread sleeps
};

} // namespace candor::adapter::cpu
