// What a command does, apart from when it runs and what it waits for.
//
// One thread fills in an operation. From its submission on, the operation is only reached through a constant reference:
// neither the scheduler nor a stream writes into it. So any thread may read it.
#pragma once

#include "runtime/devices/native.hpp"
#include "runtime/kernels/kernel.hpp"
#include "runtime/operations/argument_block.hpp"

#include <sycl/id.hpp>

#include <thread>
#include <variant>

namespace candor::runtime {

class NativeGraph;
class Recorder;
class Storage;

/// The part of a buffer that an operation uses, and where it needs that part.
struct Requirement {
  Storage* storage = nullptr;
  size_t begin = 0; ///< `begin` and `end` count bytes in the storage.
  size_t end = 0;
  Device* location = nullptr; ///< Null stands for host memory.
  bool needs_contents = true;
  bool writes = false;
  bool is_users_memory = false; ///< The buffer wraps native memory, which may be of any kind.

  std::mutex* user_mutex = nullptr; ///< This is the mutex from `use_mutex`, if the operation has to hold it.
  uint64_t accessor = 0;            ///< These are the ids of the accessor and of its buffer.
  uint64_t buffer = 0;
  void* address = nullptr; ///< This is the address of `begin` at the location.
  candor_place place{};

  size_t bytes() const { return end - begin; }
};

/// Does nothing, but takes its place in the order. An empty command group and a launch of no work-items are markers.
struct Marker {};

/// Runs a kernel.
struct Launch {
  const Binary* binary;
  candor_launch native; ///< This points into the operation's arguments and parameters.
  detail::triple global;
  size_t accessor_local_bytes; ///< The local accessors take this much of the local memory.
  size_t scratch_bytes;        ///< See `detail::launch_request`.
};

/// Copies the operation's regions, as the user has asked.
struct Copy {};

/// Copies one region between two locations of a buffer, which the runtime has planned itself.
struct BufferCopy {};

/// Fills the destinations of the operation's regions. The operation's argument block holds the pattern.
struct Fill {};

/// Moves the destination of the operation's region, if it has one, to the device.
struct Prefetch {};

/// Calls a function on a host worker.
struct HostTask {
  void (*call)(void* closure, RunningTask* task);
  bool interoperates;             ///< The function takes a `sycl::interop_handle`.
  bool is_native_command = false; ///< The function only puts work on the native stream (streams/native_command.hpp).
};

/// Stands for the life of a `sycl::host_accessor`.
struct HostAccessor {
  std::thread::id creator;
};

/// Makes the later commands of an out-of-order queue wait for this one.
struct Barrier {
  bool waits_for_queue; ///< The barrier waits for all earlier commands of its queue, which takes a host worker.
};

/// Waits for events that the user has made with the driver's API.
struct NativeWait {
  std::vector<NativeRef> events;
};

/// Runs a part of a command graph as one command of the driver.
struct GraphLaunch {
  std::shared_ptr<const NativeGraph> graph;
};

/// Is the marker after a run of a command graph in a profiled queue. Its event reports the times of the whole run.
struct GraphEnd {
  std::shared_ptr<const sycl::event> start;
};

/// Is never submitted. Its event stands for a node that a recording queue has added to a command graph.
struct Recorded {
  std::weak_ptr<Recorder> graph;
  uint64_t graph_id;
  size_t node;
};

struct Operation {
  using Kind = std::variant<Marker, Launch, Copy, BufferCopy, Fill, Prefetch, HostTask, HostAccessor, Barrier,
                            NativeWait, GraphLaunch, GraphEnd, Recorded>;

  /// The emptied vectors of an earlier operation. Reusing them lets a launch allocate nothing.
  struct Vectors {
    std::vector<Requirement> requirements;
    ArgumentBlock::Storage arguments;
    std::vector<candor_parameter> parameters;
    std::vector<candor_copy> regions;
  };

  Operation() = default;
  explicit Operation(Vectors&& spare)
      : requirements(std::move(spare.requirements)), arguments(std::move(spare.arguments)),
        parameters(std::move(spare.parameters)), regions(std::move(spare.regions)) {}
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;

  Vectors take_vectors() {
    requirements.clear();
    parameters.clear();
    regions.clear();
    return {std::move(requirements), arguments.take_storage(), std::move(parameters), std::move(regions)};
  }

  template <class T> bool is() const { return std::holds_alternative<T>(kind); }

  /// Returns null if the operation is of another kind.
  template <class T> const T* as() const { return std::get_if<T>(&kind); }

  bool runs_on_host() const { return is<HostTask>() || is<HostAccessor>() || waits_for_queue(); }
  bool waits_for_queue() const { return is<Barrier>() && as<Barrier>()->waits_for_queue; }

  /// Returns the requirement of the accessor with this id, or null.
  const Requirement* requirement_of(uint64_t accessor) const;

  /// Adds the device, the kernel and the user's line to a report.
  Report& about(Report& report) const;
  Report about(Report&& report) const { return about(report); }

  Kind kind;
  const char* name = nullptr; ///< Messages use this name, such as "memcpy". An empty command group has none.
  source_location where;
  Device* device = nullptr;         ///< This is null for a host accessor, and for the end of a buffer.
  const Context* context = nullptr; ///< This lives as long as the command's queue.
  const Kernel* kernel = nullptr;
  bool may_block = false; ///< The driver may not return before it has run the operation.

  std::vector<Requirement> requirements;
  ArgumentBlock arguments;
  std::vector<candor_parameter> parameters; ///< Kernels in SPIR-V and native kernels take these.
  std::vector<candor_copy> regions;
};

} // namespace candor::runtime
