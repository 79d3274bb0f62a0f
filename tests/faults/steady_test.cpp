// A program that moves a buffer between two devices and the host meets one failure, at each place in turn. Whatever
// has run must have seen, and left, what serial execution of just those commands gives.
#include "faults/injection.hpp"

#include <doctest/doctest.h>

#include <numeric>
#include <thread>

namespace {

using faults::Listener;
using stand_in::Fuse;

constexpr size_t cells = 64;
constexpr int host = -1;
constexpr int accessor_on_host = -2;

struct Step {
  int place; ///< a queue, or one of the two above
  bool replaces = false;
  size_t begin = 0;
  size_t end = cells;
};

constexpr Step steps[] = {{0},
                          {1},
                          {2, true, 32, 64},
                          {host},
                          {1, true},
                          {0},
                          {3, false, 0, 32},
                          {2},
                          {0},
                          {host, true, 0, 32},
                          {1},
                          {accessor_on_host},
                          {0, true, 0, 32},
                          {3}};

struct Trace {
  bool ran;
  unsigned seen;
};

template <class Cells> void apply(const Cells& data, Step step, unsigned number, Trace& trace) {
  trace.ran = true;
  for (unsigned i = 0; i < step.end - step.begin; ++i) {
    if (!step.replaces) trace.seen = trace.seen * 31 + data[i];
    data[i] = (step.replaces ? 1000 : data[i] * 3) + number + i;
  }
}

bool is_live(const void* memory, const sycl::queue& queue) {
  return sycl::get_pointer_type(memory, queue.get_context()) != sycl::usm::alloc::unknown;
}

class Scenario {
public:
  explicit Scenario(Listener& listener) : listener_(listener) {
    using namespace sycl::property::queue;
    const std::vector<sycl::device> devices = sycl::device::get_devices();
    queues_ = {sycl::queue(devices.at(0), listener.handler()), sycl::queue(devices.at(1), listener.handler()),
               sycl::queue(devices.at(0), listener.handler(), {in_order(), enable_profiling()}),
               sycl::queue(devices.at(1), listener.handler(), in_order())};
    std::iota(data_.begin(), data_.end(), 0);
  }

  /// With `held`, a host accessor keeps the first commands from their devices until they are all submitted.
  /// Returns whether the fuse has blown.
  bool run(Fuse& fuse, long spared, bool held) {
    sycl::buffer<unsigned> whole(data_.data(), cells);
    sycl::buffer<unsigned> halves[] = {{whole, 0, 32}, {whole, 32, 32}};
    std::optional<sycl::host_accessor<unsigned>> gate;
    if (held) gate.emplace(whole);
    fuse.arm(spared);
    for (unsigned number = 0; number < std::size(steps); ++number) {
      const Step step = steps[number];
      if (step.place == accessor_on_host) listener_.attempt([&] { gate.reset(); });
      refused_[number] =
          !listener_.attempt([&] { submit(step.end - step.begin == cells ? whole : halves[step.begin / 32], number); });
    }
    use_usm();
    for (int tries = 0; tries < 2; ++tries)
      for (sycl::queue& queue : queues_) listener_.attempt([&] { queue.wait_and_throw(); });
    // A buffer's destructor is not on the path of a submit, and cannot do without memory.
    return &fuse == &faults::allocation_fuse && fuse.disarm();
  }

  /// Empty if all is as it should be.
  std::string verdict() const {
    std::array<unsigned, cells> expected{};
    std::iota(expected.begin(), expected.end(), 0);
    for (unsigned number = 0; number < std::size(steps); ++number) {
      if (!traces_[number].ran) continue;
      Trace serial{};
      apply(&expected[steps[number].begin], steps[number], number, serial);
      if (refused_[number]) return "step " + std::to_string(number) + " has thrown, and has run";
      if (serial.seen != traces_[number].seen) return "step " + std::to_string(number) + " has seen wrong data";
    }
    return expected == data_ ? "" : "the buffer has ended with wrong data";
  }

