#include "runtime/streams/stream_group.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

bool is_traced(const Device& device) { return observer().records_times() && device.has(CANDOR_FEATURE_PROFILING); }

} // namespace

StreamGroup::StreamGroup(Device& device, std::shared_ptr<ErrorSink> errors, uint32_t traits)
    : device(device), errors(std::move(errors)), in_order((traits & CANDOR_STREAM_IN_ORDER) != 0),
      traits_(traits | CANDOR_STREAM_IN_ORDER | (is_traced(device) ? CANDOR_STREAM_TIMED : 0)) {}

void StreamGroup::release() {
  if (device.is_lost_by_fork()) return;
  for (Stream* stream : streams()) stream->release();
  stream_count_ = 0;
}

/// Returns whether each dependency has either finished, or has an event that the driver's stream can wait for.
bool StreamGroup::can_follow_dependencies(const Node& node) const {
  for (const NodeRef& dependency : node.edges.dependencies) {
    if (dependency->is_held()) return false;
    const bool stream_can_wait =
        !node.operation().may_block && dependency->stream && dependency->stream->device.shares_events_with(device);
    if (!stream_can_wait && !is_complete(*dependency)) return false;
  }
  return true;
}

[[gnu::hot]] Stream& StreamGroup::choose_stream(const Node& node) {
  const std::span<Stream* const> own = streams();
  const bool has_one = in_order || is_shared_.load(std::memory_order_relaxed);
  const size_t limit = has_one ? 1 : std::min<size_t>(max_streams, device.info.concurrent_streams);
  if (limit == 1 && !own.empty()) [[likely]]
    return *own[0];
  // Following a dependency on its own stream needs no event.
  for (const NodeRef& dependency : node.edges.dependencies)
    if (std::ranges::find(own, dependency->stream) != own.end() && dependency->position == dependency->stream->end())
      return *dependency->stream;
  for (Stream* stream : own)
    if (stream->has_passed(stream->end())) return *stream;
  return own.size() == limit ? *own[next_stream_++ % limit] : add_stream(node.operation().where);
}

Stream& StreamGroup::add_stream(source_location where) {
  Stream& fresh = called_at(where, [&]() -> Stream& { return Stream::acquire(device, traits_, errors); });
  streams_[stream_count_] = &fresh;
  tsan::release(this);
  stream_count_.fetch_add(1, std::memory_order_release);
  return fresh;
}

[[gnu::hot]] bool StreamGroup::issue(Node& node, Blocking blocking, Lock& lock) {
  if (blocking == Blocking::forbidden && !can_follow_dependencies(node)) return false;
  Stream& stream = choose_stream(node);
  // A driver that blocks would wait for the stream's earlier commands too, while this thread holds the locks.
  if (node.operation().may_block) [[unlikely]] {
    if (blocking == Blocking::allowed) {
      lock.unlock();
      stream.wait_until_idle();
      lock.lock();
    } else if (!stream.is_idle()) {
      return false;
    }
  }
  stream.issue(node);
  return true;
}

bool StreamGroup::issue(Node& node, Blocking blocking) {
  const LockedSection section;
  Lock held = lock();
  return issue(node, blocking, held);
}

void StreamGroup::wait() noexcept {
  for (Stream* stream : streams()) {
    if (is_shared_)
      stream->wait_for_users_work();
    else
      stream->wait_until_idle();
  }
}

bool StreamGroup::poll() {
  bool is_idle = true;
  for (Stream* stream : streams()) is_idle &= stream->is_idle();
  return is_idle;
}

NodeRef StreamGroup::last() const { return streams().empty() ? NodeRef() : streams_[0]->last(); }

Stream& StreamGroup::share_stream() {
  const LockedSection section;
  const Lock held = lock();
  is_shared_ = true;
  return streams().empty() ? add_stream({}) : *streams_[0];
}

void StreamGroup::adopt_stream(NativeRef users, candor_stream adopted) {
  streams_[0] = &Stream::adopt(std::move(users), adopted, errors);
  stream_count_ = 1;
  is_shared_ = true;
}

} // namespace candor::runtime
