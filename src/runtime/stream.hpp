// One of a device's native in-order streams.
//
// A command's event is only its position here. A native event, which costs about as much as a launch, is recorded
// only when needed: for another stream to wait on, for profiling, or because the user still holds the event when
// the next command comes.
#pragma once

#include "runtime/cleanup.hpp"
#include "runtime/libraries.hpp"
#include "runtime/print_log.hpp"
#include "runtime/trace.hpp"
#include "runtime/traps.hpp"
#include "support/light_mutex.hpp"

#include <array>
#include <deque>

namespace candor::runtime {

class Stream {
public:
  /// An idle stream of the device, whose failures go to `errors`. Streams are reused and never destroyed.
  static Stream& acquire(Device& device, bool timed, std::shared_ptr<ErrorSink> errors);

  /// The same, around a stream of the user's that the adapter has adopted.
  static Stream& adopt(NativeRef users, candor_stream adopted, std::shared_ptr<ErrorSink> errors);

  /// Ends a queue's use of it. What it has been given still runs. The user's own is waited for, since the user may
  /// destroy it next.
  void release();

  /// Waits for all streams, so that their errors are seen before the process ends.
  static void drain_all();

  /// For a process that a driver is aborting: a fault for each stream that has kernels in flight. It takes no stream's
  /// lock, since the calling thread may hold one.
  static std::vector<Report> report_all_in_flight();

  /// Polls the commands that have text to print or objects to let go of. Returns whether any has not finished.
  static bool poll_watched();

  /// A point in a stream that can be polled, whatever the stream is given later.
  struct Mark {
    Stream* stream;
    uint64_t position;
    CommandRef command; ///< null if the stream has no queue, and so gets no more work until it is idle

    bool is_passed() const {
      return stream->has_passed(position) || (command ? stream->poll(*command) : stream->is_idle());
    }
  };

  /// The ends of the busy streams that have been given a command in or after an epoch (epochs.hpp).
  static std::vector<Mark> ends_since(uint64_t epoch);

  /// Lets all streams do without the names of files in a library that is being unloaded.
  static void outlast(const Library& library);

  /// Passes a command to the driver after its dependencies, of which none is held or on another backend.
  /// If it throws, the driver does not have the command, which may still have a position.
  void issue(Command& command);

  bool has_passed(uint64_t position) const {
    return tsan::acquired(&passed_, passed_.load(std::memory_order_acquire)) >= position;
  }
  uint64_t end() const { return end_.load(std::memory_order_acquire); }

  /// Whether all that it has been given is known to take some milliseconds at most.
  bool has_little_to_do() const { return work_.load(std::memory_order_relaxed) < little_work; }

  // These report failures to the error sink, and then count the work as done.
  void wait(const Command& command);
  void wait_until_idle();
  void wait_for_users_work(); ///< which has no positions, so this always asks the driver
  bool poll(const Command& command);
  bool is_idle();

  /// When a profiled command that has finished started and ended.
  std::array<uint64_t, 2> times_of(const Command& command);

  /// Its handle in the driver's API.
  std::pair<candor_object, candor_native> native() const;

  /// Of the commands of its present queue; may be null.
  CommandRef last();

  /// Lets `poll` see the command's end even if the stream never becomes idle. A failure goes to the error sink.
  void make_pollable(Command& command);

  /// One that comes after the command, and lasts as long as that.
  candor_event event_after(Command& command);

  Device& device;

private:
  /// What has to be looked at or let go of once a command has finished.
  struct Aftermath {
    uint64_t position;
    abi::TrapRecord* trap;
    const Kernel* kernel;
    const Binary* binary;
    source_location where;
    std::array<uint64_t, 3> global;
    std::shared_ptr<const void> keep_alive; ///< it is dropped under the lock
    std::shared_ptr<CheckedCommand> checked;
    CommandRef traced;
    std::shared_ptr<TextStream> text;
    std::shared_ptr<PrintLog> print_log;
    detail::print_launch* print_launch;
  };

  /// A command of another stream whose text comes before that of this stream's command at `position`.
  struct EarlierText {
    uint64_t position;
    CommandRef command;
  };

  struct RecentLaunch {
    uint64_t position = 0;
    const Kernel* kernel = nullptr;
    source_location where;
    bool has_atomics = false;
    std::array<std::byte, 256> bytes{};

    /// Its start.
    std::span<const std::byte> closure() const;
  };

  static constexpr double little_work = 1 << 26; ///< instructions

  enum class Kind { plain, timed, adopted };

  Stream(Device& device, Kind kind);

  static Stream& take(Device& device, Kind kind, std::shared_ptr<ErrorSink> errors);

  // With the lock held:
  void check(candor_status status, const Command& command);
  Report report(const candor_error& error) const;
  bool add_launches_in_flight(Report& failure) const; ///< false if there are none
  ErrorSink* sink() const;
  void fail(const Report& failure);
  template <class Action> void or_fail(const Action& action) noexcept; ///< for when the driver has the command
  void conclude(const Aftermath& done, bool has_run);
  std::array<uint64_t, 2> read_times(const Command& command);
  void record_end(Command& command);
  void run(Command& command);
  const void* open_record(Command& command); ///< in which a kernel reports; null if it has nothing to
  void* open_print_log(Command& command);
  void keep_until_finished(Command& command);
  void follow_text_of(const CommandRef& dependency, const Command& command);
  void watch(Command& command);
  void launch(Command& command);
  void remember(const Command& command);
  void zero_scratch(void* memory, const Command& command);
  void* scratch(size_t bytes, const Command& command);

  candor_event end_event_of(const Command& command);
  void reached(uint64_t position, candor_status status) noexcept;
  void print_earlier_text(uint64_t position, std::unique_lock<LightMutex>& lock) noexcept;
  void keep_backlog_short(Command& newest);

  /// All streams, newest first. The list only grows, so it is read without a lock.
  static Stream* first() { return tsan::acquired(&first_, first_.load(std::memory_order_acquire)); }
  static inline std::atomic<Stream*> first_ = nullptr;
  Stream* next_ = nullptr;

  const Kind kind_;
  candor_stream native_ = nullptr;
  NativeRef users_;
  LightMutex mutex_;
  std::atomic<uint64_t> end_ = 0;
  std::atomic<uint64_t> passed_ = 0;
  std::atomic<double> work_ = 0;         ///< given since it was last seen idle
  std::atomic<uint64_t> epoch_ = 0;      ///< of its latest command
  std::atomic<uint64_t> text_until_ = 0; ///< the last position that prints, or that follows another stream's text
  std::atomic<bool> in_use_ = true;
  std::atomic<bool> only_watches_ = false; ///< an event of the user's, which may never come
  std::shared_ptr<ErrorSink> errors_;
  CommandRef last_;
  CommandRef checkpoint_;
  std::deque<Aftermath> aftermath_;
  std::deque<CommandRef> watched_; ///< by the poller; each has an event
  std::deque<EarlierText> earlier_text_;
  std::array<RecentLaunch, 8> recent_;
  size_t launches_ = 0;
  TrapRecords traps_;
  std::shared_ptr<PrintLog> print_log_;
  trace::Track track_;
  void* scratch_ = nullptr;
  size_t scratch_bytes_ = 0;
};

template <class Action> void Stream::or_fail(const Action& action) noexcept {
  try {
    action();
  } catch (...) {
    const std::exception_ptr error = explained([&](Report& report) { device.about(report); });
    sink() ? sink()->add(error, ErrorSink::Origin::device) : print_lost_failure("", error);
  }
}

} // namespace candor::runtime
