// The CUDA backend, on the driver API. It works in each device's primary context, as the CUDA runtime does, so memory
// passes freely between SYCL and CUDA libraries.
#include "adapter/cuda/devices.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <vector>

namespace cuda = candor::adapter::cuda;

struct candor_session_t {
  cuda::Device device = 0;
  cuda::Context context = nullptr;
  bool can_prefetch = false;

  std::mutex mutex;
  std::array<std::vector<candor_event>, 2> spare_events; ///< untimed, timed
  cuda::Event epoch = nullptr;                           ///< ties the device's clock to the host's
  uint64_t epoch_time = 0;
};

struct candor_stream_t {
  candor_session session;
  cuda::Stream native = nullptr;
};

struct candor_event_t {
  candor_session session;
  bool timed;
  cuda::Event native = nullptr;
};

namespace candor::adapter::cuda {
namespace {

Address address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

void device_open(uint32_t, uint32_t ordinal, candor_session* session) {
  auto fresh = std::make_unique<candor_session_t>();
  cuDeviceGet(&fresh->device, static_cast<int>(ordinal));
  cuDevicePrimaryCtxRetain(&fresh->context, fresh->device);
  fresh->can_prefetch = attribute(fresh->device, concurrent_managed_access) != 0;
  *session = fresh.release();
}

void free_memory(candor_session session, uint64_t* bytes) {
  const Using context(session->context);
  size_t total = 0;
  cuMemGetInfo(bytes, &total);
}

void usm_allocate(candor_session session, candor_usm_kind kind, uint64_t bytes, void** address) {
  const Using context(session->context);
  if (kind == CANDOR_USM_HOST) return cuMemHostAlloc(address, bytes, host_alloc_portable);
  Address allocated = 0;
  kind == CANDOR_USM_DEVICE ? cuMemAlloc(&allocated, bytes) : cuMemAllocManaged(&allocated, bytes, attach_global);
  *address = reinterpret_cast<void*>(allocated);
}

void usm_free(candor_session session, candor_usm_kind kind, void* address) {
  try {
    const Using context(session->context);
    kind == CANDOR_USM_HOST ? cuMemFreeHost(address) : cuMemFree(address_of(address));
  } catch (const Error& error) {
    // A static object may outlive the driver, which has then freed everything.
    if (error.number != error_deinitialized) throw;
  }
}

void buffer_allocate(candor_session session, uint64_t bytes, candor_memory* memory, void** address) {
  usm_allocate(session, CANDOR_USM_DEVICE, bytes, address);
  *memory = static_cast<candor_memory>(*address);
}

void buffer_free(candor_session session, candor_memory memory) { usm_free(session, CANDOR_USM_DEVICE, memory); }

Module compile(const std::string& ptx) {
  std::string log(1 << 20, '\0');
  std::array options{jit_error_log, jit_error_log_size};
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  Module module = nullptr;
  const Result result =
      cuModuleLoadDataEx.unchecked(&module, ptx.c_str(), options.size(), options.data(), values.data());
  if (result == success) return module;
  Error error = error_for(result, cuModuleLoadDataEx.name);
  if (error.kind == CANDOR_ERROR_OTHER) error.kind = CANDOR_ERROR_BUILD;
  log.resize(log.find('\0'));
  if (!log.empty()) error.detail += "\n" + log;
  throw std::move(error);
}

void kernel_load(candor_session session, const void* binary, uint64_t bytes, const char*, const char* entry,
                 candor_kernel* kernel, candor_kernel_info* info) {
  const Using context(session->context);
  Function function = nullptr;
  cuModuleGetFunction(&function, compile({static_cast<const char*>(binary), bytes}), entry);
  const auto get = [&](int which) {
    int value = 0;
    cuFuncGetAttribute(&value, which, function);
    return value;
  };
  // Past 48 KiB a kernel has to opt in. That only raises a limit: a launch gets what it asks for.
  cuFuncSetAttribute(function, function_max_dynamic_shared,
                     attribute(session->device, max_shared_memory_opt_in) - get(function_static_shared));
  *info = {static_cast<uint32_t>(get(function_max_threads)), static_cast<uint32_t>(get(function_registers))};
  *kernel = reinterpret_cast<candor_kernel>(function);
}

void stream_create(candor_session session, candor_stream* stream) {
  const Using context(session->context);
  auto fresh = std::make_unique<candor_stream_t>(session);
  cuStreamCreate(&fresh->native, stream_non_blocking);
  *stream = fresh.release();
}

template <class Handle> bool is_done(const DriverFunction<Handle>& query, Handle handle) {
  const Result result = query.unchecked(handle);
  if (result != error_not_ready) query.check(result);
  return result == success;
}

void stream_wait(candor_stream stream) { cuStreamSynchronize(stream->native); }

void stream_is_idle(candor_stream stream, int* idle) { *idle = is_done(cuStreamQuery, stream->native); }

void launch(candor_stream stream, const candor_launch* launch) {
  const Using context(stream->session->context);
  void* arguments = const_cast<void*>(launch->arguments);
  cuLaunchKernel(reinterpret_cast<Function>(launch->kernel), launch->groups[0], launch->groups[1], launch->groups[2],
                 launch->local[0], launch->local[1], launch->local[2], launch->local_bytes, stream->native, &arguments,
                 nullptr);
}

void copy(candor_stream stream, const candor_copy* copy) {
  const Using context(stream->session->context);
  const Address to = adapter::address_of(copy->to);
  const Address from = adapter::address_of(copy->from);
  if (copy->rows > 1 && std::max(copy->to_pitch, copy->from_pitch) <= INT32_MAX) {
    const Copy2d rows{{.memory_type = memory_type_unified, .device = from, .pitch = copy->from_pitch},
                      {.memory_type = memory_type_unified, .device = to, .pitch = copy->to_pitch},
                      copy->row_bytes,
                      copy->rows};
    return cuMemcpy2DAsync(&rows, stream->native);
  }
  for (uint64_t row = 0; row < copy->rows; ++row)
    cuMemcpyAsync(to + row * copy->to_pitch, from + row * copy->from_pitch, copy->row_bytes, stream->native);
}

/// Sets `count` words of 1, 2 or 4 bytes.
void set_words(Stream stream, Address to, const char* word, uint64_t word_bytes, uint64_t count) {
  uint32_t value = 0;
  std::memcpy(&value, word, word_bytes);
  if (word_bytes == 4) return cuMemsetD32Async(to, value, count, stream);
  word_bytes == 2 ? cuMemsetD16Async(to, value, count, stream) : cuMemsetD8Async(to, value, count, stream);
}

void fill(candor_stream stream, candor_place place, const void* pattern, uint64_t pattern_bytes, uint64_t count) {
  const Using context(stream->session->context);
  const Address to = adapter::address_of(place);
  const auto* words = static_cast<const char*>(pattern);
  const uint64_t bytes = pattern_bytes * count;
  const uint64_t word = (to | pattern_bytes) % 4 == 0 ? 4 : (to | pattern_bytes) % 2 == 0 ? 2 : 1;
  if (std::equal(words + word, words + pattern_bytes, words))
    return set_words(stream->native, to, words, word, bytes / word);
  // The driver repeats no longer pattern: write it once, then double what is there.
  for (uint64_t at = 0; at < pattern_bytes; at += word) set_words(stream->native, to + at, words + at, word, 1);
  for (uint64_t filled = pattern_bytes; filled < bytes; filled *= 2)
    cuMemcpyAsync(to + filled, to, std::min(filled, bytes - filled), stream->native);
}

void prefetch(candor_stream stream, const void* shared, uint64_t bytes) {
  const Using context(stream->session->context);
  if (stream->session->can_prefetch)
    cuMemPrefetchAsync(address_of(shared), bytes, stream->session->device, stream->native);
}

void await_event(candor_stream stream, candor_event event) {
  const Using context(stream->session->context);
  cuStreamWaitEvent(stream->native, event->native, 0);
}

void set_epoch(candor_session_t& session) {
  Stream idle = nullptr;
  Event epoch = nullptr;
  cuStreamCreate(&idle, stream_non_blocking);
  cuEventCreate(&epoch, 0);
  cuEventRecord(epoch, idle);
  cuEventSynchronize(epoch);
  session.epoch_time = monotonic_nanoseconds();
  session.epoch = epoch;
}

std::unique_ptr<candor_event_t> take_event(candor_session_t& session, bool timed) {
  const std::lock_guard lock(session.mutex);
  if (timed && !session.epoch) set_epoch(session);
  if (std::vector<candor_event>& spare = session.spare_events[timed]; !spare.empty()) {
    std::unique_ptr<candor_event_t> event(spare.back());
    spare.pop_back();
    return event;
  }
  auto event = std::make_unique<candor_event_t>(&session, timed);
  cuEventCreate(&event->native, timed ? 0 : event_disable_timing);
  return event;
}

void event_record(candor_stream stream, int timed, candor_event* event) {
  const Using context(stream->session->context);
  std::unique_ptr<candor_event_t> taken = take_event(*stream->session, timed != 0);
  cuEventRecord(taken->native, stream->native);
  *event = taken.release();
}

void event_wait(candor_event event) { cuEventSynchronize(event->native); }

void event_is_done(candor_event event, int* done) { *done = is_done(cuEventQuery, event->native); }

uint64_t nanoseconds_between(Event first, Event second) {
  float milliseconds = 0;
  cuEventElapsedTime(&milliseconds, first, second);
  return static_cast<uint64_t>(std::max<double>(milliseconds, 0) * 1e6);
}

/// The driver gives a `float`, which is too coarse for two times far from the epoch, so the second goes by the first.
void event_times(candor_event first, candor_event second, uint64_t* first_time, uint64_t* second_time) {
  const Using context(first->session->context);
  *first_time = first->session->epoch_time + nanoseconds_between(first->session->epoch, first->native);
  *second_time = *first_time + nanoseconds_between(first->native, second->native);
}

/// A stream that waits for an event takes its state at the call, so it may be recorded again at once.
void event_release(candor_event event) {
  const std::lock_guard lock(event->session->mutex);
  event->session->spare_events[event->timed].push_back(event);
}

} // namespace
} // namespace candor::adapter::cuda

CANDOR_DEFINE_ADAPTER(candor::adapter::cuda)
