#include "runtime/scheduling/scheduler.hpp"

#include "runtime/base/host_pool.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/kernels/background.hpp"
#include "runtime/scheduling/graph.hpp"
#include "runtime/scheduling/recovery.hpp"
#include "runtime/scheduling/storage.hpp"
#include "runtime/scheduling/user_mutex.hpp"
#include "runtime/streams/native_command.hpp"
#include "runtime/streams/running_task.hpp"

#include <thread>

namespace candor::runtime {
namespace {

/// A command that has run, while this thread destroys the user's objects that it owns.
struct Teardown {
  Node& node;
  NodeList& ready;
  Teardown* outer;
  Cleanup cleanup;
  bool has_ended_hold = false; ///< A destructor has waited, so the hold had to end early.
};

constinit thread_local Teardown* innermost_teardown = nullptr;

/// Reports the exception that the calling `catch` block handles, and cancels the command that it has stopped.
void report_and_cancel(Node& node) noexcept {
  node.report(current_failure([&](Report& failure) { node.operation().about(failure); }), ErrorSink::Origin::device);
  if (node.recovery.served) node.recovery.served->recovery.is_cancelled = true;
  cancel(node);
}

/// Tells the observer of the end of a command that no stream has taken.
void observe_end_on_host(Node& node) noexcept try {
  node.observer->completed(node, /*has_run=*/node.host_times[Node::ended] != 0, [](const Report&) {
    // A command makes no mistake without running on a device.
  });
} catch (const std::bad_alloc&) {
  node.report(reserved_out_of_memory_failure(), ErrorSink::Origin::device);
}

/// Releases what the command owns, and ends its hold. The commands that this makes ready are added to `ready`.
void tear_down(Node& node, NodeList& ready) noexcept {
  if (node.observer && !node.stream) observe_end_on_host(node);
  node.recovery.served = {};
  // The user's objects go first, so that a thread that has waited for the command holds the last copy of each.
  Teardown teardown{node, ready, innermost_teardown, Cleanup(node.errors.get())};
  innermost_teardown = &teardown;
  node.resources.closure.reset();
  node.resources.keep_alive.reset();
  node.destination.reset();
  innermost_teardown = teardown.outer;
  if (teardown.has_ended_hold)
    teardown.cleanup.end();
  else
    release_waiters(node, ready);
}

void run_after_dependencies(Node& node) {
  for (const NodeRef& dependency : node.edges.dependencies) wait_for_device(*dependency);
  restore_contents(node);
  UserMutexLock user_mutexes(node);
  if (node.operation().runs_on_host()) {
    RunningTask task(node);
    note_writes(node);
    task.run();
  } else {
    node.destination->issue(node, StreamGroup::Blocking::allowed);
    note_writes(node);
  }
  user_mutexes.write_back();
}

void run_blocking(Node& node) {
  try {
    if (can_enqueue_natively(node) && !needs_user_mutex(node) && has_contents(node)) {
      enqueue_natively(node);
      note_writes(node);
    } else {
      run_after_dependencies(node);
    }
  } catch (...) {
    report_and_cancel(node);
  }
  complete(node);
}

void hand_to_worker(Node& node, Takers takers) {
  // Host tasks have to finish at `exit` even in a program that has opened no device.
  static std::once_flag first_job;
  std::call_once(first_job, watch_process);
  hold_for_worker(node, takers);
  try {
    run_on_host_worker([held = NodeRef(&node), takers] {
      if (takers == Takers::worker || claim(*held)) run_blocking(*held);
    });
  } catch (...) {
    if (takers == Takers::worker || claim(node)) throw;
  }
}

/// Issues or cancels a ready command. Returns false if it has gone to a worker instead, which will complete it.
bool dispatch(Node& node) {
  if (node.recovery.is_cancelled.load(std::memory_order_relaxed) || copies_displaced_contents(node)) {
    cancel(node);
    return true;
  }
  const bool needs_worker = node.operation().runs_on_host() || needs_user_mutex(node) || !has_contents(node);
  if (needs_worker || !node.destination->issue(node, StreamGroup::Blocking::forbidden)) {
    hand_to_worker(node, needs_worker ? Takers::worker : Takers::worker_or_waiter);
    return false;
  }
  note_writes(node);
  return true;
}

/// Dispatches the ready commands, and those that become ready by that. It is a loop, since a chain may be long.
void send_on(NodeList& ready) noexcept {
  const LockedSection section;
  while (const NodeRef node = ready.pop()) {
    try {
      if (!dispatch(*node)) continue;
    } catch (...) {
      report_and_cancel(*node);
    }
    tear_down(*node, ready);
  }
}

void send_on_when_ready(Node& node) noexcept {
  if (hold_for_dependencies(node)) return;
  NodeList ready;
  ready.push(NodeRef(&node));
  send_on(ready);
}

} // namespace

void Submission::plan() {
  const LockedSection section;
  const std::lock_guard lock(graph_mutex);
  const auto for_each_need = [&](const auto& action) {
    for (const Requirement& need : node_.operation().requirements) {
      // As far as other commands can tell, contents that a user's mutex guards stay on the host.
      if (need.user_mutex) [[unlikely]]
        action({need.storage, need.begin, need.end, nullptr, need.needs_contents, need.writes});
      else
        action(need);
    }
  };
  // All contents are fetched before any are marked as overwritten, because two accessors may overlap.
  for_each_need([&](const Requirement& need) { need.storage->fetch(need, node_, copies_); });
  for_each_need([&](const Requirement& need) { need.storage->record(need, node_); });
}

void Submission::start_copies() noexcept {
  while (const NodeRef copy = copies_.pop()) send_on_when_ready(*copy);
}

void Submission::start() {
  start_copies();
  if (hold_for_dependencies(node_)) return;
  try {
    if (!dispatch(node_)) return;
  } catch (...) {
    cancel(node_);
    complete(node_);
    throw;
  }
  complete(node_);
}

void Submission::withdraw() noexcept {
  node_.recovery.is_cancelled = true;
  start_copies();
  send_on_when_ready(node_);
}

void complete(Node& node) noexcept {
  const LockedSection section;
  NodeList ready;
  tear_down(node, ready);
  send_on(ready);
}

void complete_before_waiting() noexcept {
  Teardown* const teardown = innermost_teardown;
  if (!teardown || teardown->has_ended_hold) return;
  teardown->has_ended_hold = true;
  teardown->cleanup.begin();
  const LockedSection section;
  release_waiters(teardown->node, teardown->ready);
  send_on(teardown->ready);
}

void wait_while_held(const Node& node) noexcept {
  if (!node.is_held()) [[likely]]
    return;
  complete_before_waiting();
  // Waking a worker, and being woken by it, would take longer than a small copy.
  while (const NodeRef holder = innermost_teardown ? NodeRef() : claim_holder_of(node)) run_blocking(*holder);
  const std::function<bool()> is_held = [&node] { return node.is_held(); }; // This is too small to allocate.
  Cleanup::note_blocked(is_held, node.errors.get());
  node.block_while_held();
  Cleanup::note_unblocked();
}

void wait(const Node& node) noexcept {
  wait_while_held(node);
  wait_for_device(node);
}

void use_idle_drivers() noexcept try {
  if (has_pending_variants() && !Stream::is_any_driver_busy()) [[unlikely]]
    load_pending_variants();
} catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the next wait tries again
}

bool wait_for(const Node& node, std::chrono::nanoseconds limit) {
  using namespace std::chrono_literals;
  if (node.state() == Node::State::issued && node.stream->has_little_to_do()) {
    wait_for_device(node);
    return true;
  }
  // For a GPU this spins at first, as its driver would. A CPU device needs the cores itself.
  const Device* device = node.operation().device;
  const bool is_gpu = device && device->info.type == CANDOR_DEVICE_GPU;
  const auto start = std::chrono::steady_clock::now();
  while (!is_complete(node)) {
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (waited >= limit) return false;
    if (waited > (is_gpu ? 2ms : 100us))
      std::this_thread::sleep_for(waited / 16);
    else if (!is_gpu)
      std::this_thread::yield();
  }
  return true;
}

} // namespace candor::runtime
