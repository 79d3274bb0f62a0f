// Allocates, copies and fills memory.
#include "adapter/fill.hpp"
#include "adapter/level_zero/session.hpp"

namespace candor::adapter::level_zero {
namespace {

constexpr uint64_t widest_word = 16;

/// Up to this size, Intel's driver may copy between host and device USM on the calling thread.
constexpr uint64_t most_copied_by_cpu = 64 << 10;

/// Without an unfinished event in the wait list, the driver would block until an in-order list has drained.
void copy_row(candor_stream stream, candor_place to, candor_place from, uint64_t bytes, Event awaited) {
  append(stream, [&](List list) {
    zeCommandListAppendMemoryCopy(list, pointer_to(to), pointer_to(from), bytes, nullptr, awaited ? 1 : 0,
                                  awaited ? &awaited : nullptr);
  });
}

bool is_usm(candor_session session, candor_place place) {
  AllocationProperties properties;
  zeMemGetAllocProperties(session->context, pointer_to(place), &properties, nullptr);
  return properties.type != memory_is_unknown;
}

candor_kernel fill_kernel(candor_session session) {
  alignas(uint32_t) static constexpr unsigned char spirv[] = {
#include "fill.inc"
  };
  const std::lock_guard lock(session->fill_mutex);
  if (!session->fill_kernel) {
    const KernelDescription description{.kernel_name = "fill_words"};
    Kernel kernel = nullptr;
    zeKernelCreate(build(session, spirv, sizeof spirv), &description, &kernel);
    session->fill_kernel = reinterpret_cast<candor_kernel>(kernel);
  }
  return session->fill_kernel;
}

void fill_by_kernel(candor_stream stream, candor_place to, const void* word, uint32_t word_bytes, uint64_t words) {
  constexpr uint32_t group_size = 256;
  constexpr uint64_t words_per_launch = 1 << 27;
  std::byte value[widest_word]{};
  std::memcpy(value, word, word_bytes);
  for (uint64_t done = 0; done < words; done += words_per_launch) {
    const auto count = static_cast<uint32_t>(std::min(words - done, words_per_launch));
    const candor_parameter parameters[] = {{.kind = CANDOR_PARAMETER_MEMORY, .memory = to + done * word_bytes},
                                           {CANDOR_PARAMETER_VALUE, sizeof value, value},
                                           {CANDOR_PARAMETER_VALUE, sizeof word_bytes, &word_bytes},
                                           {CANDOR_PARAMETER_VALUE, sizeof count, &count}};
    const candor_launch part{.kernel = fill_kernel(stream->session),
                             .groups = {(count + group_size - 1) / group_size, 1, 1},
                             .local = {group_size, 1, 1},
                             .arguments = value,
                             .parameters = parameters,
                             .parameter_count = std::size(parameters)};
    launch(stream, &part);
  }
}

} // namespace

void usm_allocate(candor_session session, candor_usm_kind kind, uint64_t bytes, void** address) {
  constexpr size_t alignment = CANDOR_ALLOCATION_ALIGNMENT;
  const HostAllocation host;
  const DeviceAllocation device;
  if (kind == CANDOR_USM_HOST) zeMemAllocHost(session->context, &host, bytes, alignment, address);
  if (kind == CANDOR_USM_DEVICE)
    zeMemAllocDevice(session->context, &device, bytes, alignment, session->device, address);
  if (kind == CANDOR_USM_SHARED)
    zeMemAllocShared(session->context, &device, &host, bytes, alignment, session->device, address);
}

void usm_free(candor_session session, candor_usm_kind, void* address) {
  // A static object may outlive the driver, which has then freed everything.
  if (const Result result = zeMemFree.unchecked(session->context, address); result != error_uninitialized)
    zeMemFree.check(result);
}

void buffer_allocate(candor_session session, uint64_t bytes, candor_memory* memory, void** address) {
  usm_allocate(session, CANDOR_USM_DEVICE, bytes, address);
  *memory = static_cast<candor_memory>(*address);
}

void buffer_free(candor_session session, candor_memory memory) { usm_free(session, CANDOR_USM_DEVICE, memory); }

void copy(candor_stream stream, const candor_copy* copy) {
  Event awaited = stream->in_order && copy->row_bytes <= most_copied_by_cpu ? unfinished_work(stream) : nullptr;
  copy_by_rows(*copy,
               [&](candor_place to, candor_place from, uint64_t bytes) { copy_row(stream, to, from, bytes, awaited); });
}

/// For each fill with a multi-byte pattern, Intel's driver allocates memory that it keeps until the list is destroyed
/// or, since release 25.27, waited for. So the driver fills only with single bytes, and a kernel does the rest.
void fill(candor_stream stream, candor_place to, const void* pattern, uint64_t pattern_bytes, uint64_t count) {
  const auto set = [&](candor_place place, const void* word, uint64_t word_bytes, uint64_t words) {
    const auto* bytes = static_cast<const char*>(word);
    if (!std::equal(bytes + 1, bytes + word_bytes, bytes))
      return fill_by_kernel(stream, place, word, word_bytes, words);
    append(stream, [&](List list) {
      zeCommandListAppendMemoryFill(list, pointer_to(place), word, 1, word_bytes * words, nullptr, 0, nullptr);
    });
  };
  const auto copy = [&](candor_place place, candor_place from, uint64_t bytes) {
    copy_row(stream, place, from, bytes, nullptr);
  };
  // A kernel would fault on memory that the device cannot reach, whereas the driver's own fill reports an error.
  const uint64_t word_limit = is_usm(stream->session, to) ? widest_word : 1;
  fill_in_words({nullptr, address_of(to)}, pattern, pattern_bytes, count, word_limit, set, copy);
}

void prefetch(candor_stream stream, const void* shared, uint64_t bytes) {
  append(stream, [&](List list) { zeCommandListAppendMemoryPrefetch(list, shared, bytes); });
}

} // namespace candor::adapter::level_zero
