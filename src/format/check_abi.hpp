// The data that a checked kernel and the runtime share. No checked kernel is precompiled, so this may change freely.
#pragma once

#include "format/launch_abi.hpp"

namespace candor::abi {

/// The parts of `Variant::checks`.
enum Check : uint32_t {
  check_memory = 1 << 0,       ///< The kernel checks bounds and divisors.
  check_barriers = 1 << 1,     ///< The kernel checks that whole groups reach each barrier.
  check_local_races = 1 << 2,  ///< The kernel checks for races on local memory.
  check_global_races = 1 << 3, ///< The kernel checks for races between its work-items on the memory that it writes.
  check_aliases = 1 << 4,      ///< Two captures share their memory, so one that is only read may be part of a race.
  check_footprints = 1 << 5,   ///< The kernel marks the bytes of USM that it touches.
  check_strays = 1 << 6,       ///< A captured pointer lies in no allocation, and may still be used to reach one.
  check_continues = 1 << 7     ///< A work-item skips an invalid access, and goes on.
};

struct Span {
  uint64_t base;
  uint64_t bytes;
};

/// One access to a cell of memory, in a word that is read and written at once. Each field is cut short in a way that
/// can hide a race, but cannot make one up.
struct RaceAccess {
  static constexpr unsigned item_shift = 22;
  static constexpr unsigned epoch_shift = 35;
  static constexpr unsigned site_shift = 47;
  static constexpr unsigned kind_shift = 57;

  static constexpr uint64_t group_limit = uint64_t{1} << item_shift;
  static constexpr uint64_t many_items = (1 << (epoch_shift - item_shift)) - 1;
  static constexpr uint64_t unknown_epoch = (1 << (site_shift - epoch_shift)) - 1;
  static constexpr uint64_t unknown_site = (1 << (kind_shift - site_shift)) - 1;

  /// Two accesses of the same kind do not race, unless that is `plain`. The higher kinds are hashes of a stored value.
  enum Kind : uint64_t { plain, atomic, first_hash };

  /// This is the number of the work-group. It counts on from launch to launch, so cells need not be cleared.
  uint64_t group() const { return bits % group_limit; }
  uint64_t item() const { return bits >> item_shift & many_items; }
  /// This is the number of barriers that the work-item has passed.
  uint64_t epoch() const { return bits >> epoch_shift & unknown_epoch; }
  uint64_t site() const { return bits >> site_shift & unknown_site; }
  uint64_t kind() const { return bits >> kind_shift; }

  uint64_t bits;
};

/// The shadow of a few bytes of memory: their last write, and the first of the reads that no barrier has ended.
struct RaceCell {
  uint64_t write;
  uint64_t read;
};

enum RaceMode : uint32_t {
  race_writes = 1 << 0,
  race_between_groups = 1 << 1, ///< Other work-groups use the same memory.
  race_between_threads = 1 << 2 ///< Other threads use the same cells.
};

/// A verdict on an access is 0 if it has no race. Otherwise it has one of these bits, and the other access's site.
enum RaceVerdict : uint32_t { was_written = 1 << 16, was_read = 1 << 17 };

/// The memory that one capture may reach. For a local accessor, `base` is an offset.
struct CheckRegion {
  Span span;
  uint64_t captured; ///< The host has put this into the closure. In SPIR-V, an accessor has an offset there.
  /// This is null, or points to three planes of marks: one byte for each byte that is read, one for each byte that is
  /// written, and one for each page in which an access starts.
  uint8_t* marks;
  RaceCell* cells;
  uint64_t cell_count;
};

inline constexpr unsigned mark_page_shift = 12;

/// An access that is longer than this marks each page that it touches.
inline constexpr uint64_t short_access_bytes = 16;

/// What has gone wrong at one site. It has the two values of the lowest work-item, so that a report is the same in
/// every run. Work-items that run in step cannot share a lock. So each word has a part of the values below the
/// complement of the work-item's linear id, and is updated with an atomic maximum.
struct Finding {
  static constexpr unsigned part_bits = 16;
  static constexpr unsigned parts = 64 / part_bits;
  static constexpr uint64_t last_work_item = (UINT64_MAX >> part_bits) - 1;

  static constexpr uint64_t word_for(uint64_t work_item, uint64_t value, unsigned part) {
    return ~work_item << part_bits | (value >> part * part_bits & UINT16_MAX);
  }

  uint64_t work_item() const { return ~words[0] >> part_bits; }

  uint64_t value(unsigned index) const {
    uint64_t all = 0;
    for (unsigned part = 0; part < parts; ++part) all |= (words[index * parts + part] & UINT16_MAX) << part * part_bits;
    return all;
  }

  uint32_t site_plus_one; ///< This is 0 while the entry is free.
  uint32_t count;
  uint64_t words[2 * parts];
};

/// A work-item that skips invalid accesses may never leave its loop. So it ends if a site has had this many.
inline constexpr uint32_t most_skips = 1 << 26;

/// In a checked launch, `LaunchHeader::trap` points to this record. It is followed by a region for each capture, and
/// then by the spans of the launch's own memory, sorted by address.
struct CheckRecord {
  static constexpr uint32_t most_findings = 64;

  TrapRecord trap;
  Finding findings[most_findings]; ///< This is a hash table of sites.

  uint64_t global[3];
  uint64_t local_bytes;
  uint32_t spans_offset;
  uint32_t span_count;

  /// An address of unknown origin may lie in any USM. A GPU searches this sorted table, and the CPU asks the runtime.
  const Span* allocations;
  uint64_t allocation_count;
  uint32_t (*is_usm)(void* command, uint64_t address, uint64_t bytes);
  void* command;

  uint64_t first_group; ///< See `RaceAccess::group`.
  /// On a GPU, these are the cells of local memory. The groups share a number of sets that is a power of two.
  RaceCell* local_cells;
  uint64_t last_local_set;
};

// On a CPU, the user's local memory is followed by the counters of barriers, by a byte for each of its bytes that says
// whether that has been written, and by its cells.

inline constexpr uint64_t barrier_counters = 4;

constexpr uint64_t padded_local_bytes(uint64_t bytes) { return (bytes + 15) & ~uint64_t{15}; }

constexpr uint64_t local_cell_count(uint64_t bytes, unsigned cell_shift) {
  return padded_local_bytes(bytes) >> cell_shift;
}

} // namespace candor::abi
