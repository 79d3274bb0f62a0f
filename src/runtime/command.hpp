// A command group on its way to a device or a host thread. A `sycl::event` points to one.
#pragma once

#include "format/facts.hpp"
#include "format/launch_abi.hpp"
#include "runtime/error_sink.hpp"
#include "runtime/native.hpp"
#include "runtime/specialization.hpp"
#include "support/tsan.hpp"

#include <sycl/detail/launch.hpp>

#include <chrono>
#include <cstring>
#include <thread>

namespace candor::runtime {

class Binary;
class CheckedCommand;
class TextStream;
class Storage;
class Stream;

class CommandRef {
public:
  CommandRef() = default;
  explicit CommandRef(Command* command);
  CommandRef(const CommandRef& other) : CommandRef(other.command_) {}
  CommandRef(CommandRef&& other) noexcept : command_(std::exchange(other.command_, nullptr)) {}
  CommandRef& operator=(CommandRef other) noexcept {
    swap(other);
    return *this;
  }
  ~CommandRef();

  void swap(CommandRef& other) noexcept { std::swap(command_, other.command_); }

  /// These take over a reference that is counted already, and give one up.
  static CommandRef adopt(Command* command) {
    CommandRef reference;
    reference.command_ = command;
    return reference;
  }
  Command* detach() { return std::exchange(command_, nullptr); }

  Command* get() const { return command_; }
  Command* operator->() const { return command_; }
  Command& operator*() const { return *command_; }
  explicit operator bool() const { return command_ != nullptr; }

private:
  Command* command_ = nullptr;
};

/// A queue that allocates nothing. A command is in one at most.
class CommandList {
public:
  void push(CommandRef command);
  CommandRef pop(); ///< null if it is empty

private:
  Command* first_ = nullptr;
  Command* last_ = nullptr;
};

/// Where some bytes of a buffer are if the command that was to bring or to replace them does not run.
struct Fallback {
  Storage* storage;
  size_t begin;
  size_t end;
  Device* location; ///< null: host memory
};

/// What a command needs of a buffer.
struct Requirement {
  Storage* storage = nullptr;
  size_t begin = 0; ///< bytes
  size_t end = 0;
  Device* location = nullptr; ///< null: host memory
  bool needs_contents = true;
  bool writes = false;

  std::mutex* user_mutex = nullptr; ///< from `use_mutex`, if the command has to hold it
  uint64_t accessor = 0;
  void* address = nullptr; ///< of `begin`, at the location
  candor_place place{};
  std::shared_ptr<Buffer> buffer; ///< keeps it alive until the command is submitted
};

/// What `set_arg` was given.
struct Argument {
  candor_parameter parameter{}; ///< for a native kernel
  std::string value;            ///< the bytes of the object that was given; a number or a pointer needs no allocation
  Parameter::Kind kind = Parameter::Kind::raw;
};

/// What an interop_handle can reach.
struct Interop {
  struct Memory {
    uint64_t accessor;
    candor_place place;
    uint64_t bytes;
  };

  std::vector<Memory> memories;
  std::vector<NativeRef> lent;
  Stream* stream = nullptr; ///< if the task has asked for it
};

struct Launch {
  detail::launch_request request{}; ///< its pointers are no longer valid
  detail::triple user_range{};
  Kernel* kernel = nullptr;
  const Binary* binary = nullptr;
  std::shared_ptr<const Bundle> bundle; ///< from `use_kernel_bundle`
  Specializations constants;
  size_t local_bytes = 0;
  std::vector<Argument> arguments;
  std::vector<candor_parameter> parameters;
  candor_launch native{};
};

/// Commands are recycled, with the room that their vectors have, so a launch allocates nothing. A GPU's driver evicts
/// the launch path from the instruction cache each time, so `[[unlikely]]` all along that path keeps it short and
/// straight.
class Command {
public:
  enum class Action { none, launch, copy, fill, prefetch, host_task, host_access };

  /// Once it is not `held`, other commands can be ordered after it without the host's help.
  enum class State : uint32_t { held, issued, complete };

  /// `queue` is null for the runtime's own work on the host.
  static CommandRef make(std::shared_ptr<Queue> queue, source_location where);