  size_t skipped() const { return std::ranges::count(traces_, false, &Trace::ran); }

private:
  void submit(sycl::buffer<unsigned>& buffer, unsigned number) {
    const Step step = steps[number];
    const sycl::property_list properties = step.replaces ? sycl::property_list(sycl::no_init) : sycl::property_list();
    Trace* trace = &traces_[number];
    if (step.place == accessor_on_host) return apply(sycl::host_accessor(buffer), step, number, *trace);
    events_[number] = queues_[std::max(step.place, 0)].submit([&](sycl::handler& group) {
      if (step.place == host) {
        const sycl::accessor data(buffer, group, sycl::read_write_host_task, properties);
        return group.host_task([=] { apply(data, step, number, *trace); });
      }
      const sycl::accessor data(buffer, group, properties);
      group.single_task([=] { apply(data, step, number, *trace); });
    });
  }

  /// Reaches the entries that buffers do not.
  void use_usm() {
    unsigned* memory = nullptr;
    listener_.attempt([&] {
      memory = sycl::malloc_shared<unsigned>(2 * cells, queues_[0]);
      if (!memory) throw sycl::exception(*candor::last_allocation_failure());
      const sycl::event filled = queues_[0].fill(memory, 7U, cells);
      const sycl::event moved = queues_[2].memcpy(memory + cells, memory, cells, filled);
      queues_[2].prefetch(memory, cells);
      queues_[2].ext_oneapi_submit_barrier();
      moved.get_info<sycl::info::event::command_execution_status>();
      moved.get_profiling_info<sycl::info::event_profiling::command_end>();
      queues_[0].get_device().get_info<sycl::ext::intel::info::device::free_memory>();
    });
    for (const int index : {0, 2})
      while (!listener_.attempt([&] { queues_[index].wait(); })) {
      }
    while (!listener_.attempt([&] { sycl::free(memory, queues_[0]); }) && is_live(memory, queues_[0])) {
    }
  }

  Listener& listener_;
  std::vector<sycl::queue> queues_;
  std::array<unsigned, cells> data_{};
  std::array<Trace, std::size(steps)> traces_{};
  std::array<bool, std::size(steps)> refused_{};
  std::array<sycl::event, std::size(steps)> events_;
};

struct Outcome {
  bool has_failed;
  size_t skipped;
  std::string verdict;
  std::string told;
};

/// On a new thread, which has no recycled commands whose vectors have room.
Outcome run_once(Fuse& fuse, long spared, bool held) {
  Outcome outcome{};
  std::thread([&] {
    const faults::Exempt exempt;
    Listener listener;
    {
      Scenario scenario(listener);
      outcome.has_failed = scenario.run(fuse, spared, held);
      outcome.verdict = scenario.verdict();
      outcome.skipped = scenario.skipped();
    }
    if (&fuse != &faults::allocation_fuse) {
      outcome.has_failed = fuse.disarm();
      if (outcome.has_failed && !listener.comes_to_hear("STAND_IN_FAILURE")) outcome.verdict += "nobody was told";
    }
    outcome.told = listener.text();
  }).join();
  return outcome;
}

void become_two_devices() { [[maybe_unused]] static const bool once = (stand_in::become_two_devices(), true); }

/// Returns how many failures it has tried.
template <class Check> long fail_in_turn(Fuse& fuse, const Check& check) {
  become_two_devices();
  const faults::Exempt exempt;
  // The streams of the runtime's own two queues each keep a last command, which may have an event.
  constexpr long kept_events = 6;
  long tried = 0;
  for (const bool held : {false, true}) {
    const Outcome sound = run_once(fuse, 1L << 40, held);
    REQUIRE(sound.told + sound.verdict == "");
    REQUIRE(sound.skipped == 0);
    long spared = 0;
    for (Outcome outcome; (outcome = run_once(fuse, spared, held)).has_failed; ++spared) {
      INFO("failure ", spared, std::string(held ? " behind a host accessor: " : ": "), outcome.told);
      CHECK(outcome.verdict == "");
      CHECK(outcome.told.find("unexplained") == std::string::npos);
      REQUIRE(faults::comes_true([] { return stand_in::live_objects <= kept_events; }));
      check(outcome);
    }
    tried += spared;
  }
  return tried;
}

} // namespace

