// Allocates, copies and fills memory.
#include "adapter/allocations.hpp"
#include "adapter/fill.hpp"
#include "adapter/offload/session.hpp"

#include <array>
#include <functional>
#include <numeric>

namespace candor::adapter::offload {
namespace {

Allocations& allocations() {
  static auto* const all = new Allocations;
  return *all;
}

/// Returns the device to name for one end of a copy. Both plugins can reach shared memory from any GPU.
Device side_of(candor_stream stream, candor_place place) {
  const std::optional<Allocations::Allocation> found = allocations().find(address_of(place));
  return !found || found->kind == CANDOR_USM_HOST ? host_device() : stream->session.device;
}

/// An AMD GPU may be unable to reach another's memory, so the data goes through the host.
void copy_between_gpus(candor_stream stream, candor_place to, candor_place from, uint64_t bytes) {
  const auto owner_of = [&](candor_place place) {
    const candor_session_t* owner = allocations().owner_of_device_memory(address_of(place));
    return owner ? owner->device : side_of(stream, place);
  };
  std::vector<std::byte> staging(std::min<uint64_t>(bytes, 16 << 20));
  olSyncQueue(stream->queue);
  for (uint64_t done = 0; done < bytes; done += staging.size()) {
    const uint64_t part = std::min(bytes - done, staging.size());
    olMemcpy(nullptr, staging.data(), host_device(), pointer_to(from + done), owner_of(from), part);
    olMemcpy(nullptr, pointer_to(to + done), owner_of(to), staging.data(), host_device(), part);
  }
}

void copy_row(candor_stream stream, candor_place to, candor_place from, uint64_t bytes) {
  const auto is_on_other_gpu = [&](candor_place place) {
    const candor_session_t* owner = allocations().owner_of_device_memory(address_of(place));
    return owner && owner != &stream->session;
  };
  if (stream->session.is_amd && (is_on_other_gpu(to) || is_on_other_gpu(from)))
    return copy_between_gpus(stream, to, from, bytes);
  Device to_side = side_of(stream, to);
  Device from_side = side_of(stream, from);
  // liboffload cannot enqueue a copy from host memory to host memory.
  const bool within_host = to_side == host_device() && from_side == host_device();
  if (within_host) olSyncQueue(stream->queue);
  olMemcpy(within_host ? nullptr : stream->queue, pointer_to(to), to_side, pointer_to(from), from_side, bytes);
}

void set_words(candor_stream stream, candor_place to, const void* word, uint64_t word_bytes, uint64_t count) {
  olMemFill(stream->queue, pointer_to(to), word_bytes, word, word_bytes * count);
}

/// The plugin for AMD aborts on a whole number of 32-bit words at an unaligned address. For any other size, it reads
/// the pattern only when the queue gets there. So it is given aligned words, and single bytes that are never freed.
void set_words_on_amd(candor_stream stream, candor_place to, const void* word, uint64_t word_bytes, uint64_t count) {
  static constexpr auto every_byte = [] {
    std::array<uint8_t, 256> all{};
    std::iota(all.begin(), all.end(), 0);
    return all;
  }();
  const auto byte_at = [&](uint64_t index) { return static_cast<const uint8_t*>(word)[index % word_bytes]; };
  const uint64_t bytes = word_bytes * count;
  for (uint64_t at = 0; at < bytes;) {
    const uint64_t words = address_of(to + at) % 4 == 0 ? (bytes - at) / 4 : 0;
    const std::array wide{byte_at(at), byte_at(at + 1), byte_at(at + 2), byte_at(at + 3)};
    if (words != 0)
      set_words(stream, to + at, wide.data(), wide.size(), words);
    else
      set_words(stream, to + at, &every_byte[wide[0]], 1, 1);
    at += std::max<uint64_t>(4 * words, 1);
  }
}

} // namespace

void usm_allocate(candor_session session, candor_usm_kind kind, uint64_t bytes, void** address) {
  const int type = kind == CANDOR_USM_HOST     ? alloc_type_host
                   : kind == CANDOR_USM_DEVICE ? alloc_type_device
                                               : alloc_type_managed;
  olMemAlloc(session->device, type, bytes, address);
  allocations().add(*address, {bytes, kind, session});
}

void usm_free(candor_session, candor_usm_kind, void* address) {
  allocations().remove(address);
  olMemFree(address);
}

void buffer_allocate(candor_session session, uint64_t bytes, candor_memory* memory, void** address) {
  usm_allocate(session, CANDOR_USM_DEVICE, bytes, address);
  *memory = static_cast<candor_memory>(*address);
}

void buffer_free(candor_session session, candor_memory memory) { usm_free(session, CANDOR_USM_DEVICE, memory); }

void copy(candor_stream stream, const candor_copy* copy) { copy_by_rows(*copy, std::bind_front(copy_row, stream)); }

void fill(candor_stream stream, candor_place to, const void* pattern, uint64_t pattern_bytes, uint64_t count) {
  const bool is_amd = stream->session.is_amd;
  const auto copy = std::bind_front(copy_row, stream);
  // The plugin for AMD would fault or abort on ordinary host memory.
  if (is_amd && !allocations().find(address_of(to))) return fill_by_copies(to, pattern, pattern_bytes, count, copy);
  fill_in_words({nullptr, address_of(to)}, pattern, pattern_bytes, count, sizeof(uint32_t),
                std::bind_front(is_amd ? set_words_on_amd : set_words, stream), copy);
}

} // namespace candor::adapter::offload
