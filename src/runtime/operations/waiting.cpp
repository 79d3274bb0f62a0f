#include "runtime/operations/waiting.hpp"

#include "diagnostic/log.hpp"
#include "runtime/operations/launch_trailer.hpp"

#include <chrono>
#include <map>
#include <set>

namespace candor::runtime {
namespace {

using Clock = std::chrono::steady_clock;

/// A wait is given up once all threads have done nothing but wait for this long.
constexpr std::chrono::seconds time_to_give_up(3);

/// A wait that the host may still end gets a warning after this long.
constexpr std::chrono::seconds time_to_warn(10);

/// A thread that has not called for this long has stopped waiting.
constexpr std::chrono::milliseconds time_between_calls(500);

struct Waits {
  struct Wait {
    Clock::time_point since;
    Clock::time_point latest_call;
    bool may_give_up;
  };

  std::mutex mutex;
  std::map<std::thread::id, Wait> by_thread;
  std::set<const char*> warned_places;
};

std::atomic<const candor_host_threads*> kernel_threads_of_cpu = nullptr;

const abi::TrapRecord& trap_record_of(const candor_host_run& run) {
  return *static_cast<const abi::LaunchHeader*>(run.arguments)->trap;
}

void warn_of_wait(const candor_host_run& run, const char* place) {
  const LaunchTrailer launch = LaunchTrailer::of(run);
  Report report = describe_endless_wait(false).kernel(launch.kernel->facts.name).at(launch.where);
  log::at(log::Level::warning, "{}", launch.device->about(report.note("at", "{}", place)).diagnostic().text());
}

bool should_give_up(const char* place, uint64_t call, bool may_give_up) {
  const candor_host_threads& threads = *kernel_threads_of_cpu;
  candor_host_run& run = *threads.current();
  // The holder of a lock may have faulted, and all others that wait have no better chance than the first.
  if (std::atomic_ref(run.on_stopped).load(std::memory_order_relaxed)) return true;
  const uint32_t first_trap = __atomic_load_n(&trap_record_of(run).site, __ATOMIC_RELAXED);
  if (may_give_up && first_trap != abi::TrapRecord::no_site) return true;
  std::this_thread::yield();

  Waits& waits = never_destroyed<Waits>();
  const std::lock_guard lock(waits.mutex);
  const Clock::time_point now = Clock::now();
  Waits::Wait& own = waits.by_thread[std::this_thread::get_id()];
  own = {call == 1 || own.since == Clock::time_point() ? now : own.since, now, may_give_up};
  const Clock::duration waited = now - own.since;
  std::erase_if(waits.by_thread, [&](const auto& each) { return now - each.second.latest_call > time_between_calls; });
  const auto stuck = std::ranges::count_if(waits.by_thread, [&](const auto& each) {
    return each.second.may_give_up && now - each.second.since >= time_to_give_up;
  });
  if (stuck >= threads.signal_all(0)) return true;
  if (waited >= time_to_warn && waits.by_thread.size() >= threads.signal_all(0) &&
      waits.warned_places.insert(place).second)
    warn_of_wait(run, place);
  return false;
}

uint32_t observe_wait(const char* place, uint64_t call, uint32_t may_give_up) try {
  return should_give_up(place, call, may_give_up != 0) ? 1 : 0;
} catch (const std::bad_alloc&) {
  return 0; // The next call tries again.
}

} // namespace

abi::WaitObserver* wait_observer_for(const Device& device) {
  kernel_threads_of_cpu = device.adapter.host_threads;
  return observe_wait;
}

Report describe_endless_wait(bool is_certain) {
  Report report =
      is_certain ? Report(Code::endless_wait, "a work-item waits for another that cannot run until the wait has ended")
                 : Report(Code::endless_wait,
                          "a work-item has waited for {} s, and no other is running that could end the wait",
                          time_to_warn.count());
  report.note("cause", "each thread of this device runs its work-items one after another, up to the next barrier")
      .fix("use sycl::group_barrier within a work-group, and a second kernel between work-groups");
  if (is_certain) report.fix("if it is the host that ends the wait, give the atomic memory_scope::system");
  return report;
}

} // namespace candor::runtime