TEST_CASE("each call of the adapter may fail") {
  const auto check = [](const Outcome& outcome) {
    const std::string entry = stand_in::failed_entry.load();
    INFO(entry);
    CHECK(outcome.told.find(entry) != std::string::npos);
    CHECK(outcome.skipped <= 1);
  };
  CHECK(fail_in_turn(stand_in::adapter_fuse, check) > 80);
  // The number of polls varies from run to run, so a count of all calls can step over an entry.
  for (const char* entry : {"free_memory", "usm_allocate", "usm_free", "buffer_allocate", "buffer_free", "stream_wait",
                            "stream_is_idle", "launch", "copy", "fill", "prefetch", "await_event", "event_record",
                            "event_wait", "event_is_done", "event_times", "event_release"}) {
    stand_in::only_entry = entry;
    CHECK_MESSAGE(fail_in_turn(stand_in::adapter_fuse, check) > 0, std::string(entry));
  }
  stand_in::only_entry = nullptr;
}

TEST_CASE("each allocation on the host may fail") {
  for (const bool stays_out : {false, true}) {
    faults::memory_stays_out = stays_out;
    const long tried = fail_in_turn(faults::allocation_fuse, [&](const Outcome& outcome) {
      if (outcome.skipped != 0) CHECK(outcome.told.find("[out-of-memory]") != std::string::npos);
      if (!stays_out) CHECK(outcome.skipped <= 1);
    });
    CHECK(tried > 80);
  }
}

TEST_CASE("memory in use stays allocated if freeing it finds no host memory") {
  const faults::Exempt exempt;
  become_two_devices();
  faults::memory_stays_out = false;
  sycl::queue queue;
  long refusals = 0;
  for (bool has_failed = true; has_failed; refusals += has_failed) {
    Listener listener;
    const long objects_before = stand_in::live_objects;
    void* const memory = sycl::malloc_shared(cells, queue);
    std::atomic<bool> may_end = false;
    queue.submit([&](sycl::handler& group) { group.host_task([&] { may_end.wait(false); }); });
    faults::allocation_fuse.arm(refusals);
    has_failed = !listener.attempt([&] { sycl::free(memory, queue); });
    faults::allocation_fuse.disarm();
    CHECK(is_live(memory, queue) == has_failed);
    may_end = true;
    may_end.notify_one();
    queue.wait();
    if (is_live(memory, queue)) sycl::free(memory, queue);
    CHECK(faults::comes_true([&] { return stand_in::live_objects <= objects_before; }));
  }
  CHECK(refusals > 0);
}

TEST_CASE("asynchronous errors outlast a delivery that finds no memory") {
  const faults::Exempt exempt;
  become_two_devices();
  for (const bool stays_out : {false, true}) {
    faults::memory_stays_out = stays_out;
    for (const long spared : {0, 1}) {
      size_t delivered = 0;
      sycl::queue queue([&](const sycl::exception_list& errors) { delivered += errors.size(); });
      queue.submit([](sycl::handler& group) { group.host_task([] { throw std::runtime_error("the task's own"); }); });
      queue.wait();
      {
        Listener listener;
        faults::allocation_fuse.arm(spared);
        listener.attempt([&] { queue.throw_asynchronous(); });
        faults::allocation_fuse.disarm();
        CHECK(listener.text().find("[out-of-memory]") != std::string::npos);
      }
      CHECK(delivered == 0);
      queue.throw_asynchronous();
      CHECK(delivered == 1);
    }
  }
}

TEST_CASE("a queue that ends without memory prints its errors, and does not blame its handler") {
  const faults::Exempt exempt;
  become_two_devices();
  faults::memory_stays_out = false;
  Listener listener;
  std::optional<sycl::queue> queue(std::in_place, [](const sycl::exception_list&) {});
  queue->submit([](sycl::handler& group) { group.host_task([] { throw std::runtime_error("the task's own"); }); });
  queue->wait();
  faults::allocation_fuse.arm(0);
  listener.attempt([&] { queue.reset(); });
  faults::allocation_fuse.disarm();
  CHECK(listener.text().find("no memory to pass") != std::string::npos);
  CHECK(listener.comes_to_hear("the task's own"));
  CHECK(listener.text().find("handler threw") == std::string::npos);
}
