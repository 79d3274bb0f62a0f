// The failures that only a first use can meet: of starting a backend, and of lowering and loading a kernel. Each needs
// a process of its own, so this one never uses SYCL.
#include "faults/injection.hpp"

#include <doctest/doctest.h>

#include <filesystem>
#include <set>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

struct Outcome {
  bool has_failed;
  bool is_right;
  char entry[32];
  char told[4096];
};

template <class Action> Outcome in_a_child(const Action& action) {
  static auto* const shared =
      static_cast<Outcome*>(mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  *shared = {};
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    const faults::Exempt exempt;
    faults::Listener listener;
    action(listener, *shared);
    listener.text().copy(shared->told, sizeof shared->told - 1);
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  return *shared;
}

void add_one(sycl::queue& queue, sycl::buffer<int>& buffer) {
  queue.submit([&](sycl::handler& group) {
    group.parallel_for(1, [cell = sycl::accessor(buffer, group)](size_t i) { ++cell[i]; });
  });
}

/// If the first launch throws, a second one works.
void launch_first(faults::Listener& listener, Outcome& outcome, long spared) {
  int cell = 41;
  {
    sycl::queue queue(listener.handler());
    sycl::buffer<int> buffer(&cell, 1);
    faults::allocation_fuse.arm(spared);
    const bool submitted = listener.attempt([&] { add_one(queue, buffer); });
    outcome.has_failed = faults::allocation_fuse.disarm();
    if (!submitted) add_one(queue, buffer);
  }
  outcome.is_right = cell == 42;
}

} // namespace

TEST_CASE("each call of the adapter before the first result may fail") {
  std::set<std::string> failed;
  for (long spared = 0;; ++spared) {
    const Outcome outcome = in_a_child([&](faults::Listener& listener, Outcome& result) {
      stand_in::become_two_devices();
      stand_in::adapter_fuse.arm(spared);
      int cell = 41;
      listener.attempt([&] {
        using sycl::info::partition_property;
        sycl::queue queue(sycl::device::get_devices().size() == 2 ? sycl::device()
                                                                  : sycl::device(sycl::gpu_selector_v));
        sycl::buffer<int> buffer(&cell, 1);
        add_one(queue, buffer);
        queue.wait();
        if (queue.get_device().get_info<sycl::info::device::partition_max_sub_devices>() > 1)
          queue.get_device().create_sub_devices<partition_property::partition_by_affinity_domain>(
              sycl::info::partition_affinity_domain::numa);
      });
      result.has_failed = stand_in::adapter_fuse.disarm();
      if (result.has_failed) listener.comes_to_hear("STAND_IN_FAILURE");
      result.is_right = cell == 42 || (cell == 41 && result.has_failed);
      std::string(stand_in::failed_entry).copy(result.entry, sizeof result.entry - 1);
    });
    INFO(std::string(outcome.entry), ": ", std::string(outcome.told));
    CHECK(outcome.is_right);
    if (!outcome.has_failed) break;
    CHECK(std::string_view(outcome.told).find("failed with error: 40 (STAND_IN_FAILURE)") != std::string::npos);
    failed.insert(outcome.entry);
  }
  for (const char* entry : {"start", "platform_info", "device_info", "device_open", "kernel_load", "stream_create"})
    CHECK_MESSAGE(failed.contains(entry), std::string(entry));
}

TEST_CASE("each allocation of a first launch may fail") {
  for (const bool cold : {true, false}) {
    long spared = 0;
    for (;; spared += cold ? 5 : 1) { // lowering takes long
      faults::memory_stays_out = spared % 2 != 0;
      const Outcome outcome = in_a_child([&](faults::Listener& listener, Outcome& result) {
        if (cold) setenv("CANDOR_CACHE_MIB", "0", 1);
        launch_first(listener, result, spared);
      });
      const std::string told = outcome.told;
      INFO("allocation ", spared, ": ", told);
      CHECK(outcome.is_right);
      if (!told.empty()) CHECK(told.find("[out-of-memory]") != std::string::npos);
      if (!outcome.has_failed) break;
    }
    CHECK(spared > 50);
  }
}
