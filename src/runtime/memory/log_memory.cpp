#include "runtime/memory/log_memory.hpp"

#include <cstring>
#include <map>

namespace candor::runtime {
namespace {

/// A kernel's own stream may have later work, which a copy must not wait for. So each device has a stream for reading.
struct ReadingStreams {
  std::mutex mutex;
  std::map<const Device*, candor_stream> by_device;
};

candor_place place_of(const void* address) { return {nullptr, reinterpret_cast<uintptr_t>(address)}; }

} // namespace

/// This uses a fill of one element, because a fill carries its value, while a copy would need a source that stays
/// alive.
void LogMemory::write_bytes(candor_stream stream, void* to, std::span<const std::byte> bytes) const {
  if (is_on_device())
    device_.check(device_.adapter.fill(stream, place_of(to), bytes.data(), bytes.size(), 1));
  else
    std::memcpy(to, bytes.data(), bytes.size());
}

const void* LogMemory::read_bytes(const void* from, size_t bytes) {
  if (!is_on_device() || bytes == 0) return from;
  copy_ = std::make_unique<std::byte[]>(bytes);
  auto& [mutex, by_device] = never_destroyed<ReadingStreams>();
  const std::lock_guard lock(mutex);
  candor_stream& stream = by_device[&device_];
  const candor_copy region{place_of(copy_.get()), place_of(from), bytes, 1, bytes, bytes};
  candor_status status = stream ? nullptr : device_.adapter.stream_create(device_.session(), /*traits=*/0, &stream);
  if (!status) status = device_.adapter.copy(stream, &region);
  if (!status) status = device_.adapter.stream_wait(stream);
  if (status && status->kind != CANDOR_ERROR_DEVICE_FAULT) {
    const Report failure = device_.report(*status);
    if (stream) device_.adapter.stream_wait(stream); // The copy may still be running.
    raise(failure);
  }
  return copy_.get();
}

} // namespace candor::runtime
