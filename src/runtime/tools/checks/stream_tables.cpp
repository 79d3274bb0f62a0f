#include "runtime/tools/checks/stream_tables.hpp"

#include "runtime/memory/usm.hpp"

#include <bit>
#include <cstring>
#include <map>

namespace candor::runtime {
namespace {

struct StreamTables {
  std::shared_ptr<const AllocationTable> allocations;
  std::shared_ptr<const Block> shadow;
  uint64_t cell_count = 0;
  uint64_t next_group = 0;
};

StreamTables& tables_of(const Device& device, candor_stream stream) {
  struct All {
    std::mutex mutex;
    std::map<std::pair<const Device*, candor_stream>, StreamTables> by_stream;
  };
  const std::lock_guard lock(never_destroyed<All>().mutex);
  return never_destroyed<All>().by_stream[{&device, stream}];
}

candor_place place_of(const Block& block) { return {nullptr, reinterpret_cast<uintptr_t>(block.get())}; }

} // namespace

void copy_block(Device& device, candor_stream stream, const Block& to, const Block& from, uint64_t bytes) {
  const candor_copy region{place_of(to), place_of(from), bytes, 1, bytes, bytes};
  device.check(device.adapter.copy(stream, &region));
}

std::shared_ptr<const AllocationTable> allocation_table_for(Device& device, candor_stream stream,
                                                            const Context* context) {
  std::shared_ptr<const AllocationTable>& known = tables_of(device, stream).allocations;
  const uint64_t version = usm_version();
  if (known && known->version == version && known->context == context) return known;

  std::vector<abi::Span> spans;
  for (const UsmAllocation& each : live_usm())
    if (each.context == context) spans.push_back({each.address, each.bytes});
  const size_t bytes = spans.size() * sizeof(abi::Span);
  auto table = std::make_shared<AllocationTable>(take_block(device, BlockUse::host_record, bytes),
                                                 take_block(device, BlockUse::device_record, bytes), spans.size(),
                                                 version, context);
  if (bytes != 0) {
    std::memcpy(table->on_host.get(), spans.data(), bytes);
    copy_block(device, stream, table->on_device, table->on_host, bytes);
  }
  return known = std::move(table);
}

Shadow shadow_for(Device& device, candor_stream stream, uint64_t cells, uint64_t groups) {
  StreamTables& tables = tables_of(device, stream);
  if (cells > tables.cell_count) {
    const uint64_t count = std::bit_ceil(cells);
    tables.shadow = std::make_shared<Block>(take_block(device, BlockUse::device_record, count * sizeof(abi::RaceCell)));
    tables.cell_count = count;
    tables.next_group = abi::RaceAccess::group_limit;
  }
  if (tables.next_group + groups > abi::RaceAccess::group_limit) {
    const uint64_t zero = 0;
    device.check(device.adapter.fill(stream, place_of(*tables.shadow), &zero, sizeof zero,
                                     tables.cell_count * sizeof(abi::RaceCell) / sizeof zero));
    tables.next_group = 1;
  }
  return {tables.shadow, std::exchange(tables.next_group, tables.next_group + groups)};
}

} // namespace candor::runtime
