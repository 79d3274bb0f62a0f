// Hands streams to queues and takes them back.
#include "runtime/base/shutdown.hpp"
#include "runtime/streams/stream.hpp"

#include <algorithm>

namespace candor::runtime {

Stream::Stream(Device& device, Kind kind, uint32_t traits)
    : device(device), kind_(kind), traits_(traits), traps_(device) {
  if (kind != Kind::adopted) device.check(device.adapter.stream_create(device.session(), traits, &native_));
}

Stream& Stream::acquire(Device& device, uint32_t traits, std::shared_ptr<ErrorSink> errors) {
  return take(device, Kind::own, traits, std::move(errors));
}

Stream& Stream::adopt(NativeRef users, candor_stream adopted, std::shared_ptr<ErrorSink> errors) {
  Stream& stream = take(users->device, Kind::adopted, /*traits=*/0, std::move(errors));
  // The former native stream was kept until now, since a thread that waited for its last command may still have been
  // using it.
  const auto release = stream.device.adapter.interop->stream_release;
  if (candor_stream former = std::exchange(stream.native_, adopted); former && release)
    stream.device.check_release(release(former));
  stream.adopted_ = std::move(users);
  return stream;
}

std::pair<candor_object, candor_native> Stream::native() const {
  if (adopted_) return {adopted_->kind, adopted_->handle};
  candor_native handle = 0;
  device.check(device.adapter.interop->native_of(CANDOR_OBJECT_STREAM, native_, &handle));
  return {CANDOR_OBJECT_STREAM, handle};
}

Stream& Stream::take(Device& device, Kind kind, uint32_t traits, std::shared_ptr<ErrorSink> errors) {
  const auto claim = [&](Stream& stream) {
    const bool fits = &stream.device == &device && stream.kind_ == kind && stream.traits_ == traits;
    if (!fits || stream.in_use_ || stream.in_use_.exchange(true)) return false;
    tsan::acquire(&stream.in_use_);
    if (stream.is_idle()) return true;
    stream.in_use_ = false;
    return false;
  };
  const LockedSection section;
  Stream* found = first();
  while (found && !claim(*found)) found = found->next_;
  if (!found) {
    set_device_drain(drain_all);
    found = new Stream(device, kind, traits);
    do tsan::release(&first_);
    while (!first_.compare_exchange_weak(found->next_, found));
  }
  found->awaits_users_event_ = false;
  const std::lock_guard lock(found->mutex_);
  found->errors_.swap(errors);
  return *found;
}

void Stream::release() {
  if (adopted_) wait_until_idle();
  adopted_.reset();
  const bool idle = is_idle();
  NodeRef last;
  NodeRef checkpoint;
  std::shared_ptr<ErrorSink> errors;
  {
    const std::lock_guard lock(mutex_);
    std::swap(last, last_);
    std::swap(checkpoint, checkpoint_);
    if (idle) errors.swap(errors_);
  }
  tsan::release(&in_use_);
  in_use_ = false;
}

void Stream::drain_all() {
  for (Stream* stream = first(); stream; stream = stream->next_) {
    if (!stream->awaits_users_event_) stream->wait_until_idle();
    const LockedSection section;
    const std::lock_guard lock(stream->mutex_);
    // An error sink prints its uncollected errors when the last reference to it is dropped.
    if (!stream->in_use_) stream->errors_.reset();
    if (stream->sink() != stream->errors_.get()) stream->last_ = {};
  }
}

/// Polls the commands that have text to print or objects to release. Returns whether any has not finished.
bool Stream::poll_watched() {
  const auto oldest_of = [](Stream& stream) {
    const std::lock_guard lock(stream.mutex_);
    return stream.watched_.empty() ? NodeRef() : stream.watched_.front();
  };
  bool has_more = false;
  for (Stream* stream = first(); stream; stream = stream->next_) {
    if (stream->device.is_lost_by_fork()) continue;
    NodeRef oldest = oldest_of(*stream);
    while (oldest && stream->poll(*oldest)) oldest = oldest_of(*stream);
    has_more |= static_cast<bool>(oldest);
  }
  return has_more;
}

std::vector<Stream::Mark> Stream::ends_since(uint64_t epoch) {
  std::vector<Mark> ends;
  for (Stream* stream = first(); stream; stream = stream->next_) {
    if (stream->device.is_lost_by_fork()) continue;
    if (stream->has_passed(stream->end()) || stream->epoch_ < epoch || stream->awaits_users_event_) continue;
    Mark& end = ends.emplace_back(stream);
    const std::lock_guard lock(stream->mutex_);
    end.position = stream->end();
    end.node = stream->last_;
    if (end.node) stream->or_fail([&] { stream->record_end(*end.node); });
  }
  return ends;
}

std::vector<Stream::Mark> Stream::ends_on_builtin_cpu(const ErrorSink* errors) {
  std::vector<Mark> ends = ends_since(0);
  std::erase_if(ends, [&](const Mark& end) {
    const std::lock_guard lock(end.stream->mutex_);
    return !end.stream->device.is_builtin_cpu() || (errors && end.stream->sink() != errors);
  });
  return ends;
}

bool Stream::is_any_driver_busy() {
  return std::ranges::any_of(ends_since(0),
                             [](const Mark& end) { return !end.stream->device.is_builtin_cpu() && !end.is_passed(); });
}

void Stream::fail_on(candor_stream native, const std::function<Report()>& describe) noexcept {
  const LockedSection section;
  for (Stream* stream = first(); stream; stream = stream->next_) {
    if (stream->kind_ != Kind::own || stream->native_ != native) continue;
    const std::lock_guard lock(stream->mutex_);
    stream->or_fail([&] { stream->fail(describe()); });
  }
}

void Stream::intern_locations_in(const Library& library) {
  for (Stream* stream = first(); stream; stream = stream->next_) {
    const std::lock_guard lock(stream->mutex_);
    for (Completion& each : stream->completions_) library.intern_if_inside(each.where);
    for (RecentLaunch& each : stream->recent_) library.intern_if_inside(each.where);
    if (stream->last_) stream->last_->intern_location_in(library);
  }
}

} // namespace candor::runtime
