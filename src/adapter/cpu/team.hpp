// The threads of a device or of a sub-device, through oneTBB.
#pragma once

#include "adapter/float_environment.hpp"
#include "support/tsan.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_scheduler_observer.h>

#include <memory>
#include <mutex>
#include <sched.h>
#include <span>

namespace candor::adapter::cpu {

/// Whether `exit` has come to oneTBB's static objects. The program's may be destroyed later, and still launch kernels.
bool tbb_has_shut_down();

class Team {
public:
  /// Of all cores that the process may use.
  Team() = default;

  /// Its threads keep to these compute units while they work for it.
  explicit Team(std::span<const uint32_t> units);

  /// Calls `body(begin, end)` on pieces of [0, count) whose ends are multiples of `grain`.
  template <class Body> void share_out(uint64_t count, uint64_t grain, bool even, const Body& body) {
    if (count / 2 < grain || tbb_has_shut_down()) return body(0, count);
    const tbb::blocked_range<uint64_t> all(0, (count - 1) / grain + 1);
    const auto piece = [&](const tbb::blocked_range<uint64_t>& part) {
      tsan::acquire(&arena_);
      body(part.begin() * grain, part.end() == all.end() ? count : part.end() * grain);
      tsan::release(&affinity_);
    };
    const std::unique_lock lock =
        even ? std::unique_lock(affinity_in_use_, std::try_to_lock) : std::unique_lock<std::mutex>();
    // TBB gives a thread that enters the arena the environment of the first that did, and loses its exception flags.
    const DefaultFloatEnvironment environment;
    tsan::release(&arena_);
    arena_.execute([&] { lock ? tbb::parallel_for(all, piece, affinity_) : tbb::parallel_for(all, piece); });
    tsan::acquire(&affinity_);
  }

private:
  /// In an arena of our own, a thread that waits never picks up one of the user's tasks, which might wait for us.
  tbb::task_arena arena_;
  /// Gives each thread the part of even work that it had last time, so that it finds its data in its own cache. Unlike
  /// a static split, it lets others take over from a thread that is late. It serves one loop at a time.
  tbb::affinity_partitioner affinity_;
  std::mutex affinity_in_use_;
  std::unique_ptr<tbb::task_scheduler_observer> pinning_;
};

} // namespace candor::adapter::cpu
