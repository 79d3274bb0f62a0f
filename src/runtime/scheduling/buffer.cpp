#include "runtime/scheduling/buffer.hpp"

#include "runtime/base/extents.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/memory/deferred_free.hpp"
#include "runtime/scheduling/deadlocks.hpp"
#include "runtime/scheduling/graph.hpp"
#include "runtime/scheduling/recovery.hpp"
#include "runtime/scheduling/scheduler.hpp"
#include "runtime/scheduling/transfer_queue.hpp"
#include "runtime/streams/running_task.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace candor::runtime {
namespace {

using detail::access_request;
using sycl::access_mode;

struct Published {
  std::mutex mutex;
  std::unordered_map<uint64_t, std::weak_ptr<Buffer>> buffers;
};

void check_box(const access_request& box, std::string_view what, source_location where) {
  for (int i = 3 - box.dimensions; i < 3; ++i) {
    if (box.range[i] <= box.buffer_range[i] && box.offset[i] <= box.buffer_range[i] - box.range[i]) continue;
    const int dimension = i - (3 - box.dimensions);
    raise(Report(Code::outside_buffer, "{} runs past the end of its buffer in dimension {}: offset {} + range {} > {}",
                 what, dimension, box.offset[i], box.range[i], box.buffer_range[i])
              .at(where)
              .fact("dimension", dimension)
              .limit(box.offset[i] + box.range[i], box.buffer_range[i])
              .fix("the range counts elements from the offset: at most {} fit",
                   box.buffer_range[i] - std::min(box.offset[i], box.buffer_range[i])));
  }
}

bool is_contiguous(const access_request& box) {
  int first = 0; // This becomes the slowest dimension with more than one element.
  while (first < 2 && box.range[first] == 1) ++first;
  for (int i = first + 1; i < 3; ++i)
    if (box.range[i] != box.buffer_range[i]) return false;
  return true;
}

void wait_for_all(const std::vector<NodeRef>& nodes) {
  for (const NodeRef& node : nodes) wait(*node);
  for (const NodeRef& node : nodes) Cleanup::wait_for(node->errors.get());
}

/// Waits for the dependencies of a command that runs on the calling thread, and throws their failures on a device.
void wait_for_dependencies(const Node& node) {
  const std::vector<NodeRef>& dependencies = node.edges.dependencies;
  refuse_wait_for_own_task(dependencies, node.operation().where);
  for (const NodeRef& dependency : dependencies) check_for_own_accessor(*dependency, node.operation().where);
  wait_for_all(dependencies);
  for (const NodeRef& dependency : dependencies)
    if (dependency->errors) dependency->errors->throw_device_failure();
}

void plan_or_withdraw(Submission& submission) {
  try {
    submission.plan();
  } catch (...) {
    submission.withdraw();
    throw;
  }
  submission.start_copies();
}

void print_failure_of(const Operation& copy) {
  try {
    transfer_queue(*copy.device)->errors->throw_device_failure();
  } catch (const sycl::exception&) {
    print_lost_failure("while destroying a buffer: ", std::current_exception());
  }
}

NodeRef unfinished_user_of(const Storage& storage) {
  const std::lock_guard lock(graph_mutex);
  return storage.unfinished_user();
}

/// The memory of a buffer that has nothing to write back.
class DeferredStorage : public DeferredFree {
public:
  explicit DeferredStorage(std::shared_ptr<Storage> storage)
      : DeferredFree(std::max<size_t>(storage->bytes, 1)), storage_(std::move(storage)) {}

  Blocker poll() override {
    while (const NodeRef user = unfinished_user_of(*storage_)) {
      if (user->is_held()) return Blocker::held_command;
      if (user->stream) user->stream->make_pollable(*user);
      if (!is_complete(*user)) return Blocker::device;
    }
    return Blocker::none;
  }

  bool release_may_block() const override { return Stream::is_any_driver_busy(); }

  void release() noexcept override { storage_.reset(); }

private:
  std::shared_ptr<Storage> storage_;
};

/// Gives a requirement its address, and takes back deferred memory if there is no other.
void locate_or_reclaim(Requirement& need) {
  AllocationRetry retry;
  while (true) {
    try {
      need.storage->locate(need);
      return need.storage->prepare_for(need.location);
    } catch (const sycl::exception& error) {
      if (error.code() != sycl::errc::memory_allocation || !retry.wait_for_memory()) throw;
    }
  }
}

} // namespace

uint64_t unique_id() {
  static std::atomic<uint64_t> next = 0xCA9D100000000000;
  return next.fetch_add(1, std::memory_order_relaxed);
}

