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

  /// Answers signals, throws what went wrong, and lets go of the command's arguments.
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
  unsigned libraries = 0; ///< whose current streams are among those, one bit for each
  std::vector<sycl::event> events;
  std::vector<nb::object> written_tensors; ///< of PyTorch
  bool must_finish = false;   ///< before `submit` returns, since a library without streams may go on to use its memory
  bool may_take_long = false; ///< submitting it, so that the GIL is released
};

/// All functions need the GIL.
class Sequence : public std::enable_shared_from_this<Sequence> {
public:
  explicit Sequence(const sycl::queue& queue) { lanes_.push_back({{}, queue}); }

  Event submit(Needs& needs, source_location where, const std::function<void(sycl::handler&)>& action);

  /// For all that has been submitted.
  void wait(source_location where);

  /// Lets go of what the commands up to that one have used.
  void has_finished(uint64_t serial);

  /// Does so for each sequence that has nothing left to run.
  static void release_idle();

  /// For the commands of all sequences that use some of these bytes.
  static void wait_for_users(uintptr_t address, size_t bytes);

private:
  /// The queue itself, or one around a library's stream.
  struct Lane {
    Needs::Stream stream; ///< outlives the queue, whose end waits for it
    sycl::queue queue;
    bookmark latest{};
  };

  /// Commands share one list of objects, so that a launch needs no event of its own.
  struct Batch {
    std::vector<Needs::Memory> memories;
    size_t bytes = 0;
    uint64_t serial = 0;
    sycl::event end{}; ///< once it is closed
  };

  std::unique_lock<std::mutex> lock();
  Lane& lane_for(const Needs::Stream& stream, std::list<Lane>& retired);
  void keep(const Needs& needs, const Event& done);
  bool uses(uintptr_t address, size_t bytes) const;

  std::mutex mutex_;      ///< for the lanes and the serial, which are used without the GIL too
  std::list<Lane> lanes_; ///< the queue's own is the first
  Lane* latest_ = nullptr;
  uint64_t serial_ = 0;

  std::deque<Batch> closed_;
  Batch open_;
  bool is_listed_ = false;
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

/// An instance of SyclEvent.
nb::object as_python(Event event);

} // namespace candor::python
