// The functions that a checked kernel calls. The passes in lower/checks/ insert the calls.
#include "format/check_abi.hpp"

using namespace candor::abi;

namespace {

template <class T> T* part_of(CheckRecord* record, uint32_t offset) {
  return reinterpret_cast<T*>(reinterpret_cast<char*>(record) + offset);
}

bool conflicts(LocalCell::Access earlier, LocalCell::Access now) {
  return earlier.stamp == now.stamp && earlier.who != now.who && !(earlier.is_atomic && now.is_atomic);
}

} // namespace

extern "C" {

/// Records a finding. It keeps that of the lowest work-item, so that a report is the same in every run.
void candor_check_fail(CheckRecord* record, Rank rank, uint32_t site, uint32_t capture, uint64_t first, uint64_t second,
                       uint64_t x, uint64_t y, uint64_t z) {
  __atomic_fetch_add(&part_of<uint32_t>(record, record->counts_offset)[site], 1, __ATOMIC_RELAXED);
  const uint64_t order = static_cast<uint64_t>(rank) << 60 | ((z * record->global[1] + y) * record->global[0] + x);
  volatile CheckRecord& shared = *record;
  while (order < shared.order) {
    if (__atomic_exchange_n(&record->lock, 1, __ATOMIC_RELAXED) != 0) continue;
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (order < shared.order) {
      shared.order = order;
      shared.site = site;
      shared.capture = capture;
      shared.values[0] = first;
      shared.values[1] = second;
      shared.work_item[0] = x;
      shared.work_item[1] = y;
      shared.work_item[2] = z;
    }
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    shared.lock = 0;
  }
}

/// Returns whether the bytes lie in one of the record's spans.
uint32_t candor_check_find(CheckRecord* record, uint64_t address, uint64_t bytes) {
  const Span* spans = part_of<Span>(record, record->spans_offset);
  uint32_t after = 0;
  for (uint32_t end = record->span_count; after < end;) {
    const uint32_t middle = (after + end) / 2;
    if (spans[middle].base <= address)
      after = middle + 1;
    else
      end = middle;
  }
  if (after == 0) return 0;
  const Span span = spans[after - 1];
  return address - span.base <= span.bytes && bytes <= span.bytes - (address - span.base);
}

/// Marks a range of bytes in one of a region's planes, and marks their pages.
void candor_check_mark(uint8_t* plane, uint8_t* pages, uint64_t offset, uint64_t bytes) {
  for (uint64_t at = offset; at < offset + bytes; ++at) plane[at] = pages[at >> mark_page_shift] = 1;
}

/// Records an access of local memory in its shadow cells, and returns a LocalVerdict. One thread runs a whole group, so
/// the cells need no lock.
uint64_t candor_check_local(LocalCell* cells, uint64_t offset, uint64_t bytes, uint32_t how, uint32_t who,
                            uint32_t barriers, uint32_t site) {
  const LocalCell::Access now{barriers + 1, (how & local_atomic) != 0, static_cast<uint16_t>(who),
                              static_cast<uint16_t>(site)};
  LocalVerdict verdict{};
  bool has_value = bytes == 0; // One written byte is enough, since a class may have padding.
  for (LocalCell* cell = cells + offset; cell != cells + offset + bytes; ++cell) {
    has_value |= cell->write.stamp != 0;
    if (conflicts(cell->write, now))
      verdict = {LocalVerdict::was_written, cell->write.site};
    else if ((how & local_writes) && conflicts(cell->read, now))
      verdict = {LocalVerdict::was_read, cell->read.site};
    LocalCell::Access& last = how & local_writes ? cell->write : cell->read;
    const bool joins = last.stamp == now.stamp;
    last = {now.stamp, now.is_atomic && (!joins || last.is_atomic),
            joins && last.who != now.who ? LocalCell::many : now.who, joins ? last.site : now.site};
  }
  if (!has_value && (how & local_needs_value) && !verdict.problem) verdict = {LocalVerdict::unwritten, 0};
  return __builtin_bit_cast(uint64_t, verdict);
}
}