Buffer::Buffer(detail::buffer_setup setup, source_location where) : id_(unique_id()), made_at_(intern(where)) {
  const std::optional<uint64_t> bytes = checked_product(setup.range, setup.element_size);
  if (!bytes)
    raise(Report(Code::out_of_memory, "the size of a buffer of {} elements of {} bytes does not fit in size_t",
                 braced(setup.range, 3), setup.element_size)
              .at(where)
              .fix("look for a negative number that became a size"));
  end_ = *bytes;
  if (!is_forked()) limit_deferred_memory();
  storage_ = std::make_shared<Storage>(std::move(setup), end_);
}

Buffer::Buffer(std::shared_ptr<Buffer> parent, const access_request& shape, source_location where)
    : id_(unique_id()), made_at_(intern(where)), parent_(std::move(parent)), storage_(parent_->storage_) {
  if (parent_->is_sub_buffer())
    raise(Report(Code::bad_sub_buffer, "a sub-buffer cannot be made from a sub-buffer")
              .at(where)
              .fix("make it from the first buffer"));
  check_box(shape, "the sub-buffer", where);
  if (!is_contiguous(shape))
    raise(Report(Code::bad_sub_buffer, "a sub-buffer of range {} is not contiguous in a buffer of range {}",
                 braced(shape.range, shape.dimensions), braced(shape.buffer_range, shape.dimensions))
              .at(where)
              .fix("take whole rows, or use an accessor with a range and an offset"));
  begin_ = ((shape.offset[0] * shape.buffer_range[1] + shape.offset[1]) * shape.buffer_range[2] + shape.offset[2]) *
           shape.element_size;
  end_ = begin_ + shape.range[0] * shape.range[1] * shape.range[2] * shape.element_size;
}

Buffer::~Buffer() {
  if (is_published_) {
    const std::lock_guard lock(never_destroyed<Published>().mutex);
    never_destroyed<Published>().buffers.erase(id_);
  }
  try {
    if (!is_forked()) finish();
  } catch (...) {
    print_lost_failure("while destroying a buffer: ", current_failure([&](Report& report) { report.at(made_at_); }));
    if (!parent_) wait_for_users();
  }
}

/// Keeps the storage alive for its users if the last command could not be submitted.
void Buffer::wait_for_users() noexcept {
  while (const NodeRef user = unfinished_user_of(*storage_)) {
    // A host task might wait for itself here, so it leaks the storage instead, by overwriting the pointer.
    if (RunningTask::current()) {
      std::construct_at(&storage_);
      return;
    }
    wait(*user);
  }
}

/// Returns the function that writes the final contents to where the user wants them, or null if nothing is written.
Buffer::Writer Buffer::final_writer() const {
  if (!write_back_ || !storage_->was_written || begin_ == end_) return nullptr;
  const detail::buffer_setup& setup = storage_->setup;
  Writer write = final_data_.value_or(nullptr);
  if (!final_data_ && !parent_ && setup.host_data && setup.writable)
    write = [to = const_cast<void*>(setup.host_data), bytes = end_](const void* from) {
      if (to != from) std::memcpy(to, from, bytes);
    };
  using sycl::property::buffer::use_mutex;
  if (!write || !setup.properties.has_property<use_mutex>()) return write;
  return [write, storage = storage_.get(),
          mutex = setup.properties.get_property<use_mutex>().get_mutex_ptr()](const void* from) {
    const std::lock_guard lock(*mutex);
    if (storage->user_mutex) storage->read_guarded_data();
    write(from);
  };
}

void Buffer::finish() {
  const Writer write = final_writer();
  if (parent_ && !write) return;
  const detail::buffer_setup& setup = storage_->setup;
  Device* const home = parent_ ? nullptr : storage_->home();
  const bool involves_user = write || setup.host_data || setup.allocate || setup.keep_alive || home;
  if (involves_user) return run_last_command(write, home);
  DeferredStorage memory(storage_);
  if (memory.poll() != DeferredFree::Blocker::none) defer_free(std::make_unique<DeferredStorage>(std::move(memory)));
}