  // References of events are counted apart: they tell whether anyone may wait for this command in particular.
  static constexpr uint64_t runtime_reference = 1;
  static constexpr uint64_t event_reference = uint64_t{1} << 32;
  // On a server, instructions that lock the bus would be half of what a launch costs outside the driver.
  void retain(uint64_t kind) {
    if (is_private)
      references_.store(references_.load(std::memory_order_relaxed) + kind, std::memory_order_relaxed);
    else
      references_.fetch_add(kind, std::memory_order_relaxed);
  }
  void release(uint64_t kind) {
    const uint64_t all = references_.load(std::memory_order_acquire);
    if (all != kind && is_private) return references_.store(all - kind, std::memory_order_relaxed);
    tsan::release(this);
    if (all == kind || references_.fetch_sub(kind, std::memory_order_acq_rel) == kind) recycle();
  }
  /// Before another thread can come to know of it.
  void publish() {
    if (is_private) is_private = false; // else others may be reading the flag
  }
  bool has_event() const { return references_.load(std::memory_order_relaxed) >= event_reference; }

  bool runs_on_host() const { return action == Action::host_task || action == Action::host_access; }
  State state() const { return tsan::acquired(this, state_.load(std::memory_order_acquire)); }
  bool is_held() const { return state() == State::held; }

  /// Ends its being held.
  void settle() {
    tsan::release(this);
    state_.store(stream ? State::issued : State::complete, std::memory_order_release);
  }
  void wake_waiters() { state_.notify_all(); }
  void wait_while_held() const {
    if (is_held()) [[unlikely]]
      block_while_held();
  }

  /// Asks no driver, so it may say no of a command that has finished.
  bool is_known_complete() const;
  bool is_complete();

  /// A failure goes to `errors`.
  void wait() noexcept;

  /// The same for about `limit` at most, in which this thread runs nothing that may take long. True if it has finished.
  bool wait_for(std::chrono::nanoseconds limit);

  /// What a kernel's closure has at an offset.
  template <class T> T captured(size_t offset) const {
    T value;
    std::memcpy(&value, &payload[abi::closure_offset + offset], sizeof value);
    return value;
  }

  /// Adds the device, the kernel and the user's line.
  Report& about(Report& report) const;
  Report about(Report&& report) const { return about(report); }

  // What to do. The thread that builds the command writes these, and the one that runs it reads them.
  Action action = Action::none;
  const char* action_name = nullptr; ///< the handler's function that chose it
  source_location where;
  Device* device = nullptr;
  std::shared_ptr<Queue> queue; ///< while it is held; before that, a handler's only borrows the user's
  bool is_private = false;      ///< to the thread of its handler
  std::shared_ptr<ErrorSink> errors;
  std::vector<Requirement> requirements;
  Launch launch;
  std::vector<std::byte> payload;         ///< a kernel's arguments, or a fill's pattern
  std::vector<candor_copy> regions;       ///< of a copy; a fill and a prefetch use the target side
  bool may_block = false;                 ///< the driver may not return before it has run the command
  std::shared_ptr<const void> keep_alive; ///< the user's end of a copy; safe to drop under a lock
  std::shared_ptr<void> task;
  size_t task_bytes = 0;
  void (*run_task)(void*, Command*) = nullptr;
  std::unique_ptr<Interop> interop;        ///< of a host task that takes an interop_handle
  std::vector<NativeRef> native_events;    ///< for `make_event`: all that the command does is to wait for these
  std::thread::id holder;                  ///< that has made a host accessor
  std::shared_ptr<CheckedCommand> checked; ///< in checked mode, for a command group
  std::vector<std::shared_ptr<TextStream>> text_streams;

  // Its place in the graph, under the scheduler's lock.
  std::vector<CommandRef> dependencies;
  size_t awaited = 0;  ///< none of the dependencies before this one is held
  CommandList waiters; ///< those that have come to this one among their dependencies
  Command* next_in_list = nullptr;
  uint64_t epoch = 0;                 ///< under which it is counted as held, or 0: see epochs.hpp
  const Command* submitter = nullptr; ///< the host task that has submitted it; only to compare with, while it is held

  // In case it does not run: see recovery.hpp.
  std::vector<Fallback> fallbacks;
  CommandRef serves; ///< the user's command, for a copy of a buffer that is made for one
  std::atomic<bool> is_void = false;

  // Its place in a stream. The events are under that stream's lock.
  Stream* stream = nullptr;
  uint64_t position = 0;
  candor_event start_event = nullptr;
  candor_event end_event = nullptr;

  bool profiled = false;
  bool timed = false;     ///< its events have times
  uint64_t trace_id = 0;  ///< 0 unless there is a trace
  uint64_t times[3] = {}; ///< submitted and, as the host sees it, started and ended

private:
  void recycle() noexcept;
  void block_while_held() const;

  std::atomic<uint64_t> references_ = 0;
  std::atomic<State> state_ = State::held;
};

inline CommandRef::CommandRef(Command* command) : command_(command) {
  if (command_) command_->retain(Command::runtime_reference);
}

inline CommandRef::~CommandRef() {
  if (command_) command_->release(Command::runtime_reference);
}

uint64_t now_in_nanoseconds();

} // namespace candor::runtime
