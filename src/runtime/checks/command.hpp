// What checked mode knows of one command. It holds no reference to the command, so it may outlive it.
#pragma once

#include "format/check_abi.hpp"
#include "runtime/checks/blocks.hpp"
#include "runtime/command.hpp"
#include "runtime/pointers.hpp"

#include <bitset>

namespace candor::runtime {

/// The memory behind one capture, or one end of a copy.
struct Reach {
  const Capture* capture = nullptr;
  PointerFacts facts{};
  abi::Span span{};        ///< what it may touch
  bool is_bounded = false; ///< by `bound_argument`

  Block marks{};
  std::vector<abi::Span> reads{}; ///< by address, once the command has finished
  std::vector<abi::Span> writes{};

  bool is_pointer() const { return capture->kind == Capture::Kind::pointer || facts.pointer != 0; }
  bool is_usm() const { return facts.kind == PointerFacts::Kind::usable; }
};

class CheckedCommand : public std::enable_shared_from_this<CheckedCommand> {
public:
  /// So many of the latest commands are compared with a new one.
  static constexpr size_t window = 64;

  /// "the kernel fill", "a memcpy"
  std::string title() const;

  // Before it is submitted:

  /// For a copy or a fill. Throws unless the command may use that memory.
  void add_transfer(const Command& command, abi::Span span, std::string_view role);

  /// Examines the captures, and returns the set of abi::Check for the kernel.
  uint32_t plan_launch(const Command& command);

  /// Once its dependencies are known. `previous` is the one before it in an in-order queue.
  void submit(const Command& command, const Command* previous);

  // Under its stream's lock:

  /// Opens its memory. For a kernel that can report, returns the record to launch it with.
  abi::CheckRecord* start(const Command& command, candor_stream stream, void* print_log = nullptr);

  /// Asks for the record back from a GPU.
  void after_launch(candor_stream stream);

  /// Returns what it has done wrong. `has_run` is false if the device has failed.
  std::vector<Report> finish(bool has_run);

  std::vector<abi::Span> local_parts;                    ///< of the command group's local accessors
  std::vector<std::pair<int, uint64_t>> argument_bounds; ///< from `bound_argument`

  const Kernel* kernel = nullptr;
  const Binary* binary = nullptr;
  Device* device = nullptr;
  const Context* context = nullptr; ///< only to compare with
  const char* action = "command";
  source_location where;
  std::vector<Reach> reaches; ///< for a kernel, by capture

  // Under `checks_mutex`:
  bool is_over = false; ///< it, or a command after it, is known to have finished

private:
  Reach examine(const Command& command, const Capture& capture) const;
  void fill_record(const Command& command, const std::vector<UsmAllocation>& reachable);
  void mark_over();

  // races.cpp
  void find_rivals(const Command& command, bool may_follow_any);
  std::optional<Report> compare_with_rivals();

  uint32_t checks_ = 0;
  Block record_;
  Block device_record_;
  std::vector<std::shared_ptr<WatchedAllocation>> opened_;

  const void* queue_ = nullptr;
  uint64_t serial_ = 0;
  std::bitset<window> follows_;                         ///< by serial
  std::vector<std::shared_ptr<CheckedCommand>> before_; ///< its direct predecessors, until it is over
  std::vector<std::shared_ptr<CheckedCommand>> rivals_; ///< unordered with it, and with memory in common
  bool has_finished_ = false;
  bool is_blamed_ = false;
};

/// findings.cpp. `record` has one.
Report describe_finding(const CheckedCommand& command, const abi::CheckRecord& record);

/// races.cpp. Turns the marks that a kernel has left into `reads` and `writes`, and clears them.
void collect_marks(Reach& reach);

/// races.cpp. The bytes of the marks of a span.
uint64_t mark_bytes(const abi::Span& span);

} // namespace candor::runtime
