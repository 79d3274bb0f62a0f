// The data that a checked kernel and the runtime share. No checked kernel is precompiled, so this may change freely.
#pragma once

#include "format/launch_abi.hpp"

namespace candor::abi {

/// The parts of `Variant::checks`.
enum Check : uint32_t {
  check_memory = 1,      ///< The kernel checks bounds and barriers.
  check_local_races = 2, ///< The kernel checks for races on local memory. Only the CPU does that.
  check_footprints = 4,  ///< The kernel marks the bytes of USM that it touches.
  check_strays = 8       ///< A captured pointer lies in no allocation, and may still be used to reach one.
};

/// Of several findings, the one with the lowest rank is reported. A work-item that ends at a finding can cause findings
/// of later ranks in its group.
enum class Rank : uint32_t { access, barrier, race };

inline constexpr uint32_t no_capture = UINT32_MAX;

struct Span {
  uint64_t base;
  uint64_t bytes;
};

/// The memory that one capture may reach. For a local accessor, `base` is an offset.
struct CheckRegion {
  Span span;
  /// This is null, or points to three planes of marks: one byte for each byte that is read, one for each byte that is
  /// written, and one for each page in which an access starts.
  uint8_t* marks;
};

inline constexpr unsigned mark_page_shift = 12;

/// An access that is longer than this marks each page that it touches.
inline constexpr uint64_t short_access_bytes = 16;

/// In a checked launch, `LaunchHeader::trap` points to this record. It is followed by a region for each capture, a
/// count of work-items for each site, and the spans of all memory that the kernel may reach, sorted by address.
struct CheckRecord {
  TrapRecord trap;

  /// This orders findings by rank and then by work-item. It is all ones while there is no finding.
  uint64_t order;
  uint32_t lock;
  uint32_t site;
  uint32_t capture;
  uint64_t values[2]; ///< CheckSite::Kind says what these are.
  uint64_t work_item[3];

  uint64_t global[3];
  uint64_t local_bytes;
  uint32_t counts_offset;
  uint32_t spans_offset;
  uint32_t span_count;
};

// On a CPU, the user's local memory is followed by the counters of barriers, and a LocalCell for each of its bytes.

inline constexpr uint64_t barrier_counters = 4;

/// The shadow cell of one byte of local memory, with its last write and its last read. A stamp is the number of
/// barriers that had been passed, plus one.
struct LocalCell {
  struct Access {
    uint32_t stamp : 31;
    uint32_t is_atomic : 1;
    uint16_t who;
    uint16_t site;
  };

  static constexpr uint16_t many = UINT16_MAX;

  Access write;
  Access read;
};

constexpr uint64_t counters_offset(uint64_t local_bytes) { return (local_bytes + 7) & ~uint64_t{7}; }

enum LocalAccess : uint32_t { local_reads = 1, local_writes = 2, local_atomic = 4, local_needs_value = 8 };

/// Says in one word what is wrong with an access of local memory. It is 0 if nothing is.
struct LocalVerdict {
  enum Problem : uint32_t { none, unwritten, was_written, was_read };

  Problem problem;
  uint32_t other_site;
};

} // namespace candor::abi
