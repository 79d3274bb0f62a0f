// Hands streams to queues and takes them back.
#include "runtime/stream.hpp"

namespace candor::runtime {
namespace {

struct StreamPool {
  std::mutex mutex;
  std::vector<Stream*> streams;
};

} // namespace

Stream::Stream(Device& device, Kind kind) : device(device), kind_(kind), traps_(device) {
  if (kind != Kind::adopted)
    device.check(device.adapter.stream_create(device.session(), kind == Kind::timed, &native_));
}

Stream& Stream::acquire(Device& device, bool timed, std::shared_ptr<ErrorSink> errors) {
  return take(device, timed ? Kind::timed : Kind::plain, std::move(errors));
}

Stream& Stream::adopt(NativeRef users, candor_stream adopted, std::shared_ptr<ErrorSink> errors) {
  Stream& stream = take(users->device, Kind::adopted, std::move(errors));
  stream.native_ = adopted;
  stream.users_ = std::move(users);
  return stream;
}

std::pair<candor_object, candor_native> Stream::native() const {
  if (users_) return {users_->kind, users_->handle};
  candor_native handle = 0;
  device.check(device.adapter.interop->native_of(CANDOR_OBJECT_STREAM, native_, &handle));
  return {CANDOR_OBJECT_STREAM, handle};
}

Stream& Stream::take(Device& device, Kind kind, std::shared_ptr<ErrorSink> errors) {
  StreamPool& pool = immortal<StreamPool>();
  const std::lock_guard lock(pool.mutex);
  Stream* found = nullptr;
  for (Stream* stream : pool.streams)
    if (!found && !stream->in_use_ && &stream->device == &device && stream->kind_ == kind && stream->is_idle())
      found = stream;
  pool.streams.reserve(pool.streams.size() + 1);
  if (!found) found = pool.streams.emplace_back(new Stream(device, kind));
  found->in_use_ = true;
  found->only_watches_ = false;
  const std::lock_guard own_lock(found->mutex_);
  found->errors_.swap(errors);
  return *found;
}

void Stream::release() {
  if (users_) wait_until_idle();
  users_.reset();
  const bool idle = is_idle();
  CommandRef last;
  CommandRef checkpoint;
  std::shared_ptr<ErrorSink> errors;
  {
    const std::lock_guard lock(mutex_);
    std::swap(last, last_);
    std::swap(checkpoint, checkpoint_);
    if (idle) errors.swap(errors_);
  }
  const std::lock_guard lock(immortal<StreamPool>().mutex);
  in_use_ = false;
}

void Stream::drain_all() {
  StreamPool& pool = immortal<StreamPool>();
  const std::lock_guard lock(pool.mutex);
  for (Stream* stream : pool.streams) {
    if (!stream->only_watches_) stream->wait_until_idle();
    const std::lock_guard own_lock(stream->mutex_);
    if (!stream->in_use_) stream->errors_.reset();
    if (stream->sink() != stream->errors_.get()) stream->last_ = {};
  }
}

void Stream::outlast(const Library& library) {
  StreamPool& pool = immortal<StreamPool>();
  const std::lock_guard lock(pool.mutex);
  for (Stream* stream : pool.streams) {
    const std::lock_guard own_lock(stream->mutex_);
    for (Aftermath& each : stream->aftermath_) library.move_out(each.where);
    for (RecentLaunch& each : stream->recent_) library.move_out(each.where);
    if (stream->last_) library.move_out(stream->last_->where);
  }
}

} // namespace candor::runtime
