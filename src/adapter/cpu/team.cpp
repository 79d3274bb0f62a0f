#include "adapter/cpu/team.hpp"

#include "adapter/cpu/host.hpp"

#include <atomic>

namespace candor::adapter::cpu {
namespace {

std::atomic<bool> is_tbb_destroyed = false;

/// oneTBB is loaded before the adapter, so this is destroyed just before its objects.
const struct ShutdownWatch {
  ~ShutdownWatch() { is_tbb_destroyed = true; }
} shutdown_watch;

/// Pins the threads of an arena. They move between arenas, and one may be the user's, so each gets its old affinity
/// back when it leaves.
class Pinning : public tbb::task_scheduler_observer {
public:
  Pinning(tbb::task_arena& arena, std::span<const uint32_t> units) : task_scheduler_observer(arena) {
    for (const uint32_t unit : units) CPU_SET(usable_cores().at(unit), &cores_);
    observe();
  }

private:
  void on_scheduler_entry(bool) override {
    sched_getaffinity(0, sizeof before, &before);
    sched_setaffinity(0, sizeof cores_, &cores_);
  }
  void on_scheduler_exit(bool) override { sched_setaffinity(0, sizeof before, &before); }

  static inline thread_local cpu_set_t before;
  cpu_set_t cores_{};
};

} // namespace

void give_up_tbb() { is_tbb_destroyed = true; }

bool tbb_has_shut_down() { return is_tbb_destroyed.load(std::memory_order_relaxed); }

Team::Team(std::span<const uint32_t> units)
    : arena_(static_cast<int>(units.size())), pinning_(std::make_unique<Pinning>(arena_, units)) {}

} // namespace candor::adapter::cpu
