// One of a device's native in-order streams.
//
// A command's event is only its position in a stream. A native event costs about as much as a launch, so it is recorded
// only when it is needed: for another stream to wait on, for profiling, or because the user still holds the
// `sycl::event` when the next command comes. Hence only a stream's last command can be waited for and lack one.
//
// Positions start at 1. Two streams' locks are never held together.
#pragma once

#include "runtime/base/cleanup.hpp"
#include "runtime/streams/node.hpp"
#include "runtime/streams/print_log.hpp"
#include "runtime/streams/traps.hpp"
#include "support/light_mutex.hpp"

#include <array>
#include <deque>

namespace candor::runtime {

class Stream {
public:
  /// Returns an idle stream of the device, whose failures go to `errors`. Streams are reused and never destroyed.
  /// `traits` is a set of `candor_stream_trait`.
  static Stream& acquire(Device& device, uint32_t traits, std::shared_ptr<ErrorSink> errors);

  /// Does the same as `acquire`, for a stream of the user's that the adapter has adopted.
  static Stream& adopt(NativeRef users, candor_stream adopted, std::shared_ptr<ErrorSink> errors);

  /// Ends a queue's use of the stream. Its commands still run. This waits only for a stream of the user's, since the
  /// user may destroy that next.
  void release();

  /// Passes a command to the driver. None of its dependencies may be held, or unfinished on another backend. If this
  /// throws, the driver does not have the command, though the node may have a position.
  void issue(Node& node);

  /// Returns whether the command at `position` is known to have finished. It asks no driver.
  bool has_passed(uint64_t position) const {
    return tsan::acquired(&passed_, passed_.load(std::memory_order_acquire)) >= position;
  }

  /// Returns the position of the last command that the driver has.
  uint64_t end() const { return end_.load(std::memory_order_acquire); }

  /// Returns whether all unfinished commands together are known to take a few milliseconds at most.
  bool has_little_to_do() const { return pending_work_.load(std::memory_order_relaxed) < little_work; }

  // These report failures to the error sink, and then count the work as done.
  void wait(const Node& node);
  void wait_until_idle();
  bool poll(const Node& node);
  bool is_idle();

  /// Also waits for what the user has put on the native stream. That has no positions, so this always asks the driver.
  void wait_for_users_work();

  /// Returns when a finished, profiled command started and ended.
  std::array<uint64_t, 2> times_of(const Node& node);

  /// Returns the stream's handle in the adapter.
  candor_stream handle() const { return native_; }

  /// Returns the stream's handle in the driver's API.
  std::pair<candor_object, candor_native> native() const;

  /// Returns the last command of the stream's present queue, or null.
  NodeRef last();

  /// Lets `poll` see the command's end even if the stream never becomes idle. A failure goes to the error sink.
  void make_pollable(Node& node);

  /// Returns a native event that comes after the command, and lives as long as the node.
  candor_event event_after(Node& node);

  /// A point in a stream that can be polled, whatever the stream is given later.
  struct Mark {
    Stream* stream;
    uint64_t position;
    NodeRef node; ///< This is null if the stream has no queue, and so gets no more work until it is idle.

    bool is_passed() const { return stream->has_passed(position) || (node ? stream->poll(*node) : stream->is_idle()); }
  };

  // The following functions cover all streams of the process.

  /// Returns the ends of the busy streams that have been given a command in or after an epoch (memory/epochs.hpp).
  static std::vector<Mark> ends_since(uint64_t epoch);

  /// Returns the ends of the built-in CPU's busy streams that report to this sink, or of all of them for null.
  static std::vector<Mark> ends_on_builtin_cpu(const ErrorSink* errors);

  /// Returns whether any device other than the built-in CPU has unfinished work.
  static bool is_any_driver_busy();

  /// Waits for all streams, so that their errors are seen before the process ends.
  static void drain_all();

  /// Returns a fault for each stream that has kernels in flight, while a driver is aborting the process. It takes no
  /// stream's lock, since the calling thread may hold one.
  static std::vector<Report> report_all_in_flight();

  /// Sends a failure to the queue that a native stream is working for. The caller must hold no stream's lock.
  static void fail_on(candor_stream native, const std::function<Report()>& describe) noexcept;

  /// Copies the file names that streams remember from a library that is being unloaded.
  static void intern_locations_in(const Library& library);

  Device& device;

private:
  /// Something to examine or to release once the command at `position` has finished. A command may have several.
  struct Completion {
    uint64_t position;
    abi::TrapRecord* trap;
    const Kernel* kernel;
    const Binary* binary;
    source_location where;
    std::array<uint64_t, 3> global;
    std::shared_ptr<const void> keep_alive; ///< This is dropped under the lock.
    NodeRef observed;
    std::shared_ptr<TextLog> text;
    std::shared_ptr<PrintLog> print_log;
    detail::print_launch* print_launch;
    std::shared_ptr<const NativeGraph> graph;
  };

  /// A command of another stream whose text has to be printed before that of this stream's command at `position`.
  struct EarlierText {
    uint64_t position;
    NodeRef node;
  };