/// Runs a command after all other users, which writes the contents back and holds the storage until then.
void Buffer::run_last_command(const Writer& write, Device* home) {
  if (write) storage_->prepare_for(nullptr);
  using Closure = std::function<void()>;
  const auto write_back = std::make_shared<Closure>([storage = storage_, write, begin = begin_] {
    if (write) write(static_cast<const std::byte*>(storage->host_memory()) + begin);
  });
  const NodeRef last = Node::make(made_at_);
  Operation& operation = last->draft();
  operation.kind = HostTask{.call = [](void* closure, RunningTask*) { (*static_cast<Closure*>(closure))(); }};
  operation.requirements.push_back(
      {storage_.get(), begin_, end_, nullptr, /*needs_contents=*/write != nullptr, /*writes=*/!parent_});
  if (home) operation.requirements.push_back({storage_.get(), begin_, end_, home, /*needs_contents=*/write_back_});
  Submission submission(*last);
  plan_or_withdraw(submission);

  const std::vector<NodeRef>& users = last->edges.dependencies;
  try {
    // A host task cannot wait for itself, so there a worker writes the buffer back once the task has returned.
    if (follows_own_task(users)) {
      last->resources.closure = write_back;
    } else {
      for (const NodeRef& user : users) check_for_own_accessor(*user, made_at_, OnDeadlock::warn);
      wait_for_all(users);
      // The user's queues keep their own errors. Those of the copies back to the host have nowhere else to go.
      for (const NodeRef& user : users)
        if (user->operation().is<BufferCopy>()) print_failure_of(user->operation());
      restore_contents(*last);
      note_writes(*last);
      (*write_back)();
    }
  } catch (...) {
    submission.withdraw();
    throw;
  }
  if (last->resources.closure)
    submission.start();
  else
    complete(*last);
}

detail::buffer_binding Buffer::bind(const access_request& request, source_location where) const {
  check_box(request, "the accessor", where);
  if (request.no_init && request.mode == access_mode::read)
    raise(Report(Code::invalid_argument, "an accessor that only reads cannot have the property no_init")
              .at(where)
              .fix("drop no_init, or let the accessor write"));
  return {nullptr, unique_id(), id_};
}

Requirement Buffer::requirement(const access_request& request, uint64_t accessor, Device* device,
                                source_location where) {
  const bool on_device = request.target == sycl::target::device || request.target == sycl::target::constant_buffer;
  if (device && on_device && begin_ % CANDOR_ALLOCATION_ALIGNMENT != 0)
    raise(device
              ->about(Report(Code::bad_sub_buffer,
                             "the sub-buffer starts at byte {}, and must be aligned to {} bytes for use on the device",
                             begin_, CANDOR_ALLOCATION_ALIGNMENT))
              .at(where)
              .limit(begin_, CANDOR_ALLOCATION_ALIGNMENT)
              .note("made at", "{}", candor::describe(made_at_))
              .fix("use an accessor with a range and an offset on the whole buffer"));

  const bool discards =
      request.no_init || request.mode == access_mode::discard_write || request.mode == access_mode::discard_read_write;
  Requirement need{.storage = storage_.get(),
                   .begin = begin_,
                   .end = end_,
                   .location = device && on_device && !device->has(CANDOR_FEATURE_HOST_MEMORY) ? device : nullptr,
                   .needs_contents =
                       !discards || !std::ranges::equal(request.range.values, request.buffer_range.values),
                   .writes = request.mode != access_mode::read,
                   .is_users_memory = storage_->home() != nullptr,
                   .user_mutex = device ? storage_->user_mutex : nullptr,
                   .accessor = accessor,
                   .buffer = id_};
  with_context([&](Report& report) { (device ? device->about(report) : report).at(where); },
               [&] { locate_or_reclaim(need); });
  return need;
}

void Buffer::publish() {
  const std::lock_guard lock(never_destroyed<Published>().mutex);
  never_destroyed<Published>().buffers.try_emplace(id_, weak_from_this());
  is_published_ = true;
}

std::shared_ptr<Buffer> Buffer::find(uint64_t id) {
  Published& published = never_destroyed<Published>();
  const std::lock_guard lock(published.mutex);
  const auto found = published.buffers.find(id);
  return found == published.buffers.end() ? nullptr : found->second.lock();
}

void Buffer::set_final_data(std::function<void(const void*)> write) {
  final_data_ = std::move(write);
  if (!parent_) storage_->leave_user_memory_alone();
}

void Buffer::set_write_back(bool enabled) {
  write_back_ = enabled;
  if (!enabled && !parent_) storage_->leave_user_memory_alone();
}

HostAccess::HostAccess(std::shared_ptr<Buffer> buffer, const Requirement& need, source_location where)
    : buffer_(std::move(buffer)), node_(Node::make(where)) {
  check_not_forked(where);
  node_->draft().kind = HostAccessor{std::this_thread::get_id()};
  node_->draft().requirements.push_back(need);
  const Activity activity("wait", "host_accessor", where);
  Submission submission(*node_);
  plan_or_withdraw(submission);
  try {
    wait_for_dependencies(*node_);
    restore_contents(*node_);
    if (buffer_->storage().user_mutex) buffer_->storage().read_guarded_data();
  } catch (...) {
    submission.withdraw();
    throw;
  }
  note_writes(*node_);
  ++host_accessor_count;
}

HostAccess::~HostAccess() {
  --host_accessor_count;
  complete(*node_);
}

} // namespace candor::runtime
