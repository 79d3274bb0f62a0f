// Defines an opened OpenCL device, and declares the table's entries, grouped by the file that defines them.
#pragma once

#include "adapter/allocations.hpp"
#include "adapter/opencl/devices.hpp"

namespace opencl = candor::adapter::opencl;

struct candor_session_t {
  opencl::Device device;
  opencl::Context context;
  std::optional<opencl::UsmFunctions> usm; ///< if absent, USM is implemented with SVM
  opencl::Flags svm;
  candor::adapter::Allocations& allocations; ///< shared by all sessions in the context

  /// Records an object that `session_release` must release.
  template <class Item> void own(std::vector<Item>& items, Item item) {
    const std::lock_guard lock(mutex);
    items.push_back(std::move(item));
  }

  std::mutex mutex;
  std::vector<candor_stream> streams;
  std::vector<opencl::OwnedKernel> kernels;
  std::vector<opencl::OwnedProgram> programs;
};

struct candor_stream_t {
  /// Calls `command(queue, event)`, which enqueues one command, and makes sure that the command starts.
  template <class Command> void enqueue(const Command& command) {
    if (!in_order) opencl::clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr);
    opencl::Event event = nullptr;
    command(queue, &event);
    opencl::OwnedEvent replaced(event);
    opencl::clFlush(queue);
    const std::lock_guard lock(mutex);
    std::swap(last, replaced);
  }

  /// Returns the event of the last command, or null if there has been none. That is OpenCL's only way to tell whether a
  /// queue is idle.
  opencl::OwnedEvent last_event() {
    const std::lock_guard lock(mutex);
    if (last) opencl::clRetainEvent(last);
    return opencl::OwnedEvent(opencl::Event(last));
  }

  candor_session_t& session;
  opencl::Queue queue;
  bool in_order = true; ///< Only a user's queue can be out of order.
  bool is_users = false;

  std::mutex mutex;
  opencl::OwnedEvent last;
};

namespace candor::adapter::opencl {

inline Memory native(candor_memory memory) { return reinterpret_cast<Memory>(memory); }

// memory.cpp
void usm_allocate(candor_session session, candor_usm_kind kind, uint64_t bytes, void** address);
void usm_free(candor_session session, candor_usm_kind kind, void* address);
void buffer_allocate(candor_session session, uint64_t bytes, candor_memory* memory, void** address);
void buffer_free(candor_session session, candor_memory memory);
void copy(candor_stream stream, const candor_copy* copy);
void fill(candor_stream stream, candor_place to, const void* pattern, uint64_t pattern_bytes, uint64_t count);
void memory_info(candor_session session, candor_memory memory, void** address, uint64_t* bytes);

/// Returns a memory object that covers exactly those bytes.
OwnedMemory part_of(candor_place place, uint64_t bytes);

// kernels.cpp
void kernel_load(candor_session session, const void* binary, uint64_t bytes, const char* path, const char* entry,
                 candor_kernel* kernel, candor_kernel_info* info);
void kernel_adopt(candor_session session, candor_kernel kernel, candor_kernel_info* info);
void program_from_source(candor_session session, candor_language language, const void* source, uint64_t bytes,
                         const char* options, candor_native* program, const char** log);
void kernel_named(candor_native program, const char* name, candor_native* kernel);
void program_build(candor_session session, const candor_native* programs, uint32_t count, candor_program_state state,
                   candor_native* result);
void launch(candor_stream stream, const candor_launch* launch);

/// Throws unless `context`, which is that of a user's object, is the session's context.
inline void check_context(const candor_session_t& session, Context context, const std::string& object) {
  if (context != session.context)
    throw Error{CANDOR_ERROR_INVALID, "the " + object + " belongs to another cl_context than the SYCL context does"};
}

} // namespace candor::adapter::opencl
