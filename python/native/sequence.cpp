#include "sequence.hpp"

#include "gpu_libraries.hpp"
#include "interrupts.hpp"

#include <candor/bindings.hpp>

#include <algorithm>

namespace candor::python {
namespace {

constexpr size_t max_channels = 8;

// A batch is closed, and older ones are polled, when new objects come to one that has this much.
constexpr size_t batch_objects = 32;
constexpr size_t batch_bytes = 16 << 20;

/// The sequences that keep objects alive. The list is never destroyed, since kernels may use those objects at exit.
std::vector<std::shared_ptr<Sequence>>& busy_sequences() {
  static auto* const all = new std::vector<std::shared_ptr<Sequence>>;
  return *all;
}

bool is_complete(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>() == sycl::info::event_command_status::complete;
}

} // namespace

/// Releases the GIL while it waits for the mutex, since the mutex's holder may be waiting for the GIL.
std::unique_lock<std::mutex> Sequence::lock() {
  std::unique_lock held(mutex_, std::try_to_lock);
  if (!held) without_gil([&] { held.lock(); });
  return held;
}

/// Finds or makes the channel of a stream. If there are then too many, the least recently used one moves to `retired`.
Sequence::Channel& Sequence::channel_for(const Needs::Stream& stream, std::list<Channel>& retired) {
  const auto first = std::next(channels_.begin());
  const auto found = std::find_if(first, channels_.end(),
                                  [&](const Channel& channel) { return channel.stream.handle == stream.handle; });
  if (found != channels_.end()) {
    channels_.splice(channels_.end(), channels_, found);
    return *found;
  }
  Channel& fresh = channels_.emplace_back(Channel{stream, queue_on_stream(stream.handle, channels_.front().queue)});
  if (channels_.size() > max_channels) retired.splice(retired.end(), channels_, first);
  return fresh;
}

Event Sequence::submit(Needs& needs, source_location where, const std::function<void(sycl::handler&)>& action) {
  std::list<Channel> retired; // destroyed after the lock is released, since that may run any Python code
  std::unique_lock held = lock();
  std::vector<Channel*> others;
  for (size_t i = 1; i < needs.streams.size(); ++i) {
    others.push_back(&channel_for(needs.streams[i], retired));
    needs.events.push_back(others.back()->queue.ext_oneapi_submit_barrier(where));
  }
  Channel& channel = needs.streams.empty() ? channels_.front() : channel_for(needs.streams[0], retired);
  const auto run = [&] {
    return channel.queue.submit(
        [&](sycl::handler& group) {
          if (latest_) group.depends_on(latest_->latest.get_event());
          group.depends_on(needs.events);
          action(group);
        },
        where);
  };
  Event done(needs.may_take_long ? interruptibly(run) : run());
  done.sequence = shared_from_this();
  done.serial = ++serial_;
  channel.latest = bookmark(done.value);
  latest_ = &channel;
  for (Channel* other : others) other->queue.ext_oneapi_submit_barrier({done.value}, where);
  held.unlock();

  keep(needs, done);
  for (const nb::object& tensor : needs.written_tensors) increment_version(tensor);
  // A command that is held back is not in the library's stream yet, so the library's next work would overtake it.
  const bool is_held = !needs.streams.empty() && !done.value.get_wait_list().empty();
  if (is_held || needs.must_finish) done.wait(where);
  for (const Channel& old : retired) Event(old.latest.get_event()).wait(where);
  return done;
}

void Sequence::keep(const Needs& needs, const Event& done) {
  if (needs.memories.empty()) return;
  const auto is_kept = [&](const Needs::Memory& memory) {
    return std::ranges::any_of(open_.memories, [&](const Needs::Memory& kept) { return kept.owner.is(memory.owner); });
  };
  const bool closes = (open_.memories.size() >= batch_objects || open_.bytes >= batch_bytes) &&
                      !std::ranges::all_of(needs.memories, is_kept);
  if (closes) closed_.push_back({std::exchange(open_, {}).memories, 0, done.serial, done.value});
  for (const Needs::Memory& memory : needs.memories) {
    if (is_kept(memory)) continue;
    open_.memories.push_back(memory);
    open_.bytes += memory.bytes;
  }
  open_.serial = std::max(open_.serial, done.serial);
  if (!std::exchange(is_listed_, true)) busy_sequences().push_back(shared_from_this());
  while (closes && !closed_.empty() && is_complete(closed_.front().end)) release_up_to(closed_.front().serial);
}

void Sequence::release_up_to(uint64_t serial) {
  std::vector<Batch> dropped; // destroyed at the end, since that may run any Python code
  while (!closed_.empty() && closed_.front().serial <= serial) {
    dropped.push_back(std::move(closed_.front()));
    closed_.pop_front();
  }
  const Batch dropped_open = open_.serial <= serial ? std::exchange(open_, {}) : Batch();
  if (closed_.empty() && open_.memories.empty() && std::exchange(is_listed_, false))
    std::erase(busy_sequences(), shared_from_this());
}

void Sequence::wait(source_location where) {
  std::unique_lock held = lock();
  std::vector<Event> ends;
  for (const Channel& channel : channels_) ends.emplace_back(channel.latest.get_event());
  const uint64_t serial = serial_;
  held.unlock();
  for (const Event& end : ends) end.wait(where);
  release_up_to(serial);
}

void Sequence::release_idle() {
  for (const std::shared_ptr<Sequence>& each : std::vector(busy_sequences())) {
    std::unique_lock held(each->mutex_, std::try_to_lock);
    if (!held || !is_complete(each->latest_->latest.get_event())) continue;
    const uint64_t serial = each->serial_;
    held.unlock();
    each->release_up_to(serial);
  }
}

void Sequence::forget_other_devices() {
  static auto* const forgotten = new std::vector<std::shared_ptr<Sequence>>;
  for (const std::shared_ptr<Sequence>& each : std::exchange(busy_sequences(), {}))
    (each->channels_.front().queue.get_backend() == sycl::backend::cpu ? busy_sequences() : *forgotten).push_back(each);
}

bool Sequence::uses(uintptr_t address, size_t bytes) const {
  const auto overlaps = [&](const Batch& batch) {
    return std::ranges::any_of(batch.memories, [&](const Needs::Memory& memory) {
      return memory.address < address + bytes && address < memory.address + memory.bytes;
    });
  };
  return overlaps(open_) || std::ranges::any_of(closed_, overlaps);
}

void Sequence::wait_for_users(uintptr_t address, size_t bytes) {
  for (const std::shared_ptr<Sequence>& each : std::vector(busy_sequences()))
    if (each->uses(address, bytes)) each->wait(caller());
}

} // namespace candor::python
