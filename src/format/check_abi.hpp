// What a checked kernel and the runtime share. Like launch_abi.hpp, it may change freely.
#pragma once

#include "format/launch_abi.hpp"

namespace candor::abi {

/// The parts of `Variant::checks`.
enum Check : uint32_t {
  check_memory = 1,      ///< bounds and barriers
  check_local_races = 2, ///< on the CPU
  check_footprints = 4,  ///< marks the bytes of USM that it touches
  check_strays = 8       ///< a captured pointer lies in no allocation, and may yet be used to reach one
};

/// Of several findings, the one of the lowest rank is told. A work-item that stops makes its group's later ones.
enum class Rank : uint32_t { access, barrier, race };

inline constexpr uint32_t no_capture = UINT32_MAX;

struct Span {
  uint64_t base;
  uint64_t bytes;
};

/// What one capture may reach. For a local accessor, `base` is an offset.
struct CheckRegion {
  Span span;
  /// Null, or a byte for each byte that is read, then one for each that is written, then one for each page that has
  /// the start of an access.
  uint8_t* marks;
};

inline constexpr unsigned mark_page_shift = 12;

/// A longer access marks each page that it touches.
inline constexpr uint64_t short_access_bytes = 16;

/// What `LaunchHeader::trap` points to. It is followed by a region for each capture, a count of work-items for each
/// site, and the spans of all memory that the kernel may reach, by address.
struct CheckRecord {
  TrapRecord trap;

  uint64_t order; ///< of the finding: its rank, and then its work-item. All ones while there is none
  uint32_t lock;
  uint32_t site;
  uint32_t capture;
  uint64_t values[2]; ///< see CheckSite::Kind
  uint64_t work_item[3];

  uint64_t global[3];
  uint64_t local_bytes;
  uint32_t counts_offset;
  uint32_t spans_offset;
  uint32_t span_count;
};

// On a CPU, the user's local memory is followed by the counters of barriers, and a LocalCell for each of its bytes.

inline constexpr uint64_t barrier_counters = 4;

/// A stamp is the number of barriers that have been passed, plus one.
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

/// What is wrong with an access of local memory, in one word. It is 0 if nothing is.
struct LocalVerdict {
  enum Problem : uint32_t { none, unwritten, was_written, was_read };

  Problem problem;
  uint32_t other_site;
};

} // namespace candor::abi
