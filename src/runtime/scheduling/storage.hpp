// The memory of a buffer and its sub-buffers. It has one copy on the host and one on each device that uses the buffer.
//
// The invariants:
//
// - The ends of sub-buffers in use divide the storage into *segments*, which cover it without overlap.
// - A segment describes the state that its bytes will be in after all commands that have been submitted so far: which
//   locations have the current contents, the last command that writes them, and the commands that read them since.
// - A command that writes a segment follows that writer and those readers, and makes its own location the only current
//   one. A command that only reads follows the writer, and the copy that brings the contents to its location.
// - A copy, once allocated, never moves. So an accessor's address is known when the accessor is made.
// - `graph_mutex` guards the segments. The storage's own mutex guards its allocations.
//
// recovery.hpp describes what happens when a planned command does not run.
#pragma once

#include "runtime/streams/node.hpp"

#include <sycl/detail/buffer_core.hpp>

namespace candor::runtime {

class Storage {
public:
  /// A copy of some bytes between a device and the host, which is null here.
  struct Move {
    size_t begin;
    size_t end;
    Device* from;
    Device* to;
  };

  Storage(detail::buffer_setup setup, size_t bytes);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  /// No command may use the storage any more.
  ~Storage();

  /// Fills in the address and the place of a requirement. The first requirement at a location allocates the copy there.
  void locate(Requirement& need);

  /// Returns the host's copy. The first call may run the user's allocator, and must then be made without locks.
  void* host_memory();

  /// Call this without locks before planning a command. It makes the host's copy now if the contents may have to pass
  /// through that copy, and if making it involves the user's code or data.
  void prepare_for(const Device* location);

  /// If the host's copy is not the data that `use_mutex` guards, the first call fills it from that data.
  void read_guarded_data();

  /// Notes that the results must not reach the user's memory. So that memory is not used as the host's copy, unless it
  /// is in use already.
  void leave_user_memory_alone();

  /// Notes that the host's copy of a new buffer has been filled.
  void mark_filled_on_host();

  /// Makes the user's device memory a copy of a new buffer. It holds the contents once `ready` has finished, and gets
  /// them back in the end.
  void adopt(NativeRef memory, void* address, NodeRef ready);

  /// Returns the device of the adopted memory, or null.
  Device* home() const { return adopted_ ? &adopted_->device : nullptr; }

  /// Returns the copies on the devices of a backend.
  std::vector<std::pair<Device*, candor_memory>> memories_on(sycl::backend backend);

  /// Returns a command for the transfer queue that has not been submitted.
  NodeRef make_copy(const Move& move, source_location where);

  // The remaining functions need `graph_mutex`. If one throws, each segment is either unchanged or fully updated.

  /// Makes `node` depend on the contents being at its location. New copies are added to `copies`, in order.
  void fetch(const Requirement& need, Node& node, NodeList& copies);

  /// Orders `node` after the other users of those bytes, and makes it one of them.
  void record(const Requirement& need, Node& node);

  // These five are for recovery.hpp.
  void mark_displaced(const Fallback& bytes);
  bool is_displaced(const Fallback& bytes);
  std::optional<Move> next_restore(const Requirement& need);
  void note_restored(const Move& move);
  void note_write(const Requirement& need);

  /// Returns a command that uses the storage and may not have finished, or null.
  NodeRef unfinished_user() const;

  const detail::buffer_setup setup;
  const size_t bytes;
  std::mutex* const user_mutex;            ///< This guards the user's host data, or is null (user_mutex.hpp).
  std::atomic<bool> was_written = false;   ///< An accessor that can write has been used.
  std::atomic<bool> was_displaced = false; ///< While this is false, recovery takes no lock.

private:
  struct Allocation {
    Device* device;
    candor_memory memory; ///< This is null if the storage is empty.
    void* address;
    size_t padding; ///< These bytes precede the contents, for an alignment that the adapter does not give.
  };

  /// A location that has the current contents.
  struct Current {
    Device* location;
    NodeRef arrival; ///< This copy brings the contents there. It is null if they were written there.
  };

  struct ActualLocation {
    bool on_host;
    Device* device; ///< This device has the contents too, or alone. It may be null.
  };

  struct Segment {
    size_t begin;
    size_t end;
    std::vector<Current> current; ///< This is empty while the contents are undefined.
    NodeRef writer;
    std::vector<NodeRef> readers;
    size_t prune_at = 8;
    std::optional<ActualLocation> displaced; ///< The contents are here, if they are not where the plan has them.

    Current* at(const Device* location);
    void add_reader(Node& node);
    void prune_readers();
    bool has_state_of(const Segment& other) const;
  };

  Allocation allocation_on(Device& device);
  candor_place place_of(Device* location, size_t offset, bool to_read);

  /// Returns the segments of a span of bytes, cutting segments at its ends. That allocates only the first time.
  std::span<Segment> segments_of(size_t begin, size_t end);

  /// Joins the neighbours among those that are in the same state, so that a command does not pay for the sub-buffers of
  /// the past. It keeps the ends that a held command has cut, since recovery must not have to allocate.
  void join_segments(size_t begin, size_t end);

  void bring(Segment& segment, Device* to, Node& user, NodeList& copies);

  std::mutex allocating_;
  bool has_read_guarded_data_ = false;
  bool in_place_; ///< The user's memory is the host's copy.
  std::shared_ptr<void> own_host_memory_;
  void* host_ = nullptr;
  NativeRef adopted_;
  std::vector<Allocation> allocations_;
  std::vector<Segment> segments_;
};

} // namespace candor::runtime
