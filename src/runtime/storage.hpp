// The memory of a buffer and its sub-buffers: a copy on the host and on each device that uses it, and for each part,
// which copies are current and which commands use it.
#pragma once

#include "runtime/command.hpp"

#include <sycl/detail/buffer_core.hpp>

namespace candor::runtime {

/// The runtime's own copies are known by the address of their action's name.
inline constexpr char buffer_copy_action[] = "buffer copy";

class Storage {
public:
  /// Between a device and the host.
  struct Move {
    size_t begin;
    size_t end;
    Device* from;
    Device* to;
  };

  Storage(detail::buffer_setup setup, size_t bytes);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  /// No command may use it any more.
  ~Storage();

  /// Fills in the address and the place of a requirement, allocating at its location if this is the first there.
  void locate(Requirement& need);

  /// The first call may run the user's allocator, and must then be made without the runtime's locks.
  void* host_memory();

  /// Call it without locks before planning a command. It makes the host's copy if the contents may have to pass through
  /// that, and if the user's code or data is involved in making it.
  void prepare_for(const Device* location);

  /// Where the host's copy is not the data that `use_mutex` guards, the first call fills it from there.
  void read_guarded_data();

  /// The user's memory is not to get the results, so, if there is still time, it is not worked in either.
  void spare_user_memory();

  /// For the host memory of a new buffer that has just been filled.
  void mark_filled_on_host();

  /// For a new buffer whose contents are in the user's device memory once `ready` is. They go back there in the end.
  void adopt(NativeRef memory, void* address, CommandRef ready);

  /// Where the user's device memory is, or null.
  Device* home() const { return users_ ? &users_->device : nullptr; }

  /// Its memory on the devices of a backend.
  std::vector<std::pair<Device*, candor_memory>> memories_on(sycl::backend backend);

  /// A command that is not submitted yet.
  CommandRef make_copy(const Move& move, source_location where);

  // Under the scheduler's lock. Where these two throw, each part is as they have found it or as they would leave it.

  /// Makes `command` depend on the contents being at its location. New copies are added to `copies`, in order.
  void fetch(const Requirement& need, Command& command, CommandList& copies);

  /// Orders `command` after the other users of those bytes, and makes it one of them.
  void record(const Requirement& need, Command& command);

  // Under that lock too: see recovery.hpp.
  void strand(const Fallback& bytes);
  bool is_stranded(const Fallback& bytes);
  std::optional<Move> next_rescue(const Requirement& need);
  void note_rescue(const Move& move);
  void note_write(const Requirement& need);

  /// A command that uses it and may not have finished, or null.
  CommandRef some_user() const;

  std::atomic<bool> was_stranded = false;
  const detail::buffer_setup setup;
  const size_t bytes;
  std::mutex* const user_mutex;      ///< that guards the user's host data, or null: see user_mutex.hpp
  std::atomic<bool> written = false; ///< an accessor that can write has been used

private:
  struct Allocation {
    Device* device;
    candor_memory memory; ///< null if the storage is empty
    void* address;
    size_t padding; ///< before the first byte, for an alignment that the adapter does not give
  };

  struct Current {
    Device* location;
    CommandRef arrival; ///< the copy that brings the contents there, if it took one
  };

  struct Whereabouts {
    bool on_host;
    Device* device; ///< that has them too, or alone
  };

  /// Sub-buffers' ends divide the storage into these.
  struct Segment {
    size_t begin;
    size_t end;
    std::vector<Current> current; ///< empty while the contents are undefined
    CommandRef writer;
    std::vector<CommandRef> readers;
    size_t prune_at = 8;
    std::optional<Whereabouts> stranded; ///< where the contents are now, if that is not as planned

    Current* at(const Device* location);
    void add_reader(Command& command);
  };

  Allocation allocation_on(Device& device);
  candor_place place_of(Device* location, size_t offset, bool to_read);
  /// Allocates nothing if the two ends have been asked for before.
  std::span<Segment> segments_of(size_t begin, size_t end);
  void bring(Segment& segment, Device* to, Command& user, CommandList& copies);

  std::mutex allocating_;
  bool has_read_guarded_data_ = false;
  bool in_place_; ///< the user's memory is the host's copy
  std::shared_ptr<void> own_host_memory_;
  void* host_ = nullptr;
  NativeRef users_;
  std::vector<Allocation> allocations_;
  std::vector<Segment> segments_;
};

} // namespace candor::runtime