  /// What a report of a device fault says about one of the latest launches.
  struct RecentLaunch {
    uint64_t position = 0;
    const Kernel* kernel = nullptr;
    source_location where;
    bool has_atomics = false;
    std::array<std::byte, 256> bytes{};

    void set(uint64_t at, const Operation& operation, const candor_launch& native);

    /// Returns as much of the closure as `bytes` holds.
    std::span<const std::byte> closure() const;
  };

  enum class Kind { own, adopted };

  static constexpr double little_work = 1 << 26; ///< This counts instructions.

  // stream_pool.cpp
  Stream(Device& device, Kind kind, uint32_t traits);
  static Stream& take(Device& device, Kind kind, uint32_t traits, std::shared_ptr<ErrorSink> errors);
  static bool poll_watched();

  // stream_issue.cpp. All but the last need the lock.
  void check(candor_status status, const Node& node);
  void record_end(Node& node);
  void await_dependencies(const Node& node);
  void keep_until_finished(Node& node);
  void watch(Node& node);
  void run(Node& node);
  void launch(const Node& node, const candor_launch& native);
  void launch_with_stream_memory(Node& node, const Launch& launch);
  const void* open_record(const Node& node, const Launch& launch, const void* scratch);
  void* open_print_log(const Node& node);
  void* scratch(size_t bytes, const Node& node);
  void zero_scratch(void* memory, const Node& node);
  void keep_backlog_short(Node& newest);

  // stream.cpp. The first seven need the lock.
  Report report(const candor_error& error) const;
  std::vector<RecentLaunch> launches_in_flight() const;
  bool add_launches_in_flight(Report& failure) const;
  ErrorSink* sink() const;
  void fail(const Report& failure);
  template <class Action> void or_fail(const Action& action) noexcept;
  void finalize(const Completion& done, bool has_run);
  candor_event end_event_of(const Node& node);
  void retire_up_to(uint64_t position, candor_status status) noexcept;
  void print_earlier_text(uint64_t position, std::unique_lock<LightMutex>& lock) noexcept;

  /// Returns the head of the list of all streams. The list only grows, so it is read without a lock.
  static Stream* first() { return tsan::acquired(&first_, first_.load(std::memory_order_acquire)); }
  static inline std::atomic<Stream*> first_ = nullptr;
  Stream* next_ = nullptr;

  const Kind kind_;
  const uint32_t traits_;
  candor_stream native_ = nullptr;
  NativeRef adopted_;
  LightMutex mutex_;
  std::atomic<uint64_t> end_ = 0;
  std::atomic<uint64_t> passed_ = 0;
  std::atomic<double> pending_work_ = 0; ///< The stream has been given this much since it was last seen idle.
  std::atomic<uint64_t> epoch_ = 0;      ///< This is the epoch of the latest command.
  std::atomic<uint64_t> text_until_ = 0; ///< This is the last position that prints, or follows another stream's text.
  std::atomic<bool> in_use_ = true;
  std::atomic<bool> awaits_users_event_ = false; ///< Such an event may never come, so nothing drains the stream.
  std::shared_ptr<ErrorSink> errors_;
  NodeRef last_;
  NodeRef checkpoint_; ///< The lock of the stream's group guards this.
  std::deque<Completion> completions_;
  size_t longest_backlog_ = 0;  ///< This is the most completions that there have been since there were none.
  std::deque<NodeRef> watched_; ///< The poller polls these, and each has an end event.
  std::deque<EarlierText> earlier_text_;
  std::array<RecentLaunch, 8> recent_;
  size_t launch_count_ = 0;
  TrapRecords traps_;
  std::shared_ptr<PrintLog> print_log_;
  void* scratch_ = nullptr;
  size_t scratch_bytes_ = 0;
  ArgumentBlock patched_arguments_; ///< These are copies of a launch's, with the addresses of the stream's memory.
  std::vector<candor_parameter> patched_parameters_;
};

/// Runs `action`, and sends its failure to the error sink. This is for steps that come after the driver has the
/// command, when it is too late to throw.
template <class Action> void Stream::or_fail(const Action& action) noexcept {
  try {
    action();
  } catch (...) {
    const std::exception_ptr error = current_failure([&](Report& report) { device.about(report); });
    if (sink())
      sink()->add(error, ErrorSink::Origin::device);
    else
      print_lost_failure("", error);
  }
}

/// Returns whether the command is known to have finished. It asks no driver, so it may be behind.
inline bool is_known_complete(const Node& node) {
  const Node::State state = node.state();
  return state == Node::State::complete || (state == Node::State::issued && node.stream->has_passed(node.position));
}

/// Returns whether the command has finished, asking the driver if need be.
inline bool is_complete(const Node& node) {
  const Node::State state = node.state();
  return state == Node::State::complete || (state == Node::State::issued && node.stream->poll(node));
}

/// Blocks until a command that is no longer held has finished. A failure goes to the error sink.
inline void wait_for_device(const Node& node) noexcept {
  if (node.state() == Node::State::issued) node.stream->wait(node);
}

/// Returns when a finished command started and ended on its device. The node must have both of its events, and the
/// caller must hold the lock of its stream.
std::array<uint64_t, 2> device_times(const Node& node);

} // namespace candor::runtime
