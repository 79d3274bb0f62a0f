// USM uses Intel's extension if the device has it, and SVM otherwise. Buffers are OpenCL memory objects.
#include "adapter/fill.hpp"
#include "adapter/opencl/session.hpp"

#include <functional>
#include <memory>

namespace candor::adapter::opencl {
namespace {

void* allocate_svm(const candor_session_t& session, candor_usm_kind kind, uint64_t bytes) {
  Flags flags = mem_read_write;
  if (kind != CANDOR_USM_DEVICE) flags |= mem_svm_fine_grain_buffer | (session.svm & svm_atomics ? mem_svm_atomics : 0);
  void* address = clSVMAlloc.unchecked(session.context, flags, bytes, CANDOR_ALLOCATION_ALIGNMENT);
  if (!address) throw error_for(error_allocation, clSVMAlloc.name); // clSVMAlloc gives no reason.
  return address;
}

void* allocate_usm(const candor_session_t& session, const UsmFunctions& usm, candor_usm_kind kind, uint64_t bytes) {
  if (kind == CANDOR_USM_HOST)
    return usm.clHostMemAllocINTEL(session.context, nullptr, bytes, CANDOR_ALLOCATION_ALIGNMENT);
  const auto& allocate = kind == CANDOR_USM_DEVICE ? usm.clDeviceMemAllocINTEL : usm.clSharedMemAllocINTEL;
  return allocate(session.context, session.device, nullptr, bytes, CANDOR_ALLOCATION_ALIGNMENT);
}

/// Enqueues a copy, which waits for `awaited` unless that is null.
void enqueue_copy(candor_stream stream, candor_place to, candor_place from, uint64_t bytes, Event awaited) {
  const candor_session_t& session = stream->session;
  if (!to.memory && !from.memory && !session.usm && !session.svm)
    throw Error{CANDOR_ERROR_UNSUPPORTED, "a device without USM cannot copy from one pointer to another"};
  const unsigned count = awaited ? 1 : 0;
  const Event* list = awaited ? &awaited : nullptr;
  stream->enqueue([&](Queue queue, Event* done) {
    if (to.memory && from.memory)
      clEnqueueCopyBuffer(queue, native(from.memory), native(to.memory), from.offset, to.offset, bytes, count, list,
                          done);
    else if (to.memory)
      clEnqueueWriteBuffer(queue, native(to.memory), false, to.offset, bytes, pointer_to(from), count, list, done);
    else if (from.memory)
      clEnqueueReadBuffer(queue, native(from.memory), false, from.offset, bytes, pointer_to(to), count, list, done);
    else
      (session.usm ? session.usm->clEnqueueMemcpyINTEL
                   : clEnqueueSVMMemcpy)(queue, false, pointer_to(to), pointer_to(from), bytes, count, list, done);
  });
}

/// OpenCL cannot copy between a memory object and device USM, so the data goes through the host. Each step has a wait
/// list, since Intel's GPU driver would otherwise block in the first step, or read the host memory too early in the
/// second.
void copy_through_host(candor_stream stream, candor_place to, candor_place from, uint64_t bytes) {
  auto staging = std::make_unique_for_overwrite<std::byte[]>(bytes);
  const candor_place between{nullptr, as_native(staging.get())};
  try {
    enqueue_copy(stream, between, from, bytes, stream->last_event());
    enqueue_copy(stream, to, between, bytes, stream->last_event());
    clSetEventCallback(
        stream->last_event(), complete, [](Event, int, void* memory) { delete[] static_cast<std::byte*>(memory); },
        staging.get());
    std::ignore = staging.release();
  } catch (...) {
    clFinish.unchecked(stream->queue); // The queue may still use the staging memory.
    throw;
  }
}

void copy_row(candor_stream stream, candor_place to, candor_place from, uint64_t bytes) {
  const bool mixed = !to.memory != !from.memory;
  if (mixed && stream->session.allocations.owner_of_device_memory((to.memory ? from : to).offset))
    return copy_through_host(stream, to, from, bytes);
  enqueue_copy(stream, to, from, bytes, nullptr);
}

} // namespace

void usm_allocate(candor_session session, candor_usm_kind kind, uint64_t bytes, void** address) {
  *address = session->usm ? allocate_usm(*session, *session->usm, kind, bytes) : allocate_svm(*session, kind, bytes);
  session->allocations.add(*address, {bytes, kind, session});
}

void usm_free(candor_session session, candor_usm_kind, void* address) {
  session->allocations.remove(address);
  session->usm ? session->usm->clMemBlockingFreeINTEL(session->context, address)
               : clSVMFree.unchecked(session->context, address);
}

void buffer_allocate(candor_session session, uint64_t bytes, candor_memory* memory, void** address) {
  *memory = reinterpret_cast<candor_memory>(clCreateBuffer(session->context, mem_read_write, bytes, nullptr));
  *address = nullptr;
}

void buffer_free(candor_session, candor_memory memory) { clReleaseMemObject(native(memory)); }

void copy(candor_stream stream, const candor_copy* copy) { copy_by_rows(*copy, std::bind_front(copy_row, stream)); }

void fill(candor_stream stream, candor_place to, const void* pattern, uint64_t pattern_bytes, uint64_t count) {
  constexpr uint64_t widest_word = 128;
  const std::optional<UsmFunctions>& usm = stream->session.usm;
  const auto set = [&](candor_place place, const void* word, uint64_t word_bytes, uint64_t words) {
    stream->enqueue([&](Queue queue, Event* done) {
      if (place.memory)
        clEnqueueFillBuffer(queue, native(place.memory), word, word_bytes, place.offset, word_bytes * words, 0, nullptr,
                            done);
      else
        (usm ? usm->clEnqueueMemFillINTEL : clEnqueueSVMMemFill)(queue, pointer_to(place), word, word_bytes,
                                                                 word_bytes * words, 0, nullptr, done);
    });
  };
  fill_in_words(to, pattern, pattern_bytes, count, widest_word, set, std::bind_front(copy_row, stream));
}

void memory_info(candor_session session, candor_memory memory, void** address, uint64_t* bytes) {
  check_context(*session, get<Context>(clGetMemObjectInfo, native(memory), mem_context), "cl_mem");
  *address = nullptr;
  *bytes = get<size_t>(clGetMemObjectInfo, native(memory), mem_size);
}

OwnedMemory part_of(candor_place place, uint64_t bytes) {
  Memory memory = native(place.memory);
  if (place.offset == 0) {
    if (memory) clRetainMemObject(memory);
    return OwnedMemory(memory);
  }
  // A user's memory object may be a sub-buffer, and OpenCL allows no sub-buffer of one.
  auto* parent = get<Memory>(clGetMemObjectInfo, memory, mem_associated_memobject);
  const size_t region[] = {get<size_t>(clGetMemObjectInfo, memory, mem_offset) + place.offset, bytes};
  return OwnedMemory(clCreateSubBuffer(parent ? parent : memory, 0, buffer_create_type_region, region));
}

} // namespace candor::adapter::opencl
