// The threads of a CPU device or sub-device, which come from oneTBB.
#pragma once

#include "adapter/support.hpp"
#include "support/tsan.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_scheduler_observer.h>

#include <memory>
#include <mutex>
#include <sched.h>
#include <span>

namespace candor::adapter::cpu {

/// Whether `exit` has destroyed oneTBB's static objects. The program's static objects may be destroyed later, and may
/// still launch kernels.
bool tbb_has_shut_down();

/// Makes `tbb_has_shut_down` true. In the child of a `fork`, oneTBB's locks may be held by threads that do not exist.
void give_up_tbb();

class Team {
public:
  /// Makes a team of all cores that the process may use.
  Team() = default;

  /// Makes a team whose threads are pinned to these compute units while they work for it.
  explicit Team(std::span<const uint32_t> units);

  /// Calls `body(begin, end)` on pieces of [0, count) whose ends are multiples of `grain`.
  template <class Body> void parallel_for(uint64_t count, uint64_t grain, bool even, const Body& body) {
    if (count / 2 < grain || tbb_has_shut_down()) return body(0, count);
    const tbb::blocked_range<uint64_t> all(0, (count - 1) / grain + 1);
    const auto piece = [&](const tbb::blocked_range<uint64_t>& part) {
      tsan::acquire(&arena_);
      body(part.begin() * grain, part.end() == all.end() ? count : part.end() * grain);
      tsan::release(&affinity_);
    };
    const std::unique_lock lock =
        even ? std::unique_lock(affinity_in_use_, std::try_to_lock) : std::unique_lock<std::mutex>();
    // TBB gives each thread that enters the arena the floating-point environment of the first one, and loses its
    // exception flags.
    const DefaultFloatEnvironment environment;
    tsan::release(&arena_);
    try {
      arena_.execute([&] { lock ? tbb::parallel_for(all, piece, affinity_) : tbb::parallel_for(all, piece); });
    } catch (const std::runtime_error& error) { // oneTBB throws this when the system refuses it a thread.
      throw Error{CANDOR_ERROR_NO_THREAD, std::string("cannot start a thread for the kernel: ") + error.what()};
    }
    tsan::acquire(&affinity_);
  }

private:
  /// In a separate arena, a waiting thread never steals one of the user's own tasks, which might be waiting for Candor.
  tbb::task_arena arena_;
  /// Gives each thread the same part of evenly spread work as last time, so that its data is in its own cache. Unlike a
  /// static split, it lets other threads take over from one that is late. Only one loop can use it at a time.
  tbb::affinity_partitioner affinity_;
  std::mutex affinity_in_use_;
  std::unique_ptr<tbb::task_scheduler_observer> pinning_;
};

} // namespace candor::adapter::cpu
