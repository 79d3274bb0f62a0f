// The functions that a checked kernel calls. The passes in lower/checks/ insert the calls. A kernel that waits for
// other work-items calls the last one even if it is not checked.
#include "format/check_abi.hpp"

using namespace candor::abi;

namespace {

[[gnu::always_inline]] inline uint64_t load(const uint64_t& word) { return __atomic_load_n(&word, __ATOMIC_RELAXED); }

[[gnu::always_inline]] inline void store(uint64_t& word, uint64_t value) {
  __atomic_store_n(&word, value, __ATOMIC_RELAXED);
}

[[gnu::always_inline]] inline bool holds(const Span* spans, uint64_t count, uint64_t address, uint64_t bytes) {
  uint64_t after = 0;
  for (uint64_t end = count; after < end;) {
    const uint64_t middle = (after + end) / 2;
    if (spans[middle].base <= address)
      after = middle + 1;
    else
      end = middle;
  }
  if (after == 0) return false;
  const uint64_t offset = address - spans[after - 1].base;
  return offset <= spans[after - 1].bytes && bytes <= spans[after - 1].bytes - offset;
}

[[gnu::always_inline]] inline bool is_own_memory(const CheckRecord* record, uint64_t address, uint64_t bytes) {
  return holds(reinterpret_cast<const Span*>(reinterpret_cast<const char*>(record) + record->spans_offset),
               record->span_count, address, bytes);
}

/// Returns whether two work-items have made these accesses, with nothing to order them.
[[gnu::always_inline]] inline bool are_concurrent(RaceAccess earlier, RaceAccess now, uint32_t mode,
                                                  uint64_t first_group) {
  if (earlier.group() != now.group()) return (mode & race_between_groups) && earlier.group() >= first_group;
  return earlier.item() != now.item() && earlier.epoch() == now.epoch() && now.epoch() != RaceAccess::unknown_epoch;
}

[[gnu::always_inline]] inline bool are_compatible(RaceAccess earlier, RaceAccess now) {
  return earlier.kind() == now.kind() && now.kind() != RaceAccess::plain;
}

} // namespace

extern "C" {

/// Records a finding, and returns how many its site has had before.
uint32_t candor_check_fail(CheckRecord* record, uint32_t site, uint64_t first, uint64_t second, uint64_t x, uint64_t y,
                           uint64_t z) {
  const uint64_t linear = (z * record->global[1] + y) * record->global[0] + x;
  const uint64_t work_item = linear < Finding::last_work_item ? linear : Finding::last_work_item;
  for (uint32_t probe = 0; probe < CheckRecord::most_findings; ++probe) {
    Finding& finding = record->findings[(site + probe) % CheckRecord::most_findings];
    uint32_t owner = __atomic_load_n(&finding.site_plus_one, __ATOMIC_RELAXED);
    if (owner == 0)
      __atomic_compare_exchange_n(&finding.site_plus_one, &owner, site + 1, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    if (owner != 0 && owner != site + 1) continue;
    // This also keeps a work-item from mixing its later findings into its first.
    if (load(finding.words[0]) < Finding::word_for(work_item, 0, 0))
      for (unsigned word = 0; word < 2 * Finding::parts; ++word)
        __atomic_fetch_max(&finding.words[word],
                           Finding::word_for(work_item, word < Finding::parts ? first : second, word % Finding::parts),
                           __ATOMIC_RELAXED);
    return __atomic_fetch_add(&finding.count, 1, __ATOMIC_RELAXED);
  }
  return most_skips;
}

/// Returns whether the bytes lie in memory that the kernel may reach. This is for a GPU.
uint32_t candor_check_find(const CheckRecord* record, uint64_t address, uint64_t bytes) {
  return holds(record->allocations, record->allocation_count, address, bytes) || is_own_memory(record, address, bytes);
}

/// Does the same on the CPU.
uint32_t candor_check_ask(const CheckRecord* record, uint64_t address, uint64_t bytes) {
  return record->is_usm(record->command, address, bytes) != 0 || is_own_memory(record, address, bytes);
}

/// Marks a range of bytes in one of a region's planes, and marks their pages.
void candor_check_mark(uint8_t* plane, uint8_t* pages, uint64_t offset, uint64_t bytes) {
  for (uint64_t at = offset; at < offset + bytes; ++at) plane[at] = pages[at >> mark_page_shift] = 1;
}

/// Returns whether some of these bytes are marked, or there are none.
uint32_t candor_check_marked(const uint8_t* plane, uint64_t bytes) {
  for (uint64_t at = 0; at < bytes; ++at)
    if (plane[at] != 0) return 1;
  return bytes == 0;
}

/// Records an access in its shadow cells, and returns a RaceVerdict. `mode` is a set of RaceMode.
uint32_t candor_check_race(RaceCell* cells, uint64_t count, uint64_t access, uint32_t mode, uint64_t first_group) {
  const RaceAccess now{access};
  uint32_t verdict = 0;
  for (uint64_t index = 0; index < count; ++index) {
    RaceCell& cell = cells[index];
    // Of two work-items that write at the same time, one has to see the other.
    const bool swaps = (mode & race_writes) && (mode & race_between_threads);
    const RaceAccess write{swaps ? __atomic_exchange_n(&cell.write, access, __ATOMIC_RELAXED) : load(cell.write)};
    const RaceAccess read{load(cell.read)};
    const bool is_read_by_other = are_concurrent(read, now, mode, first_group);
    if (are_concurrent(write, now, mode, first_group) && !are_compatible(write, now))
      verdict = was_written | write.site();
    else if ((mode & race_writes) && is_read_by_other && !are_compatible(read, now))
      verdict = was_read | read.site();

    if (mode & race_writes) {
      if (!swaps) store(cell.write, access);
    } else if (!is_read_by_other) {
      store(cell.read, access);
    } else if (read.item() != RaceAccess::many_items) {
      store(cell.read, read.bits | RaceAccess::many_items << RaceAccess::item_shift);
    }
  }
  return verdict;
}

uint32_t candor_check_wait(WaitObserver* observer, const char* place, uint64_t call, uint32_t may_give_up) {
  return observer(place, call, may_give_up);
}
}
