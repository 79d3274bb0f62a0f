#include "runtime/tools/checks/blocks.hpp"

#include "runtime/memory/allocation_failure.hpp"

#include <bit>
#include <cstring>
#include <map>

namespace candor::runtime {
namespace {

constexpr size_t smallest_block = 256;
constexpr size_t chunk_bytes = 1 << 16;
constexpr size_t max_mark_bytes = size_t{1} << 30;

struct BlockPool {
  std::mutex mutex;
  std::map<std::tuple<Device*, BlockUse, size_t>, std::vector<std::byte*>> spare;
  size_t mark_bytes = 0;
};

/// Where the host may not touch shared memory while any kernel runs, as under WSL, the marks stay on the host.
candor_usm_kind kind_for(const Device& device, BlockUse use) {
  if (use == BlockUse::device_record) return CANDOR_USM_DEVICE;
  return use == BlockUse::marks && device.has(CANDOR_FEATURE_USM_ATOMIC_SHARED) ? CANDOR_USM_SHARED : CANDOR_USM_HOST;
}

} // namespace

void BlockReturner::operator()(std::byte* block) const noexcept {
  BlockPool& pool = never_destroyed<BlockPool>();
  const std::lock_guard lock(pool.mutex);
  pool.spare.find({device, use, bytes})->second.push_back(block);
}

Block take_block(Device& device, BlockUse use, size_t bytes) {
  bytes = std::max(bytes, smallest_block);
  const size_t step = std::max(std::bit_floor(bytes) / 4, smallest_block); // Rounding makes sizes repeat.
  bytes = (bytes + step - 1) / step * step;
  BlockPool& pool = never_destroyed<BlockPool>();
  const std::lock_guard lock(pool.mutex);
  std::vector<std::byte*>& spare = pool.spare[{&device, use, bytes}];
  if (spare.empty()) {
    const size_t count = std::max<size_t>(chunk_bytes / bytes, 1);
    const bool for_marks = use == BlockUse::marks;
    if (for_marks && count * bytes > max_mark_bytes - pool.mark_bytes) return {};
    spare.reserve(spare.capacity() + count); // Giving a block back must not fail.
    void* chunk = nullptr;
    const candor_status status =
        device.adapter.usm_allocate(device.session(), kind_for(device, use), count * bytes, &chunk);
    if (status && for_marks) return {};
    if (status) raise(allocation_failure(device, status, count * bytes, "the records of checked mode"));
    if (for_marks) {
      std::memset(chunk, 0, count * bytes);
      pool.mark_bytes += count * bytes;
    }
    for (size_t i = 0; i < count; ++i) spare.push_back(static_cast<std::byte*>(chunk) + i * bytes);
  }
  Block block(spare.back(), {&device, use, bytes});
  spare.pop_back();
  return block;
}

} // namespace candor::runtime
