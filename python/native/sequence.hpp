// The commands of one Python queue: their order, their streams, and the objects that they use.
//
// Each command follows the one before it, in any kind of queue. A command with a GPU array of PyTorch or CuPy goes onto
// that library's current stream, so that it is ordered with the library's own work in both directions, at no cost while
// the stream stays the same.
#pragma once

#include "objects.hpp"

#include <candor/waiting.hpp>

#include <deque>
#include <functional>
#include <list>
#include <mutex>

namespace candor::python {

class Sequence;

struct Event : Object<sycl::event> {
  using Object::Object;

  /// Blocks until the command ends, while Python's signal handlers run. It then releases the command's arguments, and
  /// throws the queue's failures.
  void wait(source_location where) const;

  std::shared_ptr<Sequence> sequence;
  uint64_t serial = 0;
};

/// What a command needs besides its own action.
struct Needs {
  struct Memory {
    nb::object owner;
    uintptr_t address;
    size_t bytes;
  };

  struct Stream {
    uintptr_t handle;
    nb::object owner;
  };

  std::vector<Memory> memories;
  std::vector<Stream> streams;
  unsigned libraries = 0; ///< the set of `Library` whose current streams are in `streams`
  std::vector<sycl::event> events;
  std::vector<nb::object> written_tensors; ///< PyTorch's tensors, whose versions autograd checks
  bool must_finish = false;   ///< `submit` waits, since a library without streams may use the memory at once
  bool may_take_long = false; ///< submitting may block, so the GIL is released for it
};

/// Submits a queue's commands in order, and keeps their Python objects alive. All functions need the GIL.
class Sequence : public std::enable_shared_from_this<Sequence> {
public:
  explicit Sequence(const sycl::queue& queue) { channels_.push_back({{}, queue}); }

  Event submit(Needs& needs, source_location where, const std::function<void(sycl::handler&)>& action);

  /// Blocks until all submitted commands have ended, and releases their objects.
  void wait(source_location where);

  /// Releases the objects of the commands up to `serial`, which the caller knows to have ended.
  void release_up_to(uint64_t serial);

  /// Releases the objects of each sequence that has nothing left to run. It does not block.
  static void release_idle();

  /// Keeps the child of a `fork` from polling the sequences of any device but the built-in CPU. Their objects stay
  /// alive.
  static void forget_other_devices();

  /// Blocks until no command of any sequence uses these bytes.
  static void wait_for_users(uintptr_t address, size_t bytes);

private:
  /// A place to submit to: the sequence's own queue, or a queue that wraps a library's stream.
  struct Channel {
    Needs::Stream stream; ///< declared first, since the queue's destructor waits for the stream
    sycl::queue queue;
    bookmark latest{};
  };

  /// The objects of consecutive commands. They are released together, so that a launch needs no event of its own.
  struct Batch {
    std::vector<Needs::Memory> memories;
    size_t bytes = 0;
    uint64_t serial = 0;
    sycl::event end{}; ///< set when the batch is closed
  };

  std::unique_lock<std::mutex> lock();
  Channel& channel_for(const Needs::Stream& stream, std::list<Channel>& retired);
  void keep(const Needs& needs, const Event& done);
  bool uses(uintptr_t address, size_t bytes) const;

  std::mutex mutex_;            ///< guards the channels and the serial, which are used without the GIL too
  std::list<Channel> channels_; ///< the first has the sequence's own queue
  Channel* latest_ = nullptr;
  uint64_t serial_ = 0;

  std::deque<Batch> closed_;
  Batch open_;
  bool is_listed_ = false; ///< this is among the sequences that keep objects
};

struct Queue : Object<sycl::queue> {
  explicit Queue(const sycl::queue& queue);

  sycl::device device;
  sycl::backend backend;
  int ordinal = -1; ///< the device's number in CUDA or HIP
  std::shared_ptr<Sequence> sequence;
};

void bind_events(nb::module_& module);
void bind_queues(nb::module_& module);

/// Wraps the event in an instance of the package's SyclEvent.
nb::object as_python(Event event);

} // namespace candor::python
