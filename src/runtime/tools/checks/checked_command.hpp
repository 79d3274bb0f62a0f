// What checked mode knows of one command. It holds no reference to the command's node, so it may outlive that.
#pragma once

#include "format/check_abi.hpp"
#include "runtime/memory/pointers.hpp"
#include "runtime/operations/launch_builder.hpp"
#include "runtime/scheduling/queue.hpp"
#include "runtime/tools/checks/command_summary.hpp"
#include "runtime/tools/checks/stream_tables.hpp"

#include <bitset>
#include <set>

namespace candor::runtime {

/// The memory behind one capture, or behind one end of a copy.
struct MemoryUse {
  const Capture* capture = nullptr;
  PointerInfo info{};
  abi::Span span{};        ///< The command may touch these bytes.
  bool is_bounded = false; ///< `candor::bound_argument` has given the span.
  uint64_t captured = 0;   ///< This is the address or the offset in the closure.

  Block marks{};
  std::vector<abi::Span> reads{}; ///< These two are sorted by address, and are known once the command has finished.
  std::vector<abi::Span> writes{};

  bool is_pointer() const { return capture->kind == Capture::Kind::pointer || info.pointer != 0; }
  bool is_usm() const { return info.kind == PointerInfo::Kind::usable; }
};

class CheckedCommand : public CommandSummary, public std::enable_shared_from_this<CheckedCommand> {
public:
  /// A new command is compared with this many of the latest ones.
  static constexpr size_t window = 64;

  /// The commands that one directly follows.
  struct Predecessors {
    std::vector<std::shared_ptr<CheckedCommand>> commands;
    bool has_unchecked = false; ///< It also follows a command of the runtime's own, which may follow any other.
  };

  explicit CheckedCommand(const Queue& queue) : device(&queue.device), context(queue.context.get()), queue_(&queue) {}

  // The submitting thread calls these three.

  /// Adds one end of a copy or a fill. Throws unless the command may use that memory.
  void add_transfer(const Operation& operation, abi::Span span, PointerRole role);

  /// Examines the captures, and returns the set of `abi::Check` for the kernel.
  uint32_t plan_launch(const Operation& operation, const LaunchBuilder& launch);

  void submit(const Operation& operation, const Predecessors& predecessors);

  // The lock of the command's stream is held in these three, if it has a stream.

  /// Opens the command's memory. For a kernel that can report, it returns the record to launch that kernel with.
  abi::CheckRecord* start(const Operation& operation, candor_stream stream, void* print_log, const void* scratch);

  /// Asks for the record to be copied back from a GPU.
  void after_launch(candor_stream stream);

  /// Returns the command's mistakes. `has_run` is false if the command was cancelled or its device has failed.
  std::vector<Report> finish(bool has_run);

  Device* const device;
  const Context* const context; ///< The context may be gone, so this is only compared.
  const Binary* binary = nullptr;
  std::vector<MemoryUse> uses; ///< A kernel has one for each capture.

private:
  MemoryUse examine(const Operation& operation, const LaunchBuilder& launch, const Capture& capture) const;
  void open(const UsmAllocation& allocation);
  void mark_known_finished();

  // record.cpp defines these.
  abi::CheckRecord* make_record(const Operation& operation, candor_stream stream, void* print_log, const void* scratch);
  bool needs_all_allocations() const;
  std::vector<abi::Span> own_spans(const Operation& operation, const void* scratch) const;
  void add_allocations(abi::CheckRecord& record, candor_stream stream);
  void add_global_cells(abi::CheckRecord& record, const Launch& launch, candor_stream stream);
  void add_local_cells(abi::CheckRecord& record, const Launch& launch, candor_stream stream);
  static uint32_t open_if_usm(void* command, uint64_t address, uint64_t bytes) noexcept;

  // races.cpp defines these two.
  void find_unordered(const Operation& operation, bool may_follow_any);
  std::optional<Report> compare_with_unordered();

  uint32_t checks_ = 0;
  Block record_;
  Block device_record_;
  std::shared_ptr<const AllocationTable> allocations_;
  Shadow shadow_;
  uint64_t number_ = 0; ///< No other command has had this number.

  // `checks_mutex` guards the rest.
  std::set<std::shared_ptr<WatchedAllocation>> opened_;
  const Queue* const queue_; ///< After `submit`, this is only compared.
  uint64_t serial_ = 0;
  std::bitset<window> follows_;                         ///< The index is an earlier command's serial, modulo `window`.
  std::vector<std::shared_ptr<CheckedCommand>> before_; ///< These are the direct predecessors that may be unfinished.
  std::vector<std::shared_ptr<CheckedCommand>> unordered_; ///< These are unordered with it, and share memory with it.
  bool has_finished_ = false;
  bool is_blamed_ = false;
};

/// Describes the findings in a kernel's record. It leaves out those that may follow from another, unless the work-items
/// have gone on after them. It is defined in findings.cpp.
std::vector<Report> describe_findings(const CheckedCommand& command, const abi::CheckRecord& record);

// races.cpp defines these two.

/// Returns how many bytes the marks of a span take.
uint64_t mark_bytes(const abi::Span& span);

/// Turns the marks that a kernel has left into `reads` and `writes`, and clears them.
void collect_marks(MemoryUse& use);

} // namespace candor::runtime
