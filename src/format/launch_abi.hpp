// How the runtime calls lowered code. Precompiled programs hold such code, so this is part of their format.
#pragma once

#include <cstddef>
#include <cstdint>

namespace candor::abi {

/// The name of the kernel in every lowered binary.
inline constexpr const char* entry = "candor_kernel";

/// The record in which a kernel reports that it has trapped. Each work-item that traps adds one to `*counter`, which
/// starts at zero. The first also fills in the site and the work-item, with plain stores.
struct TrapRecord {
  static constexpr uint32_t no_site = UINT32_MAX;

  uint32_t count;
  uint32_t site = no_site; ///< This is an index into `Lowered::traps`.
  uint64_t work_item[3];
  void* print_log; ///< This is set for a kernel that prints.
  /// This points to `count`, or to a word of device memory if the record's memory supports no atomics.
  uint32_t* counter;
};

/// A kernel has one argument: this header with the closure after it.
/// Index 0 is the dimension that varies fastest, which SYCL numbers last.
struct LaunchHeader {
  uint64_t global[3];
  uint64_t groups[3];
  uint16_t local[3];
  uint16_t local_memory; ///< This is the size of the local accessors, in `local_unit`s.
  TrapRecord* trap;
};

inline constexpr size_t local_unit = 16;
inline constexpr size_t closure_offset = 64;
inline constexpr size_t argument_alignment = 64;
static_assert(sizeof(LaunchHeader) == closure_offset);

/// Returns the position of the global offset. A variant that has one gets it after the closure, as three more words.
constexpr size_t offset_position(size_t closure_size) { return (closure_offset + closure_size + 7) / 8 * 8; }

/// Returns the size of the block of arguments, which is a multiple of 8.
constexpr size_t argument_bytes(size_t closure_size, bool has_offset) {
  return offset_position(closure_size) + (has_offset ? 3 * sizeof(uint64_t) : 0);
}

// In SPIR-V, local memory and buffers have no address that the host could know. So after the block of arguments come
// one parameter for local memory and one for each accessor among the captures, whose binding then holds an offset.

/// The largest block of threads that a range kernel gets on a GPU. It fits a kernel with any number of registers.
inline constexpr uint32_t range_block = 256;

/// Returns the axis along which a GPU thread takes several work-items of a range. They are in neighbouring rows, or in
/// a range of one dimension, a block's length apart.
constexpr unsigned thread_axis(unsigned dimensions) { return dimensions == 1 ? 0 : 1; }
inline constexpr uint32_t most_items_per_thread = 4;

/// The alignment of a work-group's local memory.
inline constexpr size_t local_alignment = 128;

/// The alignment of a CPU thread's work memory.
inline constexpr size_t work_alignment = 4096;

/// On the CPU, a work-item that waits in a loop calls such a function from time to time, and traps if that returns 1.
/// `call` counts the calls of this wait from 1. `may_give_up` says that only its own kernel is likely to end the wait.
using WaitObserver = uint32_t(const char* place, uint64_t call, uint32_t may_give_up);

/// Runs the work-items (of a range) or the work-groups (of an nd_range) with linear ids in [begin, end).
/// `local` and `work` are the calling thread's own; `work` has `Lowered::work_bytes` bytes.
using CpuKernel = void(const void* arguments, uint64_t begin, uint64_t end, void* local, void* work);

} // namespace candor::abi
